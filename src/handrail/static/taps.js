// A control that appears under the finger ignores that tap: it was meant for what was there before.
//
// Such a control is held for a moment, during which hit tests do not find it. So automation, which
// waits until it can hit its target, loses no click. The keyboard and all other controls are free.

const CONTROLS = "a[href], button, summary, label, input, select, [role=button], .handrail-notice";
const OURS = "[data-handrail-action], dialog[data-handrail], .handrail-notice";
// In milliseconds: the longest gap in a double tap, the time that it takes to notice a new
// control, and how long a finger is taken to stay where it last came down.
const DOUBLE_TAP = 500;
const NOTICING = 350;
const STAYING = 3000;
// In pixels: a second tap lands near the first, not on it.
const NEAR = [[0, 0], [-12, 0], [12, 0], [0, -12], [0, 12]];

/** @type {Set<Element>} */
const held = new Set();
/** @type {MutationObserver} */
let observer;
/** @type {{x: number, y: number, at: number, ours: boolean, known: Set<Element>, ignored: boolean} | undefined} */
let press;
/** @type {Element | null | undefined} */
let lastClicked;

export function guardTaps() {
  observer ??= new MutationObserver(holdNewcomers);
  // On the window, where the events in a summary end.
  addEventListener("pointerdown", onPress, true);
  addEventListener("click", onClick, true);
}

/** @param {Event} event */
const targetOf = (event) => (event.target instanceof Element ? event.target : null);

/** @param {number} x @param {number} y */
const controlsNear = (x, y) =>
  NEAR.flatMap(([right, down]) => document.elementFromPoint(x + right, y + down)?.closest(CONTROLS) ?? []);

/** @param {PointerEvent} event */
function onPress(event) {
  const { clientX: x, clientY: y } = event;
  const ours = Boolean(targetOf(event)?.closest(OURS));
  const known = new Set([...controlsNear(x, y), ...held]);
  press = { x, y, at: performance.now(), ours, known, ignored: isOnHeld(event) };
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["open", "hidden"] });
}

function holdNewcomers() {
  const elapsed = performance.now() - (press?.at ?? 0);
  if (!press || elapsed > STAYING) return observer.disconnect();
  for (const control of controlsNear(press.x, press.y)) {
    if (press.known.has(control) || !(press.ours || control.closest(OURS))) continue;
    press.known.add(control);
    held.add(control);
    // An animation ends by itself, and leaves the markup as the server wrote it.
    const hold = control.animate({ pointerEvents: ["none", "none"] }, Math.max(DOUBLE_TAP - elapsed, NOTICING));
    hold.onfinish = hold.oncancel = () => held.delete(control);
  }
}

/** @param {MouseEvent} event */
function isOnHeld(event) {
  const { clientX: x, clientY: y } = event;
  const layer = targetOf(event)?.closest("dialog");
  return [...held].some((control) => {
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const isInside = left <= x && x <= right && top <= y && y <= bottom;
    return isInside && control.closest("dialog") === layer && !control.contains(targetOf(event));
  });
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (!event.detail) return; // from the keyboard or a script
  const control = targetOf(event)?.closest("a[href], button, summary");
  // The system's count holds however slow the person has set their double click to be.
  const isSecondHalf = event.detail > 1 && control && control !== lastClicked;
  const concernsUs = control?.closest(OURS) || lastClicked?.closest(OURS);
  if (press?.ignored || isOnHeld(event) || (isSecondHalf && concernsUs)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastClicked = control;
  }
  if (press) press.ignored = false;
}
