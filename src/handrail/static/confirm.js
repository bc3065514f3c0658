// The summary's dialog: it opens once, stays as it is, and ends by the person's decision.
import { recall, remember } from "./memory.js";
import { announce, land, offlineNotice } from "./notices.js";
import { nextTicket, refresh, show } from "./regions.js";
import * as wire from "./wire.js";

/** @type {Shown | null} */
let shown = null;
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

export const shownId = () => shown?.id ?? "";

/**
 * Preparations and decisions run one at a time, so each knows what is on screen.
 * @template T @param {() => Promise<T>} step @returns {Promise<T>}
 */
export function inTurn(step) {
  const done = turn.then(step);
  turn = done.catch(() => {});
  return done;
}

/** Open, keep or close the dialog as a reply says. True if its summary is on screen. @param {Reply} reply */
export function present(reply) {
  const waiting = shown?.waiting ?? new Set();
  if (reply.closes || reply.confirmation) close();
  if (reply.confirmation) open(reply.confirmation, reply.closes ? new Set() : waiting);
  if (reply.closes) waiting.forEach((finish) => finish(reply.result));
  return Boolean(shown && (reply.confirmation || reply.stillOpen));
}

/** @param {Confirmation} confirmation @param {Shown["waiting"]} waiting */
function open({ id, html, wait, expiresIn }, waiting) {
  const dialog = document.createElement("dialog");
  dialog.className = "handrail-dialog";
  dialog.toggleAttribute("data-handrail");
  dialog.setAttribute("aria-labelledby", "handrail-summary-title");
  dialog.innerHTML = html;
  const decline = /** @type {HTMLElement} */ (dialog.querySelector("[value=decline]"));
  dialog.addEventListener("close", () => shown?.dialog === dialog && decideFrom(decline));
  document.body.append(dialog);
  dialog.showModal();
  decline.focus();
  shown = { id, dialog, wait, waiting, expiresAt: Date.now() + expiresIn * 1000, busy: false };
}

function close() {
  const dialog = shown?.dialog;
  shown = null;
  dialog?.close();
  dialog?.remove();
}

/** @param {HTMLElement | null} button */
export async function decideFrom(button) {
  const current = shown;
  if (!current || current.busy || !(button instanceof HTMLButtonElement) || !button.form) return;
  const form = button.form;
  current.busy = true;
  form.setAttribute("aria-busy", "true");
  await inTurn(async () => shown === current && decide(current, form, button));
  current.busy = false;
  form.removeAttribute("aria-busy");
  // Escape during a commit hid the dialog, but the commit left it undecided.
  if (shown === current && !current.dialog.open) current.dialog.showModal();
}

/** @param {Shown} current @param {HTMLFormElement} form @param {HTMLButtonElement} button */
async function decide(current, form, button) {
  const url = form.getAttribute("action") ?? "";
  const ticket = nextTicket();
  let reply = await wire.send(url, { body: wire.formBody(form, button) });
  // An intent works once, so after a lost reply the outcome is read, never asked for again.
  if (!reply || reply.result.reason === "CONFIRMATION_INTENT_INVALID") {
    reply = (await wire.sendAgainIfLost(`${url}/${current.id}`)) ?? reply;
  }
  if (button.value === "decline" && !reply?.closes) reply = { result: declined(), closes: true };
  if (!reply || reply.stillOpen) return announce(offlineNotice());
  await conclude(current, reply, ticket);
}

/** @param {Shown} current @param {Reply} reply @param {number} ticket */
async function conclude(current, reply, ticket) {
  const { result } = reply;
  const waited = current.waiting.size > 0;
  if (result.code === "UNAUTHORIZED") reply.closes = true;
  const visible = await show(reply, ticket, false);
  const stale = result.ok ? !visible && !reply.landing : result.code === "CONFLICT";
  if (stale) await refresh();
  result.uiUpdated = Boolean(reply.closes && (reply.notice || reply.confirmation));
  if (reply.confirmation && current.awaited) remember(current.awaited, reply.confirmation.id);
  present(reply);
  if (shown && reply.confirmation) shown.awaited = current.awaited;
  else announce(reply.notice);
  // A call loses its result if the page navigates, so it gets a moment to deliver it.
  if (result.ok && reply.landing) setTimeout(() => land(reply), waited ? 500 : 0);
}

/**
 * Wait for the decision, but not for long: a call that never returns looks hung.
 * @param {string} awaited where this tab notes that the caller has not heard the outcome
 * @param {Result} pending @param {AbortSignal} [signal] @returns {Promise<Result>}
 */
export function waitForDecision(awaited, pending, signal) {
  const current = shown;
  if (!current) return Promise.resolve(pending);
  current.awaited = awaited;
  remember(awaited, current.id);
  return new Promise((resolve) => {
    const expiry = setTimeout(() => expire(current), current.expiresAt - Date.now() + 50);
    const limit = setTimeout(() => finish(pending), current.wait * 1000);
    /** @param {Result} result */
    function finish(result) {
      clearTimeout(expiry);
      clearTimeout(limit);
      signal?.removeEventListener("abort", withdraw);
      current?.waiting.delete(finish);
      if (result !== pending && recall(awaited) === current?.id && !current?.withdrawn) {
        remember(awaited, undefined);
      }
      resolve(result);
    }
    function withdraw() {
      // If the person has decided already, the next call must still hear of it.
      if (current) current.withdrawn = current.busy;
      finish(wire.cancelled());
      if (shown === current && !current?.waiting.size) current?.dialog.close();
    }
    current.waiting.add(finish);
    if (signal?.aborted) withdraw();
    else signal?.addEventListener("abort", withdraw);
  });
}

/** @param {Shown} current */
function expire(current) {
  inTurn(async () => {
    if (shown !== current) return;
    const url = current.dialog.querySelector("form")?.getAttribute("action");
    const reply = await wire.send(`${url}/${current.id}`);
    if (reply?.closes) await conclude(current, reply, nextTicket());
  });
}

const declined = () => ({
  ...wire.failure("ABORTED", "DECLINED_BY_USER", "Declined. Nothing was changed.",
    "The person said no: stop, and do not prepare it again unless they ask."),
  data: { status: "cancelled" },
});
