// The entry point for a single-page app. Importing it does nothing.
import { catalogOf } from "./app-catalog.js";
import { appFront } from "./app-front.js";
import { answered, callTool, dropCalls, sendForm } from "./call.js";
import { decide, dropSummaries, say } from "./confirm.js";
import { isOurs, submitForm } from "./forms.js";
import { front, useFront } from "./front.js";
import { forgetScope } from "./memory.js";
import { offlineNotice } from "./notices.js";
import { activeTools, releaseTools, start, stop } from "./registry.js";
import { shieldSummaries } from "./shield.js";
import { guardTaps } from "./taps.js";
import * as wire from "./wire.js";

/** @type {App.Connection | undefined} */
let latest;

/** @type {typeof import("./app-types.js").connect} */
export function connect(options = {}) {
  if (document.getElementById("handrail-manifest")) {
    throw new Error("This page has Handrail's runtime already. Leave out its offer(), or use window.handrail.");
  }
  latest?.disconnect();
  const base = new URL(options.base ?? "/_handrail", location.href).href.replace(/\/$/, "");
  const ending = new AbortController();
  const { signal } = ending;
  /** @type {Set<(change: App.Change) => App.UpToDate>} */
  const listeners = new Set();
  const openLine = () => wire.useLine({ base, headers: () => headersOf(options) });

  /** Drop all that is this person's, and all that is under way for them. */
  function forgetPerson() {
    dropCalls();
    dropSummaries();
    forgetScope();
    releaseTools();
    document.querySelector("[data-handrail-notices]")?.replaceChildren();
    openLine();
  }

  const catalog = catalogOf(base, options, forgetPerson);
  openLine();
  useFront(appFront(base, options, catalog, listeners));
  start(callTool);
  guardTaps();
  shieldSummaries();
  document.addEventListener("submit", onSubmit, { signal });
  // To go back from a summary is to say "not now".
  addEventListener("popstate", () => decide("decline"), { signal });
  catalog.load();

  /** @param {() => Promise<Result>} work */
  const ifConnected = (work) => (signal.aborted ? Promise.resolve(wire.signedOut()) : work());
  latest = {
    setRoute: (route) => ifConnected(() => answered(() => catalog.load(route))),
    tools: () => (signal.aborted ? [] : activeTools()),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    call: (name, input, callSignal) => ifConnected(() => callTool(name, input, callSignal)),
    submit: (name, fields = {}) => ifConnected(() => answered((caller) => submit(caller, name, fields))),
    disconnect() {
      if (signal.aborted) return;
      ending.abort();
      listeners.clear();
      forgetPerson();
      stop();
    },
  };
  return latest;
}

/** A failure is reported, since the call can only say that the site was not reached. @param {App.Options} options */
async function headersOf(options) {
  try {
    return await options.headers?.();
  } catch (error) {
    console.error(error);
    throw error;
  }
}

/** A form that the server rendered, such as a notice's Undo. @param {SubmitEvent} event */
function onSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !isOurs(form)) return;
  event.preventDefault();
  submitForm(form, event.submitter);
}

/** @param {Caller} caller @param {string} name @param {FormData | Record<string, unknown>} fields */
async function submit(caller, name, fields) {
  await wire.whileConnected(front.catalogIsCurrent());
  const tool = activeTools().find((offered) => offered.name === name);
  if (!tool) return wire.notOffered();
  // One signed binding serves an action's tool and its form.
  const url = tool.url.replace(`/tools/${name}?`, `/forms/${name}?`);
  const body = new URLSearchParams(/** @type {any} */ (fields));
  const reply = await sendForm(url, body, { name, hasTurn: tool.prepares, caller });
  say(reply ? reply.notice : offlineNotice());
  if (reply?.result.ok && reply.landing) front.land(reply);
  return reply?.result ?? (tool.prepares ? wire.unreachable() : wire.outcomeUnknown());
}
