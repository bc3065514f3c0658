// The front of a single-page app, which keeps its own screen and is only told what happened.
import { tell } from "./app-callbacks.js";
import { drawnByApp, readNotice } from "./app-summary.js";
import { inTurn, shownId } from "./confirm.js";
import { isInProgress } from "./decisions.js";
import { openDialog } from "./dialog.js";
import { isAt, isShownByHome } from "./homes.js";
import { announce } from "./notices.js";
import { whileToolsChange } from "./registry.js";
import * as wire from "./wire.js";

/**
 * @param {string} base @param {App.Options} options @param {Catalog} catalog
 * @param {Set<(change: App.Change) => App.UpToDate>} listeners @returns {Front}
 */
export function appFront(base, options, catalog, listeners) {
  const { navigate, onRead, onSummary, onNotice, onUnauthorized } = options;
  let newest = 0; // the number of the latest request whose outcome the app was given

  /** A route often leaves the query out, so the address is asked first. @param {string} path */
  const isHere = (path, exact = false) => isAt(path, isAt(path) ? location.href : catalog.route(), exact);

  /** @param {string} name @param {Result} result */
  async function changed(name, result) {
    const answers = [...listeners].map((listener) => tell(listener, { name, result }));
    // What is offered may depend on the data.
    catalog.load();
    const isShown = (await Promise.all(answers)).includes(true);
    await catalog.isCurrent();
    return isShown;
  }

  /** @param {string} home @param {boolean} exact @param {Flight} flight */
  async function goHome(home, exact, { from, writes, ticket }) {
    if (isHere(home, exact) || shownId() || from !== catalog.route() || (!writes && ticket < newest)) return;
    await whileToolsChange(async () => {
      await tell(navigate, home);
      await catalog.isCurrent();
    });
  }

  /** @param {Reply} reply @param {Flight} flight */
  async function display(reply, flight) {
    const { result, home } = reply;
    const { name, input, writes, ticket } = flight;
    if (result.code === "UNAUTHORIZED") tell(onUnauthorized, result);
    if (home && navigate) {
      const move = () => goHome(home, isShownByHome(reply, flight), flight);
      await (flight.hasTurn ? move() : inTurn(move));
    }
    if (writes) {
      newest = Math.max(newest, ticket);
      return result.ok || reply.outdated ? changed(name, result) : false;
    }
    const isItsRoute = home && navigate ? isHere(home) : flight.from === catalog.route();
    // What the person is deciding on stays as it is, and so does the screen behind it.
    if (!result.ok || !isItsRoute || ticket < newest || shownId()) return false;
    newest = ticket;
    return tell(onRead, { name, input, result });
  }

  return {
    place: catalog.route,
    catalogIsCurrent: catalog.isCurrent,
    display,
    lost: ({ name, hasTurn }) => hasTurn || changed(name, wire.outcomeUnknown()),
    async settle(reply, _, name) {
      const { result } = reply;
      if (result.code === "UNAUTHORIZED") tell(onUnauthorized, result);
      return result.ok || reply.outdated || isInProgress(reply) ? changed(name, result) : false;
    },
    draw: (confirmation, result, decide) =>
      onSummary ? drawnByApp(`${base}/confirmations`, confirmation, result, decide, onSummary)
        : openDialog(confirmation.html, decide),
    announce: (html) => (html && onNotice ? tell(onNotice, readNotice(html)) : announce(html)),
    fill: () => false,
    land: ({ landing }) => landing && !isAt(landing) && tell(navigate, landing),
  };
}
