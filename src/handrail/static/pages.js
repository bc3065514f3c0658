// The front of a site whose server renders its pages.
import { currentPage } from "./address.js";
import { isInProgress } from "./decisions.js";
import { openDialog } from "./dialog.js";
import { display } from "./display.js";
import { announce, land } from "./notices.js";
import { catchUp, refresh, show } from "./regions.js";
import { forgetSnapshots } from "./turbo.js";
import { fillForm } from "./typed.js";

/** @type {Front} */
export const pages = {
  place: currentPage,
  catalogIsCurrent: async () => {},
  display,
  lost: (_, wasCancelled) => wasCancelled && refresh(),
  settle,
  draw: ({ html }, _, decide) => openDialog(html, decide),
  announce,
  fill: fillForm,
  land,
};

/** @param {Reply} reply @param {number} ticket */
async function settle(reply, ticket) {
  const { result } = reply;
  const visible = await show(reply, ticket, false);
  const goesOn = isInProgress(reply);
  if (result.ok || goesOn) forgetSnapshots();
  const stale = result.ok ? !visible && !reply.landing : result.code === "CONFLICT" || reply.outdated || goesOn;
  // An effect may end long after its form was sent, while the person types something else.
  if (stale) await (result.ok && !reply.outdated ? refresh() : catchUp());
  return Boolean((reply.closes || goesOn) && (reply.notice || reply.confirmation));
}
