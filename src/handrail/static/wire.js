// Talks to the server. Nothing here throws: a failure is a result like any other.
import { csrfToken } from "./registry.js";

const PAUSES = [200, 800];
export const TIME_LIMIT = 8000;

/** @param {string} code @param {string} reason @param {string} message @param {string} nextAction */
export function failure(code, reason, message, nextAction) {
  const retryable = code === "TEMPORARY_FAILURE";
  return { ok: false, code, reason, message, nextAction, retryable, uiUpdated: false };
}

export const cancelled = () =>
  failure("ABORTED", "CALL_CANCELLED", "The call was cancelled.",
    "Ask the person to check the page: a change may have been made.");

export const unreachable = () =>
  failure("TEMPORARY_FAILURE", "NETWORK", "The site could not be reached.",
    "Make the same call again, at most twice, then tell the person.");

export const outcomeUnknown = () =>
  failure("TEMPORARY_FAILURE", "OUTCOME_UNKNOWN",
    "The site could not be reached. The change may have been made.",
    "Make the same call again, at most twice: it will not happen twice.");

export const stillConfirming = () =>
  failure("TEMPORARY_FAILURE", "OUTCOME_UNKNOWN",
    "The person confirmed the summary, and the site has not answered yet. The change may have been made.",
    "Make the same call again to learn the outcome; if that stays unknown, ask the person to check the page.");

export const declined = () => ({
  ...failure("ABORTED", "DECLINED_BY_USER", "The person declined the summary.",
    "The person said no: stop, and do not prepare it again unless they ask."),
  data: { status: "cancelled" },
});

export const notOffered = () =>
  failure("NOT_FOUND", "ACTION_NOT_FOUND", "This page does not offer that tool.",
    "Use only the tools that the page offers.");

export const signedOut = () =>
  failure("UNAUTHORIZED", "SESSION_EXPIRED",
    "The person signed out. A change that was under way may have been made.",
    "Ask the person to sign in again and check the page.");

/** @type {Line} */
let line = { headers: () => ({}) };

/** Whatever is waiting on the earlier line stops there for good. @param {Line} next */
export function useLine(next) {
  line = next;
}

/**
 * Never settles if the person signs out meanwhile, so nothing of theirs is shown or sent again.
 * @template T @param {Promise<T>} promise @returns {Promise<T>}
 */
export function whileConnected(promise) {
  const mine = line;
  return promise.then((value) => (line === mine ? value : new Promise(() => {})));
}

/** @param {number} milliseconds @returns {Promise<void>} */
export const pause = (milliseconds) => whileConnected(new Promise((done) => setTimeout(done, milliseconds)));

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * One attempt. Null means that no reply of ours came back.
 * @param {string} url @param {Sending} [request] @returns {Promise<Reply | null>}
 */
export async function send(url, request) {
  const reply = await fetchJson(url, request);
  if (!reply?.result?.code) return null;
  return reply;
}

/** Null if no JSON came back in time. @param {string} url @param {Sending} [request] @returns {Promise<any>} */
export function fetchJson(url, { body, headers, signal, limit = TIME_LIMIT } = {}) {
  // Not AbortSignal.any, which Safari lacks before 17.4.
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, limit);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  async function ask() {
    line.lastHeaders = await whileConnected(Promise.resolve(line.headers()));
    return (await fetchWithHeaders(url, { body, signal: controller.signal }, headers)).json();
  }
  // The app's own function for headers may never return.
  const gaveUp = new Promise((done) => controller.signal.addEventListener("abort", () => done(null)));
  return whileConnected(Promise.race([ask().catch(() => null), gaveUp]).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }));
}

/** With the headers last used, since the app may have dropped its token already. @param {string} url @param {URLSearchParams} body */
export const sendInParting = (url, body) => fetchWithHeaders(url, { body, keepalive: true }).catch(() => {});

/** @param {string} url @param {RequestInit} init @param {Record<string, string>} [own] */
function fetchWithHeaders(url, init, own) {
  const headers = new Headers(line.lastHeaders);
  const ours = { Accept: "application/json", "X-CSRF-Token": csrfToken(), ...own };
  // An app's usual headers may name JSON, which a form's body is not.
  headers.delete("Content-Type");
  for (const [name, value] of Object.entries(ours)) headers.set(name, value);
  const method = init.body === undefined ? "GET" : "POST";
  return fetch(line.base ? new URL(url, line.base).href : url, { ...init, method, headers });
}

/**
 * For a request that is safe to repeat: a read, a preparation, or a write with its key.
 * @param {string} url @param {Sending} [request]
 */
export async function sendAgainIfLost(url, request = {}) {
  let reply = await send(url, request);
  for (const milliseconds of PAUSES) {
    if (reply || request.signal?.aborted) break;
    await pause(milliseconds);
    reply = await send(url, request);
  }
  return reply;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] */
export function formBody(form, submitter) {
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  // FormData ignores a submitter in Safari before 16.4.
  const { name, value } = /** @type {HTMLButtonElement} */ (submitter ?? {});
  if (name) body.append(name, value);
  return body;
}
