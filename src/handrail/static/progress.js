// Reads what became of a confirmation whose effect is under way. The tab's list outlasts a reload.
import { readOutcome } from "./decisions.js";
import { recall, remember } from "./memory.js";
import * as wire from "./wire.js";

// In milliseconds. Each pause is half as long again as the last.
const FIRST_PAUSE = 400;
const LONGEST_PAUSE = 10000;

/** @returns {Confirmed[]} what the person confirmed here, and has not seen the end of */
export const allConfirmed = () => recall("confirmed") ?? [];

/** @param {string} id */
const allBut = (id) => allConfirmed().filter((other) => other.id !== id);

/** @param {Confirmed} confirmed */
export const noteConfirmed = ({ id, name, url, wait, running }) =>
  remember("confirmed", [...allBut(id), { id, name, url, wait, running: running && { result: running.result, notice: running.notice } }]);

/** @param {Confirmed} confirmed */
export const forgetConfirmed = ({ id }) => remember("confirmed", allBut(id));

/** Its ending, or the refusal of a session that can no longer ask. @param {Confirmed} confirmed */
export async function awaitEnding(confirmed) {
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    await wire.pause(pause);
    const reply = await readOutcome(confirmed);
    if (reply && (reply.closes || reply.result.code === "UNAUTHORIZED")) return reply;
  }
}
