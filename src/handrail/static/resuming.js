// Takes up an effect that this page did not start: before a reload, or in another tab.
import { endEffect, followEffect, inTurn, onScreen, sayOf, stillRunning } from "./confirm.js";
import { isInProgress, readOutcome } from "./decisions.js";
import { forgetConfirmed } from "./progress.js";

/** @param {Confirmed} confirmed */
export async function resume(confirmed) {
  const reply = (await readOutcome(confirmed)) ?? confirmed.running;
  if (!reply || stillRunning(confirmed.id)) return;
  const current = { ...confirmed, waiting: new Set() };
  if (isInProgress(reply)) followEffect(current, reply);
  else if (!confirmed.running) forgetConfirmed(confirmed);
  else if (reply.closes) inTurn(() => endEffect(current, reply));
  else followEffect(current, confirmed.running);
}

/** A preparation was answered with the effect of an earlier one. @param {Reply} reply @param {string} name */
export async function joinEffect(reply, name) {
  if (!reply.running) return null;
  const { id } = reply.running;
  const known = stillRunning(id);
  if (known) {
    sayOf(known, reply.notice);
    return known;
  }
  const shown = onScreen();
  const current = shown?.id === id ? shown : { ...reply.running, name, waiting: new Set() };
  await followEffect(current, reply);
  return current;
}
