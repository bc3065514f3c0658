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

/** @param {number} milliseconds @returns {Promise<void>} */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * One attempt. Null means that no reply of ours came back.
 * @param {string} url @param {Sending} [request] @returns {Promise<Reply | null>}
 */
export async function send(url, { body, headers, signal, limit = TIME_LIMIT } = {}) {
  // Not AbortSignal.any, which Safari lacks before 17.4.
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, limit);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      body,
      headers: { Accept: "application/json", "X-CSRF-Token": csrfToken(), ...headers },
      signal: controller.signal,
    });
    const reply = await response.json();
    return reply.result?.code ? reply : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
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
