// Keeps what the person does in the summary from an app's own listeners. A dialog that is open
// behind it would take a press for one outside itself, and close; take Escape; or stop the scrolling.
// Pages have no shield, since their own summary template may have listeners.

const SHIELDED = [
  "pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick", "auxclick", "contextmenu",
  "touchstart", "touchmove", "touchend", "wheel", "keydown", "keypress", "keyup",
  "focus", "blur", "focusin", "focusout", "submit",
];

/** On the window and on the way down, since some libraries listen to the document on the way down. */
export function shieldSummaries() {
  for (const type of SHIELDED) addEventListener(type, shield, true);
}

/** @param {Event} event */
function shield(event) {
  const dialog = /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[data-handrail]"));
  if (!dialog) return;
  const { type, target, relatedTarget } = /** @type {FocusEvent} */ (event);
  // A notice's Undo is sent from the document, like any other form of ours.
  if (type === "submit" && /** @type {HTMLElement} */ (target).dataset.handrailAction) return;
  const path = event.composedPath();
  const inside = path.slice(0, path.indexOf(dialog) + 1);
  const lostTheFocus = dialog.open && target === document.body;
  const takesTheFocus = type === "focusout" && dialog.contains(/** @type {Node} */ (relatedTarget));
  if (!inside.length && !lostTheFocus && !takesTheFocus) return;
  // The window's other listeners stay: with one, automation cancels a click that has missed its target.
  event.stopPropagation();
  // The event no longer reaches the summary either, so its handlers are called from here.
  for (const node of inside) /** @type {any} */ (node)[`on${type}`]?.(event);
}
