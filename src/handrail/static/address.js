// The tab's address and history. Each entry knows its page, and keeps what was typed there.
import { recall, remember } from "./memory.js";
import { isTurbos, pushThroughTurbo } from "./turbo.js";
import { retype, whatIsTyped } from "./typed.js";
import { newKey } from "./wire.js";

const ENTRIES_KEPT = 20;

/** @type {Entry} the one whose page is on screen */
let current;

/** A view's parameters change what a page shows. Only a move or a visit makes it another page. */
export const currentPage = () => current.page;

/** Take the history's entry as the one on screen. */
export function noteArrival(page = location.pathname + location.search) {
  const known = history.state?.handrail;
  current = known?.key ? known : { key: newKey(), page };
}

/** Keep what the person has on screen, for when they come back to this entry. */
export function noteDeparture() {
  const left = { key: current.key, typed: whatIsTyped(), scroll: scrollY };
  remember("left", [left, ...othersLeft()].slice(0, ENTRIES_KEPT));
}

/** Give back what the person left at this entry. */
export function restoreEntry() {
  const left = allLeft().find(({ key }) => key === current.key);
  if (!left) return;
  remember("left", othersLeft());
  retype(left.typed);
  scrollTo(0, left.scroll);
}

/** @returns {{key: string, typed: Typed[], scroll: number}[]} */
const allLeft = () => recall("left") ?? [];
const othersLeft = () => allLeft().filter(({ key }) => key !== current.key);

/** @param {string} address @param {Reply["params"]} params null removes one */
export function withParams(address, params = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(params)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url;
}

/** Add an entry, before the page changes. Says whether it could. @param {URL} url */
export function pushAddress(url, page = current.page) {
  noteDeparture();
  const handrail = { key: newKey(), page };
  try {
    markEntry();
    if (isTurbos()) {
      pushThroughTurbo(url);
      history.replaceState({ ...history.state, handrail }, "");
    } else {
      history.pushState({ handrail }, "", url);
    }
  } catch {
    return false; // some browsers limit how often the address may change
  }
  noteArrival();
  return true;
}

/** Only if need be: the browser does the work of a navigation for it, ahead of a tool's result. */
function markEntry() {
  const { state } = history;
  // htmx would restore an entry that has its mark, at the same time as the runtime.
  if (state?.handrail?.key === current.key && !state.htmx) return;
  history.replaceState({ ...state, htmx: undefined, handrail: current }, "");
}
