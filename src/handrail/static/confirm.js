// The summary's dialog: it opens once, stays as it is, and ends by the person's decision.
import { findEnding, sendDecision } from "./decisions.js";
import { remember } from "./memory.js";
import { announce, confirmingNotice, land, offlineNotice } from "./notices.js";
import { catchUp, focusRegion, nextTicket, refresh, show } from "./regions.js";
import * as wire from "./wire.js";

// In milliseconds: when a commit is said to be slow, how often its outcome is then looked for,
// and for how long after its summary has expired.
const SLOW = 1000;
const LOOK_AGAIN = 2000;
const LOOK_UNTIL = 300000;

/** @type {Shown | null} */
let shown = null;
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

/** @type {HTMLElement | null | undefined} */
let origin;

// A page that navigates without reloading takes the dialog away with the old body.
export const shownId = () => (shown?.dialog.isConnected ? shown.id : "");

/** The summary on screen, if it is confirmed and the outcome is not known. */
export const unansweredId = () => (shown?.unanswered ? shownId() : "");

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
  const current = shown;
  if (reply.closes || reply.confirmation) close();
  if (reply.closes) current?.waiting.forEach((finish) => finish(reply.result));
  if (reply.confirmation) open(reply.confirmation, current?.awaited);
  if (shown && reply.passkey) shown.passkey = reply.passkey;
  return Boolean(shown && (reply.confirmation || reply.stillOpen));
}

/** @param {Confirmation} confirmation @param {string} [awaited] from the summary that it replaces */
function open({ id, html, wait, expiresIn }, awaited) {
  const dialog = document.createElement("dialog");
  dialog.className = "handrail-dialog";
  dialog.toggleAttribute("data-handrail");
  dialog.toggleAttribute("data-turbo-temporary");
  dialog.setAttribute("aria-labelledby", "handrail-summary-title");
  dialog.innerHTML = html;
  const decline = /** @type {HTMLButtonElement} */ (dialog.querySelector("[value=decline]"));
  const form = /** @type {HTMLFormElement} */ (decline.form);
  dialog.addEventListener("close", () => shown?.dialog === dialog && decideFrom(decline));
  origin = document.activeElement?.closest("[data-handrail-region]");
  document.body.append(dialog);
  dialog.showModal();
  decline.focus({ preventScroll: true });
  dialog.scrollTop = 0;
  const expiresAt = Date.now() + expiresIn * 1000;
  shown = { id, dialog, form, wait, awaited, expiresAt, waiting: new Set(), unanswered: 0 };
  if (awaited) remember(awaited, id);
}

function close() {
  const dialog = shown?.dialog;
  shown = null;
  dialog?.close();
  dialog?.remove();
  // The control that opened it may have been replaced since.
  if (origin && document.activeElement === document.body) focusRegion(origin);
}

/** @param {HTMLElement | null} button */
export async function decideFrom(button) {
  const current = shown;
  const decision = button?.getAttribute("value");
  if (!current || !decision) return;
  const { dialog, form, passkey } = current;
  const confirms = decision === "confirm";
  let answer = "";
  // Outside the turn: while the prompt is up, a call can still resume and the person can decline.
  if (passkey && confirms && !current.busy) {
    if (current.asking) return;
    current.asking = true;
    answer = await import("./passkey.js").then(({ ask }) => ask(passkey, dialog), () => "");
    current.asking = false;
  }
  if (current.busy) {
    if (!confirms && current.unanswered) sayUnanswered(current, confirmingNotice());
    return;
  }
  current.busy = true;
  if (confirms) current.unanswered++;
  form.setAttribute("aria-busy", "true");
  await inTurn(async () => shown === current && (confirms ? confirm(current, answer) : decline(current)));
  current.busy = false;
  form.removeAttribute("aria-busy");
  keepOpen(current);
}

/** Escape hides the dialog even if the summary is then left undecided. @param {Shown} current */
function keepOpen(current) {
  if (shown === current && current.dialog.isConnected && !current.dialog.open) current.dialog.showModal();
}

/** @param {Shown} current @param {string} notice */
function sayUnanswered(current, notice) {
  keepOpen(current);
  current.dialog.toggleAttribute("data-unanswered", true);
  announce(notice);
}

/** @param {Shown} current @param {string} answer the authenticator's */
async function confirm(current, answer) {
  const ticket = nextTicket();
  const slow = setTimeout(() => sayUnanswered(current, confirmingNotice()), SLOW);
  current.sending = true;
  const request = sendDecision(current, "confirm", answer).finally(() => {
    current.sending = false;
    clearTimeout(slow);
  });
  const reply = await Promise.race([request, wire.pause(wire.TIME_LIMIT)]);
  if (reply !== undefined) await hear(current, reply, ticket);
  // The request stays open, but gives up its turn: it may never be answered.
  else request.then((late) => inTurn(() => hear(current, late, nextTicket())));
  follow(current, request);
}

