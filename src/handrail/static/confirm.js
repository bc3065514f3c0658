// The summary's dialog: it opens once, stays as it is, and ends by the person's decision.
import { remember } from "./memory.js";
import { announce, land, offlineNotice } from "./notices.js";
import { catchUp, focusRegion, nextTicket, refresh, show } from "./regions.js";
import * as wire from "./wire.js";

/** @type {Shown | null} */
let shown = null;
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

/** @type {HTMLElement | null | undefined} */
let origin;

// A page that navigates without reloading takes the dialog away with the old body.
export const shownId = () => (shown?.dialog.isConnected ? shown.id : "");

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
  // The second half of a double click must not confirm a summary that the first half opened.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  document.body.append(dialog);
  dialog.showModal();
  decline.focus();
  shown = { id, dialog, form, wait, awaited, waiting: new Set(), expiresAt: Date.now() + expiresIn * 1000 };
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
  let answer = "";
  // Outside the turn: while the prompt is up, a call can still resume and the person can decline.
  if (passkey && decision === "confirm" && !current.busy) {
    if (current.asking) return;
    current.asking = true;
    answer = await import("./passkey.js").then(({ ask }) => ask(passkey, dialog), () => "");
    current.asking = false;
  }
  if (current.busy) return;
  current.busy = true;
  form.setAttribute("aria-busy", "true");
  await inTurn(async () => shown === current && decide(current, decision, answer));
  current.busy = false;
  form.removeAttribute("aria-busy");
  // Escape during a commit hid the dialog, but the commit left it undecided.
  if (shown === current && !dialog.open) dialog.showModal();
}

/** @param {Shown} current @param {string} decision */
function send({ form }, decision, answer = "") {
  const body = wire.formBody(form);
  body.set("decision", decision);
  body.set("passkey", answer);
  return wire.send(form.action, { body });
}

/** @param {Shown} current */
const readOutcome = ({ form, id }) => wire.sendAgainIfLost(`${form.action}/${id}`);

/** @param {Shown} current @param {string} decision @param {string} answer */
async function decide(current, decision, answer) {
  const ticket = nextTicket();
  let reply = await send(current, decision, answer);
  // An intent works once, so after a lost reply the outcome is read, never asked for again.
  if (!reply || reply.result.reason === "CONFIRMATION_INTENT_INVALID") {
    reply = (await readOutcome(current)) ?? reply;
  }
  if (decision === "decline" && !reply?.closes) {
    // A confirmation that got no answer may have been carried out.
    reply = current.unsure
      ? { result: wire.outcomeUnknown(), notice: offlineNotice(), closes: true }
      : { result: declined(), closes: true };
  }
  // A database can fail after it has committed.
  if (reply?.result.reason === "STORE_UNAVAILABLE") current.unsure = true;
  if (reply && !reply.stillOpen) return conclude(current, reply, ticket);
  current.unsure = true;
  announce(offlineNotice());
}

/** @param {Shown} current @param {Reply} reply @param {number} ticket */
async function conclude(current, reply, ticket) {
  const { result } = reply;
  const waited = current.waiting.size > 0;
  if (result.code === "UNAUTHORIZED") reply.closes = true;
  const visible = await show(reply, ticket, false);
  const stale = result.ok ? !visible && !reply.landing : result.code === "CONFLICT";
  if (stale) await (result.ok ? refresh() : catchUp());
  result.uiUpdated = Boolean(reply.closes && (reply.notice || reply.confirmation));
  present(reply);
  announce(reply.notice);
  // A call loses its result if the page navigates, so it gets a moment to deliver it.
  if (result.ok && reply.landing) setTimeout(() => land(reply), waited ? 500 : 0);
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
    const limit = setTimeout(() => leave(pending), current.wait * 1000);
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
      if (current.waiting.size || current.busy || current.unsure) return;
      remember(awaited, undefined);
      close();
      const reply = await send(current, "withdraw");
      if (reply) show(reply, nextTicket(), false);
      announce(reply?.notice);
    }
    current.waiting.add(finish);
    if (signal?.aborted) withdraw();
    else signal?.addEventListener("abort", withdraw);
  });
}

/** @param {Shown} current */
function expire(current) {
  inTurn(async () => {
    const reply = shown === current ? await readOutcome(current) : null;
    if (reply?.closes) await conclude(current, reply, nextTicket());
  });
}

const declined = () => ({
  ...wire.failure("ABORTED", "DECLINED_BY_USER", "Declined. Nothing was changed.",
    "The person said no: stop, and do not prepare it again unless they ask."),
  data: { status: "cancelled" },
});
