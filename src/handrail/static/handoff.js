// Moves the tab to a tool's home, and back. The document stays, so the call keeps its result.
import { currentPage, noteArrival, noteDeparture, pushAddress, restoreEntry, withParams } from "./address.js";
import { decide, inTurn, shownId } from "./confirm.js";
import { nextTicket } from "./front.js";
import { announce } from "./notices.js";
import { fetchPage, replacePage } from "./page.js";
import { claimScreen, focusRegion, isOvertaken, refresh } from "./regions.js";
import { activeTools, adopt, readManifest, takeFromPages, whileToolsChange } from "./registry.js";
import { restoreTimeline } from "./timeline.js";
import { isTurbos } from "./turbo.js";

/**
 * Move to the reply's home, and say whether the tab moved. The caller must have the turn,
 * so that no summary opens meanwhile.
 * @param {Reply} reply @param {number} ticket @param {boolean} isRead
 */
export async function goHome({ home = "", params }, ticket, isRead) {
  const from = currentPage();
  const mayMove = () => !shownId() && currentPage() === from && !(isRead && isOvertaken(ticket));
  if (!mayMove()) return false;
  const url = withParams(home, params);
  const fetched = await fetchPage(url.href);
  // A redirect leads to some other page, such as the sign-in.
  if (!fetched || fetched.redirected) {
    console.warn(`The tab stays, because ${home} redirects or gives no page.`);
    return false;
  }
  if (!mayMove() || !pushAddress(url, home)) return false;
  await enter(fetched, ticket);
  scrollTo(0, 0);
  const subject = document.getElementById(url.hash.slice(1)) ?? document.querySelector("[data-reveal]");
  subject?.scrollIntoView({ block: "nearest" });
  return true;
}

/** Back and Forward. @param {PopStateEvent} event */
export async function onTraverse({ state }) {
  const left = currentPage();
  noteDeparture();
  if (state?.turbo && isTurbos()) return leaveToTurbo();
  if (state?.htmx) decide("decline");
  // Any other entry is a link within the page, or belongs to the site's own router.
  if (!state?.handrail) return noteArrival(left);
  noteArrival();
  if (currentPage() === left) {
    await refresh();
    return restoreEntry();
  }
  await whileToolsChange(async () => {
    // To leave a summary's page is to say "not now".
    await decide("decline");
    await inTurn(showEntry);
  });
}

function leaveToTurbo() {
  noteArrival();
  decide("decline");
  document.addEventListener("turbo:load", onTurboLoad, { once: true });
}

function onTurboLoad() {
  window.handrail.update();
  restoreEntry();
}

async function showEntry() {
  const address = location.href;
  const fetched = await fetchPage(address);
  if (location.href !== address) return showEntry();
  if (!fetched || fetched.redirected) return location.reload();
  await enter(fetched, nextTicket());
  restoreEntry();
}

/** @param {Fetched} fetched @param {number} ticket */
async function enter(fetched, ticket) {
  const manifest = readManifest(fetched.page);
  claimScreen(ticket);
  takeFromPages();
  // The page would list its own reads beside the call that asked for it.
  fetched.page.querySelectorAll("[data-handrail-activity] [data-tab]").forEach((read) => read.remove());
  // A form tool takes its name as soon as it is on the page, so a script of that name goes first.
  const forms = manifest.tools.filter(({ declarative }) => declarative).map(({ name }) => name);
  adopt({ ...manifest, tools: activeTools().filter(({ name }) => !forms.includes(name)) });
  const notice = document.querySelector("[data-live] > :is([data-tone=done], [data-tone=waiting])");
  replacePage(fetched);
  announce(notice?.outerHTML);
  restoreTimeline(manifest.scope);
  focusHeading();
  const registered = adopt(manifest);
  document.dispatchEvent(new Event("handrail:page"));
  await registered;
}

/** No page was loaded, so a screen reader would not notice that it is another one. */
function focusHeading() {
  const heading = document.querySelector("h1");
  if (!heading) return;
  heading.style.outline = "none";
  focusRegion(heading);
}
