// A tool's call and a person's form, which take the same way to the server and back.
import { inTurn, onScreen, present, say, shownId, stillRunning, unansweredId } from "./confirm.js";
import { isInProgress } from "./decisions.js";
import { front, nextTicket } from "./front.js";
import { recall, remember } from "./memory.js";
import { allConfirmed } from "./progress.js";
import { activeTools } from "./registry.js";
import { joinEffect } from "./resuming.js";
import { outcomeIsKnown, waitForEnding } from "./waiting.js";
import * as wire from "./wire.js";

/** @type {Set<Flight>} */
const inFlight = new Set();
/** @type {Set<Caller>} */
const callers = new Set();

/** @type {Execute} */
export const callTool = (name, input, signal) => answered((caller) => attempt(caller, name, input, signal));

/** Its caller gets a result even if the work is dropped. @param {(caller: Caller) => Promise<Result>} work @returns {Promise<Result>} */
export function answered(work) {
  return new Promise((resolve) => {
    const caller = { resolve };
    callers.add(caller);
    work(caller).catch(pageFailed).then(resolve).then(() => callers.delete(caller));
  });
}

/** The person has signed out, perhaps by this very call, which then keeps its outcome. */
export function dropCalls() {
  for (const { resolve, summary, heard } of callers) resolve(summary?.outcome ?? heard ?? wire.signedOut());
  callers.clear();
  inFlight.clear();
}

/** @param {unknown} error */
function pageFailed(error) {
  console.error(error);
  return wire.failure("INTERNAL_ERROR", "INTERNAL_ERROR", "The page failed during the call.",
    "Ask the person to check the page.");
}

/** @param {Caller} caller @param {string} name @param {unknown} input @param {AbortSignal} [signal] */
async function attempt(caller, name, input, signal) {
  await wire.whileConnected(front.catalogIsCurrent());
  const tool = activeTools().find((offered) => offered.name === name);
  if (!tool) return wire.notOffered();
  const body = JSON.stringify({ input: input ?? {} });
  const awaited = `awaited ${name} ${body}`;
  // Read now: a decision that is under way answers this call too, though it is next in turn.
  const underWay = allConfirmed().filter((each) => each.running && each.name === name).pop();
  const unheard = recall(awaited) ?? (unansweredId() || underWay?.id);
  if (tool.prepares && !(await outcomeIsKnown(signal))) {
    return signal?.aborted ? wire.cancelled() : wire.stillConfirming();
  }
  const run = () => runTool(caller, tool, body, awaited, recall(awaited) ?? unheard, signal);
  const result = await (tool.prepares ? inTurn(run) : run());
  const { summary } = caller;
  if (!summary) return result;
  if (!summary.running) front.fill(name, input);
  if (!tool.waits && !summary.running) return result;
  summary.awaited = awaited;
  remember(awaited, summary.id);
  // A summary that differs from what the caller expects is news that cannot wait.
  if (!tool.waits || result.code === "CONFLICT") return result;
  return waitForEnding(summary, awaited, result, signal);
}

/**
 * @param {Caller} caller @param {Tool} tool @param {string} body
 * @param {string} awaited where this tab notes `unheard`, the confirmation whose outcome the caller has not been told
 * @param {AbortSignal} [signal] @returns {Promise<Result>}
 */
async function runTool(caller, tool, body, awaited, unheard = "", signal) {
  if (signal?.aborted) return wire.cancelled();
  caller.summary = stillRunning(recall(awaited));
  if (caller.summary?.running) return caller.summary.running.result;

  const { name, prepares: hasTurn } = tool;
  const { input } = JSON.parse(body);
  const writes = !tool.annotations.readOnlyHint;
  const headers = { "Content-Type": "application/json", "Handrail-Awaited": unheard };
  const reply = await exchange(tool.url, { body, headers, signal }, { name, input, writes, byTool: true, hasTurn, caller });
  if (!reply && signal?.aborted) return wire.cancelled();
  if (!reply) return writes && !hasTurn ? wire.outcomeUnknown() : wire.unreachable();
  const { result } = reply;
  if (reply.closes || result.ok) remember(awaited, undefined);
  if (result.ok || reply.closes || result.code === "UNAUTHORIZED") say(reply.notice);
  if (reply.form && front.fill(reply.form, input)) result.uiUpdated = true;
  if (result.code === "CONFIRMATION_REQUIRED" || result.reason === "SUMMARY_CHANGED") caller.summary = onScreen();
  return result;
}

/** @param {string} url @param {URLSearchParams} body @param {Omit<Manner, "writes" | "byTool">} manner */
export function sendForm(url, body, manner) {
  const run = () => exchange(url, { body }, { ...manner, writes: true, byTool: false });
  return manner.hasTurn ? inTurn(run) : run();
}

/** @param {string} url @param {Sending} request @param {Manner} manner */
async function exchange(url, request, manner) {
  const { name, writes, caller } = manner;
  // A write that got no answer keeps its key, so that asking again cannot do it again.
  const asked = `${url} ${request.body}`.replace(/&?_key=[^&]*/, "");
  const key = unanswered().find((lost) => lost.asked === asked)?.key ?? wire.newKey();
  if (writes) {
    request.headers = { ...request.headers, "Idempotency-Key": key, "Handrail-Shown": shownId() };
  }
  const flight = { ...manner, ticket: nextTicket(), from: front.place(), raced: false };
  for (const other of inFlight) if (writes || other.writes) flight.raced = other.raced = true;
  inFlight.add(flight);
  const reply = await wire.sendAgainIfLost(url, request);
  inFlight.delete(flight);
  manner.sent?.();
  if (writes) noteAnswer({ asked, key, values: valuesOf(request.body) }, reply?.result);
  if (!reply) {
    if (writes) front.lost(flight, Boolean(request.signal?.aborted));
    return null;
  }
  if (isInProgress(reply)) {
    const effect = await joinEffect(reply, name);
    if (caller) caller.summary = effect;
    return reply;
  }
  if (caller && !reply.confirmation && !reply.stillOpen) caller.heard = reply.result;
  const visible = await wire.whileConnected(front.display(reply, flight));
  reply.result.uiUpdated = (await present(reply, name)) || visible;
  return reply;
}

/** @typedef {{asked: string, key: string, values: string[]}} Write */
/** @returns {Write[]} */
const unanswered = () => recall("unanswered") ?? [];

/** @param {Sending["body"]} body */
const valuesOf = (body) =>
  typeof body === "string" ? Object.values(JSON.parse(body).input).map(String) : [...(body?.values() ?? [])];

/** @param {Write} write @param {Result} [result] */
function noteAnswer(write, result) {
  // After a later change to the same thing, such as Undo, asking again is a new request.
  const overtaken = (/** @type {Write} */ { values }) =>
    result?.ok && values.length && values.every((value) => write.values.includes(value));
  const others = unanswered().filter((lost) => lost.asked !== write.asked && !overtaken(lost));
  remember("unanswered", !result || result.retryable ? [...others, write] : others);
}
