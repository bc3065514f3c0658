// Sends the person's decision, and finds out what became of it. Null means that it is not known.
import * as wire from "./wire.js";

// A commit may be slow, and only its own reply has all that the page needs.
const COMMIT_LIMIT = 120000;

/** The commit is made, and its effect has not ended. @param {Reply} reply */
export const isInProgress = (reply) => reply.result.code === "IN_PROGRESS";

/** Nothing is left for the person to decide. @param {Reply} reply */
export const isDecided = (reply) => reply.closes || isInProgress(reply);

/** @param {Shown} summary @param {string} decision @param {string} passkey */
export async function sendDecision(summary, decision, passkey = "") {
  const body = summary.dialog.fields();
  body.set("decision", decision);
  body.set("passkey", passkey);
  const limit = decision === "confirm" ? COMMIT_LIMIT : undefined;
  const reply = await wire.send(summary.url, { body, limit });
  if (reply && reply.result.reason !== "CONFIRMATION_INTENT_INVALID") return reply;
  // An intent works once, so after a lost reply the outcome is read, never asked for again.
  const read = await readOutcome(summary);
  return read && isDecided(read) && !isExpiry(read) ? read : null;
}

/** How the summary ended, if it has. @param {Shown} summary */
export async function findEnding(summary) {
  const read = await readOutcome(summary);
  if (!read || !isDecided(read)) return null;
  if (!isExpiry(read)) return read;
  // A read cannot see a commit that began in time. Withdrawing waits for one.
  const withdrawn = await sendDecision(summary, "withdraw");
  if (withdrawn && isDecided(withdrawn)) return withdrawn;
  return summary.unanswered ? null : read;
}

/** @param {Confirmed} confirmed */
export const readOutcome = ({ url, id }) => wire.sendAgainIfLost(`${url}/${id}`);

/** An expiry that was only read off the clock: the server has not settled it. @param {Reply} reply */
const isExpiry = (reply) => reply.closes && reply.stillOpen;
