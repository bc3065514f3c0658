// A call that waits for the person's decision, and then for its effect.
import { expire, onScreen, unansweredId, withdraw } from "./confirm.js";
import { remember } from "./memory.js";
import * as wire from "./wire.js";

/**
 * Hold a call back while a confirmation has no answer. False if it still has none after the wait.
 * @param {AbortSignal} [signal]
 */
export async function outcomeIsKnown(signal) {
  const since = Date.now();
  while (unansweredId()) {
    if (signal?.aborted || Date.now() - since > (onScreen()?.wait ?? 0) * 1000) return false;
    await wire.pause(50);
  }
  return true;
}

/**
 * Wait for the ending, but not for long: a call that never returns looks hung.
 * @param {Followed} current @param {string} awaited where this tab notes that the caller has not heard the outcome
 * @param {Result} pending @param {AbortSignal} [signal] @returns {Promise<Result>}
 */
export function waitForEnding(current, awaited, pending, signal) {
  const shown = onScreen() === current ? onScreen() : null;
  return new Promise((resolve) => {
    if (shown) wire.pause(shown.expiresAt - Date.now() + 50).then(() => current.waiting.has(finish) && expire(shown));
    wire.pause(current.wait * 1000).then(() =>
      leave(current.running?.result ?? (shown?.unanswered ? wire.stillConfirming() : pending)));
    /** @param {Result} result */
    function leave(result) {
      signal?.removeEventListener("abort", cancel);
      current.waiting.delete(finish);
      resolve(result);
    }
    /** @param {Result} result */
    function finish(result) {
      if (!result.retryable) remember(awaited, undefined);
      leave(result);
    }
    function cancel() {
      leave(wire.cancelled());
      // If the person has decided already, the next call must still hear of it.
      if (!shown || shown !== onScreen() || shown.waiting.size || shown.busy || shown.unanswered || shown.running) return;
      remember(awaited, undefined);
      withdraw(shown);
    }
    current.waiting.add(finish);
    if (signal?.aborted) cancel();
    else signal?.addEventListener("abort", cancel);
  });
}
