// The runtime's entry point: it wires the page's forms and history to the other modules.
import { noteArrival, restoreEntry } from "./address.js";
import { callTool } from "./call.js";
import { isOurs, submitForm } from "./forms.js";
import { useFront } from "./front.js";
import { onTraverse } from "./handoff.js";
import { announceArrival } from "./notices.js";
import { pages } from "./pages.js";
import { allConfirmed } from "./progress.js";
import { refresh } from "./regions.js";
import { activeTools, readManifest, start, take } from "./registry.js";
import { resume } from "./resuming.js";
import { guardTaps } from "./taps.js";
import { restoreTimeline } from "./timeline.js";

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const tool = form.getAttribute("toolname");
  if (event.defaultPrevented) return;
  if (event.agentInvoked && activeTools().some(({ name }) => name === tool)) {
    event.preventDefault();
    const result = callTool(tool ?? "", formInput(form));
    event.respondWith?.(result);
    // A field that the next call omits keeps its value, and a reset during the call cancels it.
    result.then(() => setTimeout(() => form.reset()));
  } else if (isOurs(form)) {
    event.preventDefault();
    submitForm(form, event.submitter);
  }
}

/** @param {HTMLFormElement} form */
function formInput(form) {
  /** @type {Record<string, unknown>} */
  const input = {};
  for (const [name, value] of new FormData(form)) {
    const { type } = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    if (value !== "" && type !== "hidden") input[name] = type === "number" ? Number(value) : value;
  }
  return input;
}

// A second copy of this script, from another address, must leave the first in charge.
if (!window.handrail) {
  window.handrail = {
    /** Take a new catalog: the one given, or else the one now in the document. */
    update(manifest) {
      noteArrival();
      restoreTimeline((manifest ?? readManifest(document)).scope);
      return take(manifest);
    },
    tools: activeTools,
    call: callTool,
  };
  useFront(pages);
  document.addEventListener("submit", onSubmit);
  addEventListener("popstate", onTraverse);
  addEventListener("pageshow", (event) => event.persisted && refresh());
  guardTaps();
  start(callTool);
  window.handrail.update();
  restoreEntry();
  announceArrival();
  allConfirmed().forEach(resume);
}
