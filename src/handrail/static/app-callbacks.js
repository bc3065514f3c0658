// Calls the app's own functions, none of which may break or hang a call.
import { TIME_LIMIT, whileConnected } from "./wire.js";

/**
 * Whether it answered `true` in time. It runs after the current step, since it may disconnect.
 * @template T @param {((value: T) => unknown) | undefined} callback @param {T} value @returns {Promise<boolean>}
 */
export function tell(callback, value) {
  const answer = Promise.resolve(value).then((given) => callback?.(given)).catch(console.error);
  const tooLate = new Promise((done) => setTimeout(done, TIME_LIMIT));
  return whileConnected(Promise.race([answer, tooLate]).then((said) => said === true));
}
