// Keeps a single-page app's catalog equal to what the server offers for its route.
import { tell } from "./app-callbacks.js";
import { stillRunning } from "./confirm.js";
import { useScope } from "./memory.js";
import { allConfirmed } from "./progress.js";
import { adopt, whileToolsChange } from "./registry.js";
import { resume } from "./resuming.js";
import * as wire from "./wire.js";

// In milliseconds, between tries while the server cannot answer. The pause doubles.
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 30000;
/** @type {Manifest} */
const NOBODY = { csrf: "", scope: "", tools: [] };

/** @param {string} base @param {App.Options} options @param {() => void} forgetPerson @returns {Catalog} */
export function catalogOf(base, options, forgetPerson) {
  let route = options.route ?? location.pathname;
  /** @type {string | undefined} the one whose tools are registered */
  let loadedRoute;
  let manifest = NOBODY;
  /** @type {Promise<Result>} */
  let loading;

  function load(next = route, pause = FIRST_PAUSE) {
    route = next;
    // With the token of a session that has ended, the next one's catalog would be refused for good.
    const headers = { "X-CSRF-Token": "" };
    /** @type {Promise<Result>} */
    const mine = wire.fetchJson(`${base}/manifest?${new URLSearchParams({ route })}`, { headers }).then(async (answer) => {
      if (loading !== mine) return loading;
      if (answer?.tools) return take(answer);
      const refusal = answer?.result ?? wire.unreachable();
      const again = () => void (loading === mine && load(route, Math.min(pause * 2, LONGEST_PAUSE)));
      if (refusal.retryable) wire.pause(pause).then(again);
      return goWithout(refusal);
    });
    loading = mine;
    return whileToolsChange(() => mine);
  }

  /** @param {Manifest} next */
  async function take(next) {
    const isArrival = next.scope !== manifest.scope;
    // Someone else has signed in, in another tab, and the screen still shows the first person's data.
    if (isArrival && manifest.scope) {
      forgetPerson();
      manifest = NOBODY;
      return goWithout(wire.signedOut());
    }
    manifest = next;
    loadedRoute = route;
    useScope(next.scope);
    const registered = adopt(next);
    allConfirmed().filter(({ id, running }) => (isArrival || running) && !stillRunning(id)).forEach(resume);
    await registered;
    return { ok: true, code: "SUCCESS", uiUpdated: false };
  }

  /** @param {Result} refusal */
  async function goWithout(refusal) {
    if (refusal.code === "UNAUTHORIZED") tell(options.onUnauthorized, refusal);
    else console.warn(`No tools came from ${base}/manifest.`, refusal.message);
    // Another route's tools would act on what is no longer on screen.
    if (!refusal.retryable || loadedRoute !== route) await adopt({ ...manifest, tools: [] });
    return refusal;
  }

  async function isCurrent() {
    let awaited;
    while (awaited !== loading) await (awaited = loading);
  }

  return { load, isCurrent, route: () => route };
}
