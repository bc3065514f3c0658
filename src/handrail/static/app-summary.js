// A summary and a notice as plain data, for an app that draws them itself.
import { tell } from "./app-callbacks.js";
import { submitForm } from "./forms.js";
import { csrfToken } from "./registry.js";
import * as wire from "./wire.js";

// In milliseconds: a summary that has changed must not take the second half of a double click.
const HOLD = 600;

/**
 * @param {string} url @param {Confirmation} confirmation @param {Result} result
 * @param {(decision: Decision) => void} decide @param {NonNullable<App.Options["onSummary"]>} onSummary
 * @returns {Dialog}
 */
export function drawnByApp(url, { id, summary: wording }, result, decide, onSummary) {
  const { title, lines, note, consents, intent } = wording;
  const changed = result.reason === "SUMMARY_CHANGED";
  const closing = new EventTarget();
  let isThere = true;
  let isHeld = changed;
  /** @type {string[]} */
  let ticked = [];
  /** @type {App.Summary} */
  let summary = {
    id, title, lines, note, consents, changed,
    confirmLabel: wording.confirm,
    declineLabel: wording.decline,
    state: isHeld ? "busy" : "open",
    confirm(given) {
      if (isHeld) return;
      // As a click's handler, it is given the event.
      ticked = Array.isArray(given) ? given : [];
      decide("confirm");
    },
    decline() {
      closing.dispatchEvent(new Event("close"));
      decide("decline");
    },
  };
  let drawn = tell(onSummary, summary);

  /** @param {Partial<App.Summary>} parts */
  function redraw(parts) {
    summary = { ...summary, ...parts };
    if (isThere) drawn = tell(onSummary, summary);
  }

  if (isHeld) {
    wire.pause(HOLD).then(() => {
      isHeld = false;
      redraw({ state: "open" });
    });
  }
  return {
    url,
    fields: () => new URLSearchParams([["csrf", csrfToken()], ["intent", intent], ...ticked.map((box) => ["consent", box])]),
    closing,
    isThere: () => isThere,
    isDrawn: () => drawn,
    say: (html) => redraw({ notice: readNotice(html) }),
    update: ({ busy, running }) => redraw({ state: running ? "running" : busy || isHeld ? "busy" : "open" }),
    keepOpen() {},
    remove() {
      isThere = false;
      closing.dispatchEvent(new Event("close"));
      tell(onSummary, null);
    },
  };
}

/** @param {string} html @returns {App.Notice} */
export function readNotice(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const notice = /** @type {HTMLElement} */ (template.content.firstElementChild);
  const text = notice.querySelector("p")?.textContent ?? "";
  const tone = /** @type {App.Notice["tone"]} */ (notice.dataset.tone);
  const form = notice.querySelector("form");
  if (!form) return { text, tone };
  // The app's toast may outlast the person's sign-in.
  const token = csrfToken();
  const run = () => void (token === csrfToken() && submitForm(form, null));
  return { text, tone, undo: { label: form.textContent ?? "", run } };
}
