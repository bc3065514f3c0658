// Puts the server's HTML on the page. There is no second model of the state here.
import { pushAddress, withParams } from "./address.js";
import { fetchPage } from "./page.js";
import { adopt, followPage, whileToolsChange } from "./registry.js";
import { addEntry, mergeReads } from "./timeline.js";
import { retype, whatIsTyped } from "./typed.js";

let shownTicket = 0; // the number of the request whose reply is on screen
let changes = 0; // tells a refresh that the page moved on while it was being fetched
/** @type {Promise<boolean> | null} */
let refreshing = null;

/** @param {number} ticket */
export const isOvertaken = (ticket) => ticket < shownTicket;

/** The page is about to show this request's outcome. @param {number} ticket */
export function claimScreen(ticket) {
  shownTicket = Math.max(shownTicket, ticket);
  changes++;
}

/**
 * Show a reply, unless a newer one is on screen. Says whether its outcome is now visible.
 * @param {Reply} reply @param {number} ticket @param {boolean} highlight
 */
export async function show(reply, ticket, highlight) {
  const regions = isOvertaken(ticket) ? null : reply.regions;
  // The address first: it notes how far the page is scrolled, which after a change takes a layout.
  const address = withParams(location.href, reply.params);
  if (regions && address.href !== location.href) pushAddress(address);
  if (reply.activity) addEntry(reply.activity);
  if (!regions) return false;
  claimScreen(ticket);
  const found = Object.entries(regions).map(([name, html]) => swap(name, html, highlight));
  if (reply.manifest) await adopt(reply.manifest);
  return found.some(Boolean);
}

/** Fetch this page again and swap what differs. Says whether any of it could be. */
export function refresh(highlight = false) {
  changes++;
  refreshing ??= whileToolsChange(() => fetchAndSwap(highlight)).finally(() => (refreshing = null));
  return refreshing;
}

/** After a refusal: show what has changed, and keep what the person has typed. */
export async function catchUp() {
  const typed = whatIsTyped();
  await refresh();
  retype(typed);
}

/** @param {boolean} highlight @returns {Promise<boolean>} */
async function fetchAndSwap(highlight) {
  const before = changes;
  const page = (await fetchPage(location.href))?.page;
  if (!page) return false;
  let found = false;
  if (before === changes) {
    for (const region of page.querySelectorAll("[data-handrail-region]")) {
      const name = region.getAttribute("data-handrail-region") ?? "";
      const isTimeline = name === "activity";
      if (swap(name, region.innerHTML, highlight && !isTimeline) && !isTimeline) found = true;
    }
    mergeReads();
    await followPage(page);
  }
  return before === changes ? found : fetchAndSwap(highlight);
}

/** @param {string} name @param {string} html @param {boolean} highlight */
function swap(name, html, highlight) {
  const region = document.querySelector(`[data-handrail-region="${CSS.escape(name)}"]`);
  if (!(region instanceof HTMLElement)) return false;
  const next = document.createElement("template");
  next.innerHTML = html;
  // An unchanged region is left alone, and with it whatever the person has typed there.
  if (essence(region.innerHTML) === essence(next.innerHTML)) return true;
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  region.replaceChildren(next.content);
  if (focused) focusRegion(region, focused.id);
  if (highlight) {
    region.toggleAttribute("data-handrail-changed", true);
    setTimeout(() => region.removeAttribute("data-handrail-changed"), 1600);
    // With the next frame, which lays the page out anyway.
    requestAnimationFrame(() => region.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" }));
  }
  region.dispatchEvent(new CustomEvent("handrail:region", { bubbles: true, detail: { name } }));
  return true;
}

/** @param {string} html */
const essence = (html) => html.replace(/<input data-volatile[^>]*>| data-handrail-changed=""/g, "").trim();

/** Focus the control with that ID, or else the region. @param {HTMLElement} region */
export function focusRegion(region, id = "") {
  const twin = document.getElementById(id);
  if (!twin) region.tabIndex = -1;
  (twin || region).focus({ preventScroll: true });
}
