// The runtime's own dialog, which holds the summary as the server rendered it.
import { announce, inLanguage } from "./notices.js";
import { formBody } from "./wire.js";

/** @param {string} html @param {(decision: Decision) => void} decide @returns {Dialog} */
export function openDialog(html, decide) {
  const element = document.createElement("dialog");
  element.className = "handrail-dialog";
  element.toggleAttribute("data-handrail");
  element.toggleAttribute("data-turbo-temporary");
  element.setAttribute("aria-labelledby", "handrail-summary-title");
  element.innerHTML = html;
  const decline = /** @type {HTMLButtonElement} */ (element.querySelector("[value=decline]"));
  const form = /** @type {HTMLFormElement} */ (decline.form);
  element.addEventListener("close", () => decide("decline"));
  // A handler and not a listener: the shield calls only those.
  form.onsubmit = (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const decision = event.submitter?.getAttribute("value");
    // The server will refuse, and the box that it misses may be out of sight.
    if (decision === "confirm") form.querySelector("[aria-required]:not(:checked)")?.parentElement?.scrollIntoView({ block: "nearest" });
    if (decision) decide(/** @type {Decision} */ (decision));
  };
  const origin = document.activeElement?.closest("[data-handrail-region]");
  document.body.append(element);
  element.showModal();
  decline.focus({ preventScroll: true });
  element.scrollTop = 0;

  function offerToClose() {
    const confirm = /** @type {HTMLElement} */ (form.querySelector("[value=confirm]"));
    confirm.style.display = "none";
    decline.textContent = inLanguage("Close", "關閉");
    decline.focus({ preventScroll: true });
  }

  return {
    url: form.getAttribute("action") ?? "",
    fields: () => formBody(form),
    closing: element,
    // A page that navigates without reloading takes the dialog away with the old body.
    isThere: () => element.isConnected,
    isDrawn: async () => true,
    say: (notice) => announce(notice, element),
    update({ busy, unanswered, running }) {
      if (busy) form.setAttribute("aria-busy", "true");
      else form.removeAttribute("aria-busy");
      element.toggleAttribute("data-unanswered", Boolean(unanswered || running));
      if (running) offerToClose();
    },
    keepOpen() {
      if (element.isConnected && !element.open) element.showModal();
    },
    remove() {
      element.close();
      element.remove();
      restoreCaret();
      // The control that opened it may have been replaced since.
      if (origin instanceof HTMLElement && document.activeElement === document.body) {
        origin.tabIndex = -1;
        origin.focus({ preventScroll: true });
      }
    },
  };
}

/** After a click in a dialog, Chromium gives a field its focus back but not its caret, so typing does nothing. */
function restoreCaret() {
  const field = /** @type {HTMLElement | null} */ (document.activeElement);
  if (!field?.matches("input, textarea")) return;
  getSelection()?.empty();
  field.focus({ preventScroll: true });
}