/** Take the answer to a confirmation, or its lack. @param {Shown} current @param {Reply | null} reply @param {number} ticket */
async function hear(current, reply, ticket) {
  if (current.ended) return;
  if (!reply) return sayUnanswered(current, offlineNotice());
  if (reply.closes) return conclude(current, reply, ticket);
  // A database can fail after it has committed.
  if (reply.result.reason !== "STORE_UNAVAILABLE") current.unanswered--;
  current.dialog.toggleAttribute("data-unanswered", current.unanswered > 0);
  if (reply.result.code !== "UNAUTHORIZED") return conclude(current, reply, ticket);
  return current.unanswered ? dismiss(current) : conclude(current, { ...reply, closes: true }, ticket);
}

/** Look for the outcome for as long as it is unknown. @param {Shown} current @param {Promise<unknown>} request */
async function follow(current, request) {
  const isUnknown = () => current.unanswered && !current.ended;
  while (isUnknown() && Date.now() < current.expiresAt + LOOK_UNTIL) {
    await wire.pause(LOOK_AGAIN);
    const ending = isUnknown() && await findEnding(current);
    if (!ending) continue;
    // The request's own reply says more, so it gets a moment to come first.
    await Promise.race([request, wire.pause(SLOW)]);
    await inTurn(() => conclude(current, ending, nextTicket()));
  }
}

/** @param {Shown} current */
async function decline(current) {
  const ticket = nextTicket();
  const reply = await sendDecision(current, "decline");
  if (reply?.closes) await conclude(current, reply, ticket);
  else if (current.sending) sayUnanswered(current, confirmingNotice());
  else dismiss(current);
}

/** Close the dialog without the server's word. @param {Shown} current */
function dismiss(current) {
  if (shown !== current) return;
  present({ result: current.unanswered ? wire.outcomeUnknown() : wire.declined(), closes: true });
  if (current.unanswered) announce(offlineNotice());
}

/** @param {Shown} current @param {Reply} reply @param {number} ticket */
async function conclude(current, reply, ticket) {
  if (current.ended) return;
  current.ended = reply.closes;
  const { result } = reply;
  const waited = current.waiting.size > 0;
  const visible = await show(reply, ticket, false);
  const stale = result.ok ? !visible && !reply.landing : result.code === "CONFLICT" || reply.outdated;
  if (stale) await (result.ok ? refresh() : catchUp());
  result.uiUpdated = Boolean(reply.closes && (reply.notice || reply.confirmation));
  // The dialog may have been closed since, and another opened.
  if (shown === current) present(reply);
  announce(reply.notice);
  // A call loses its result if the page navigates, so it gets a moment to deliver it.
  if (result.ok && reply.landing) setTimeout(() => land(reply), waited ? 500 : 0);
}

/**
 * Hold a call back while a confirmation has no answer. False if it still has none after the wait.
 * @param {AbortSignal} [signal]
 */
export async function outcomeIsKnown(signal) {
  const since = Date.now();
  while (shown && unansweredId()) {
    if (signal?.aborted || Date.now() - since > shown.wait * 1000) return false;
    await wire.pause(50);
  }
  return true;
}

/**
 * Wait for the decision, but not for long: a call that never returns looks hung.
 * @param {string} awaited where this tab notes that the caller has not heard the outcome
 * @param {Result} pending @param {AbortSignal} [signal] @returns {Promise<Result> | Result}
 */
export function waitForDecision(awaited, pending, signal) {
  if (!shown) return pending;
  const current = shown;
  current.awaited = awaited;
  remember(awaited, current.id);
  // A summary that differs from what the caller expects is news that cannot wait.
  if (pending.code === "CONFLICT") return pending;
  return new Promise((resolve) => {
    const expiry = setTimeout(() => expire(current), current.expiresAt - Date.now() + 50);
    const limit = setTimeout(() => leave(current.unanswered ? wire.stillConfirming() : pending), current.wait * 1000);
    /** @param {Result} result */
    function leave(result) {
      clearTimeout(expiry);
      clearTimeout(limit);
      signal?.removeEventListener("abort", withdraw);
      current.waiting.delete(finish);
      resolve(result);
    }
    /** @param {Result} result */
    function finish(result) {
      if (!result.retryable) remember(awaited, undefined);
      leave(result);
    }
    async function withdraw() {
      leave(wire.cancelled());
      // If the person has decided already, the next call must still hear of it.
      if (current.waiting.size || current.busy || current.unanswered) return;
      remember(awaited, undefined);
      close();
      const reply = await sendDecision(current, "withdraw");
      if (reply?.closes) await conclude(current, reply, nextTicket());
    }
    current.waiting.add(finish);
    if (signal?.aborted) withdraw();
    else signal?.addEventListener("abort", withdraw);
  });
}

/** @param {Shown} current */
function expire(current) {
  inTurn(async () => {
    // An unanswered confirmation is being followed already.
    const ending = shown === current && !current.unanswered && await findEnding(current);
    if (ending) await conclude(current, ending, nextTicket());
  });
}
