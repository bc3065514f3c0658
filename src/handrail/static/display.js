// Decides where a reply is shown: on this page, on its home, or nowhere.
import { currentPage } from "./address.js";
import { inTurn, shownId } from "./confirm.js";
import { goHome } from "./handoff.js";
import { isAt, isShownByHome } from "./homes.js";
import { catchUp, isOvertaken, refresh, show } from "./regions.js";
import { whileToolsChange } from "./registry.js";
import { forgetSnapshots } from "./turbo.js";
import { retype, whatIsTyped } from "./typed.js";

/** Says whether the reply's outcome is now on screen. @param {Reply} reply @param {Flight} flight */
export async function display(reply, flight) {
  const { result, activity, home } = reply;
  const { ticket, writes, byTool } = flight;
  if (writes && result.ok) forgetSnapshots();
  const moved = await moveFor(reply, flight);
  const isItsPage = home ? isHome(reply, flight) : flight.from === currentPage();
  // What the person is deciding on stays as it is, and so does the page behind it.
  const isFrozen = !writes && Boolean(shownId());
  const belongs = isItsPage && !isFrozen;
  let visible = (await show(belongs ? reply : { result, activity }, ticket, byTool)) || moved;

  const leaving = !byTool && reply.landing;
  if (result.ok && !leaving && (flight.raced || (writes && !visible))) {
    // Racing requests may reach the server in any order, so only the server knows how they ended.
    const fresh = await refresh(byTool);
    if (writes) visible = fresh && belongs;
  } else if (!moved && (reply.closes || (writes && suggestsStalePage(result)))) {
    await (result.ok ? refresh() : catchUp());
  }
  return visible || (isShownByHome(reply, flight) && belongs && !isOvertaken(ticket));
}

/** @param {Reply} reply @param {Flight} flight */
const isHome = (reply, flight) => isAt(reply.home ?? "", location.href, isShownByHome(reply, flight));

/** @param {Reply} reply @param {Flight} flight */
async function moveFor(reply, flight) {
  const { ticket, writes, byTool, hasTurn } = flight;
  if (!reply.home || isHome(reply, flight) || shownId()) return false;
  const typed = byTool ? [] : whatIsTyped();
  const move = async () => !isHome(reply, flight) && whileToolsChange(() => goHome(reply, ticket, !writes));
  const moved = await (hasTurn ? move() : inTurn(move));
  retype(typed);
  return moved;
}

/** @param {Result} result */
const suggestsStalePage = ({ code, reason }) =>
  code === "CONFLICT" || code === "NOT_FOUND" || reason === "AMBIGUOUS_TARGET";
