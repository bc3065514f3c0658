// The summary: it opens once, stays as it is, and ends by the person's decision.
import { findEnding, isDecided, isInProgress, sendDecision } from "./decisions.js";
import { front, nextTicket } from "./front.js";
import { remember } from "./memory.js";
import { clearOutcomes, confirmingNotice, offlineNotice } from "./notices.js";
import { awaitEnding, forgetConfirmed, noteConfirmed } from "./progress.js";
import * as wire from "./wire.js";

// In milliseconds: when a commit is said to be slow, how often its outcome is then looked for,
// and for how long after its summary has expired.
const SLOW = 1000;
const LOOK_AGAIN = 2000;
const LOOK_UNTIL = 300000;

/** @type {Shown | null} */
let shown = null;
/** @type {Map<string, Followed>} confirmed, with an effect that has not ended */
const running = new Map();
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

export const onScreen = () => (shown?.dialog.isThere() ? shown : null);
export const shownId = () => onScreen()?.id ?? "";

/** The summary on screen, if it is confirmed and the outcome is not known. */
export const unansweredId = () => (shown?.unanswered ? shownId() : "");

/** @param {string} id */
export const stillRunning = (id) => running.get(id);

/**
 * Preparations and decisions run one at a time, so each knows what is on screen.
 * @template T @param {() => Promise<T>} step @returns {Promise<T>}
 */
export function inTurn(step) {
  const done = wire.whileConnected(turn).then(step);
  turn = done.catch(() => {});
  return done;
}

/**
 * Open, keep or close the dialog as a reply says. True if its summary is on screen.
 * @param {Reply} reply @param {string} name the action's
 */
export async function present(reply, name) {
  const current = shown;
  if (reply.closes || reply.confirmation) close();
  if (reply.closes) current?.waiting.forEach((finish) => finish(reply.result));
  if (reply.confirmation) open(reply.confirmation, reply.result, name, current?.awaited);
  if (shown && reply.passkey) shown.passkey = reply.passkey;
  return shown && (reply.confirmation || reply.stillOpen) ? wire.whileConnected(shown.dialog.isDrawn()) : false;
}

/**
 * @param {Confirmation} confirmation @param {Result} result @param {string} name
 * @param {string} [awaited] from the summary that it replaces
 */
function open(confirmation, result, name, awaited) {
  const { id, wait, expiresIn } = confirmation;
  clearOutcomes();
  const dialog = front.draw(confirmation, result, (decision) => shown?.id === id && decide(decision));
  const expiresAt = Date.now() + expiresIn * 1000;
  shown = { id, name, url: dialog.url, dialog, wait, awaited, expiresAt, waiting: new Set(), unanswered: 0 };
  if (awaited) remember(awaited, id);
}

function close() {
  const dialog = shown?.dialog;
  shown = null;
  dialog?.remove();
}

/** @param {Decision} decision */
export async function decide(decision) {
  const current = onScreen();
  if (!current) return;
  const { dialog, passkey } = current;
  const confirms = decision === "confirm";
  if (current.running) {
    // Nothing is left to decide, and closing the dialog cancels nothing.
    if (confirms) return;
    close();
    return front.announce(current.running.notice);
  }
  let answer = "";
  // Outside the turn: while the prompt is up, a call can still resume and the person can decline.
  if (passkey && confirms && !current.busy) {
    if (current.asking) return;
    current.asking = true;
    answer = await import("./passkey.js").then(({ ask }) => ask(passkey, dialog.closing), () => "");
    current.asking = false;
  }
  if (current.busy) {
    if (!confirms && current.unanswered) sayUnanswered(current, confirmingNotice());
    return;
  }
  current.busy = true;
  if (confirms) current.unanswered++;
  dialog.update({ busy: true, unanswered: current.unanswered - Number(confirms) });
  await inTurn(async () => shown === current && (confirms ? confirm(current, answer) : decline(current)));
  current.busy = false;
  if (shown !== current) return;
  dialog.update(current);
  // Escape hides the dialog even if the summary is then left undecided.
  dialog.keepOpen();
}

/** @param {Shown} current @param {string} notice */
function sayUnanswered(current, notice) {
  if (shown === current) {
    current.dialog.keepOpen();
    current.dialog.update(current);
  }
  sayOf(current, notice);
}

/** In the dialog if there is one: the page behind it would not be read out. @param {string} [notice] */
export function say(notice) {
  if (notice) (onScreen()?.dialog.say ?? front.announce)(notice);
}

