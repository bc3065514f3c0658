// A tool's call and a person's form, which take the same way to the server and back.
import { currentPage } from "./address.js";
import { inTurn, outcomeIsKnown, present, shownId, unansweredId, waitForDecision } from "./confirm.js";
import { display } from "./display.js";
import { recall, remember } from "./memory.js";
import { announce, clearErrors, land, markField, offlineNotice } from "./notices.js";
import { nextTicket, refresh } from "./regions.js";
import { activeTools } from "./registry.js";
import { fillForm } from "./typed.js";
import * as wire from "./wire.js";

/** @type {Set<Flight>} */
const inFlight = new Set();

/** @type {Execute} */
export async function callTool(name, input, signal) {
  const tool = activeTools().find((offered) => offered.name === name);
  if (!tool) {
    return wire.failure("NOT_FOUND", "ACTION_NOT_FOUND", "This page does not offer that tool.",
      "Use only the tools that the page offers.");
  }
  try {
    const body = JSON.stringify({ input: input ?? {} });
    const awaited = `awaited ${name} ${body}`;
    // Read now: a decision that is under way answers this call too, though it is next in turn.
    const unheard = recall(awaited) ?? unansweredId();
    if (tool.prepares && !(await outcomeIsKnown(signal))) {
      return signal?.aborted ? wire.cancelled() : wire.stillConfirming();
    }
    const run = () => runTool(tool, body, awaited, recall(awaited) ?? unheard, signal);
    const result = await (tool.prepares ? inTurn(run) : run());
    if (result.code !== "CONFIRMATION_REQUIRED" && result.reason !== "SUMMARY_CHANGED") return result;
    fillForm(name, input);
    return tool.waits ? await waitForDecision(awaited, result, signal) : result;
  } catch (error) {
    console.error(error);
    return wire.failure("INTERNAL_ERROR", "INTERNAL_ERROR", "The page failed during the call.",
      "Ask the person to check the page.");
  }
}

/**
 * @param {Tool} tool @param {string} body @param {string} awaited where this tab notes `unheard`,
 * the confirmation whose outcome the caller has not been told
 * @param {AbortSignal} [signal] @returns {Promise<Result>}
 */
async function runTool(tool, body, awaited, unheard = "", signal) {
  const writes = !tool.annotations.readOnlyHint;
  const headers = { "Content-Type": "application/json", "Handrail-Awaited": unheard };
  if (signal?.aborted) return wire.cancelled();
  const reply = await exchange(tool.url, { body, headers, signal }, { writes, byTool: true, hasTurn: tool.prepares });
  if (!reply && signal?.aborted) return wire.cancelled();
  if (!reply) return writes && !tool.prepares ? wire.outcomeUnknown() : wire.unreachable();
  if (reply.closes || reply.result.ok) remember(awaited, undefined);
  if (reply.result.ok || reply.closes || reply.result.code === "UNAUTHORIZED") announce(reply.notice);
  if (reply.form && fillForm(reply.form, JSON.parse(body).input)) reply.result.uiUpdated = true;
  return reply.result;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
export async function submitForm(form, submitter) {
  if (form.hasAttribute("aria-busy")) return;
  clearErrors(form);
  form.setAttribute("aria-busy", "true");
  const request = { body: wire.formBody(form, submitter) };
  const url = form.getAttribute("action") ?? "";
  const sent = () => form.removeAttribute("aria-busy");
  const hasTurn = "prepares" in form.dataset;
  const run = () => exchange(url, request, { writes: true, byTool: false, hasTurn, sent });
  const reply = await (hasTurn ? inTurn(run) : run());
  if (!reply) announce(offlineNotice());
  else if (reply.result.ok && reply.landing) land(reply);
  else if (!markField(form, reply)) announce(reply.notice);
}

/** @param {string} url @param {Sending} request @param {Manner} manner */
async function exchange(url, request, manner) {
  const { writes } = manner;
  // A write that got no answer keeps its key, so that asking again cannot do it again.
  const asked = `${url} ${request.body}`.replace(/&?_key=[^&]*/, "");
  const key = unanswered().find((lost) => lost.asked === asked)?.key ?? wire.newKey();
  if (writes) {
    request.headers = { ...request.headers, "Idempotency-Key": key, "Handrail-Shown": shownId() };
  }
  const flight = { ...manner, ticket: nextTicket(), from: currentPage(), raced: false };
  for (const other of inFlight) if (writes || other.writes) flight.raced = other.raced = true;
  inFlight.add(flight);
  const reply = await wire.sendAgainIfLost(url, request);
  inFlight.delete(flight);
  manner.sent?.();
  if (writes) noteAnswer({ asked, key, values: valuesOf(request.body) }, reply?.result);
  if (!reply) {
    if (writes && request.signal?.aborted) refresh();
    return null;
  }
  const visible = await display(reply, flight);
  reply.result.uiUpdated = present(reply) || visible;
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