/** Never in another summary's dialog, where it would seem to be about that. @param {Followed} current @param {string} [notice] */
export const sayOf = (current, notice) => (onScreen() === current ? say(notice) : front.announce(notice));

/** @param {Shown} current @param {string} answer the authenticator's */
async function confirm(current, answer) {
  const ticket = nextTicket();
  wire.pause(SLOW).then(() => current.sending && sayUnanswered(current, confirmingNotice()));
  current.sending = true;
  // A reload may come before the answer does.
  noteConfirmed(current);
  const request = sendDecision(current, "confirm", answer).finally(() => (current.sending = false));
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
  if (isDecided(reply)) return conclude(current, reply, ticket);
  // A database can fail after it has committed.
  if (reply.result.reason !== "STORE_UNAVAILABLE") current.unanswered--;
  current.dialog.update(current);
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
  if (reply && isDecided(reply)) await conclude(current, reply, ticket);
  else if (current.sending) sayUnanswered(current, confirmingNotice());
  else dismiss(current);
}

/** Close the dialog without the server's word. @param {Shown} current */
function dismiss(current) {
  if (shown !== current) return;
  present({ result: current.unanswered ? wire.outcomeUnknown() : wire.declined(), closes: true }, current.name);
  if (current.unanswered) say(offlineNotice());
}

/** @param {Shown} current @param {Reply} reply @param {number} ticket */
async function conclude(current, reply, ticket) {
  if (current.ended) return;
  if (isInProgress(reply)) return followEffect(current, reply);
  current.ended = reply.closes;
  if (reply.closes) forgetConfirmed(current);
  await finish(current, reply, ticket);
}

/** Show how a decision ended, and tell the calls that wait for it. @param {Followed} current @param {Reply} reply @param {number} ticket */
async function finish(current, reply, ticket) {
  const { result } = reply;
  const waited = current.waiting.size > 0;
  if (reply.closes) current.outcome = result;
  result.uiUpdated = await wire.whileConnected(front.settle(reply, ticket, current.name));
  // The dialog may have been closed since, and another opened.
  if (shown === current) {
    present(reply, current.name);
  } else if (current.running) {
    current.waiting.forEach((tell) => tell(result));
  }
  // Under the next summary, a late "nothing was changed" would seem to be about that.
  if (!shown || result.code !== "ABORTED") sayOf(current, reply.notice);
  // A call loses its result if the page navigates, so it gets a moment to deliver it.
  if (result.ok && reply.landing) wire.pause(waited ? 500 : 0).then(() => front.land(reply));
}

/**
 * The commit is made, and its effect is under way: say so, and go on to look for its ending.
 * @param {Followed} current @param {Reply} reply
 */
export async function followEffect(current, reply) {
  running.set(current.id, current);
  Object.assign(current, { running: reply, outcome: reply.result, ended: true, unanswered: 0 });
  noteConfirmed(current);
  if (shown === current) shown.dialog.update(shown);
  sayOf(current, reply.notice);
  awaitEnding(current).then((ending) => inTurn(() => endEffect(current, ending)));
  reply.result.uiUpdated = await wire.whileConnected(front.settle(reply, nextTicket(), current.name));
}

/** @param {Followed} current @param {Reply} reply its ending, or why this tab may not hear it */
export async function endEffect(current, reply) {
  if (reply.closes) {
    forgetConfirmed(current);
    // A person who closed the dialog has gone on to something else.
    const landing = shown === current ? reply.landing : undefined;
    await finish(current, { ...reply, landing, outdated: true }, nextTicket());
  } else {
    if (shown === current) close();
    front.announce(reply.notice);
    front.settle(reply, nextTicket(), current.name);
  }
  running.delete(current.id);
}

/** The caller has gone, so the summary is taken away. @param {Shown} current */
export async function withdraw(current) {
  close();
  const reply = await sendDecision(current, "withdraw");
  if (reply?.closes) await conclude(current, reply, nextTicket());
}

/** @param {Shown} current */
export function expire(current) {
  inTurn(async () => {
    // An unanswered confirmation is being followed already.
    const ending = shown === current && !current.unanswered && !current.ended && await findEnding(current);
    if (ending) await conclude(current, ending, nextTicket());
  });
}

/** The person has signed out. What they have confirmed goes on without this tab. */
export function dropSummaries() {
  if (shown && !shown.unanswered && !shown.ended) {
    const body = shown.dialog.fields();
    body.set("decision", "withdraw");
    wire.sendInParting(shown.url, body);
  }
  close();
  running.clear();
  turn = Promise.resolve();
}
