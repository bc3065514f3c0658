// What is in a page's controls: kept when the page changes, or put there for the agent.
import { clearErrors } from "./notices.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

// Secrets are never kept, since what is kept may go to the tab's storage.
const UNKEPT = "[type=hidden], [type=password], [type=file], [autocomplete*=password], " +
  "[autocomplete*=cc-], [autocomplete*=one-time-code], dialog[data-handrail] *";

function controls() {
  const all = /** @type {Control[]} */ ([...document.querySelectorAll("input, textarea, select")]);
  return all.filter((control) => (control.name || control.id) && !control.matches(UNKEPT));
}

/** @param {Control} control */
const isBox = (control) => control.type === "checkbox" || control.type === "radio";

/** Boxes share a name, and differ by their value. @param {Control} control */
const nameOf = (control) => `${control.name || control.id} ${isBox(control) ? control.value : ""}`;

/** The rows of a list post to one address, and differ by their hidden fields. @param {Control} control */
function formOf({ form }) {
  const hidden = form?.querySelectorAll("[type=hidden]:not([data-volatile], [name*=csrf])") ?? [];
  return [form?.getAttribute("action"), ...[...hidden].map((field) => field.getAttribute("value"))].join(" ");
}

/** @param {Control} control @returns {Typed["value"]} */
function valueOf(control) {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value);
  return isBox(control) ? /** @type {HTMLInputElement} */ (control).checked : control.value;
}

/** @param {Control} control */
function isChanged(control) {
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options];
    const startsAtFirst = !control.multiple && !options.some((option) => option.defaultSelected);
    if (startsAtFirst) return control.selectedIndex > 0;
    return options.some((option) => option.selected !== option.defaultSelected);
  }
  const box = /** @type {HTMLInputElement} */ (control);
  return isBox(control) ? box.checked !== box.defaultChecked : control.value !== control.defaultValue;
}

/** @returns {Typed[]} */
export function whatIsTyped() {
  const changed = controls().filter(isChanged);
  return changed.map((control) => ({ form: formOf(control), name: nameOf(control), value: valueOf(control) }));
}

/** Where a form is gone, the page's only control of the same name succeeds it. @param {Typed[]} typed */
export function retype(typed) {
  for (const { form, name, value } of typed) {
    const named = controls().filter((control) => nameOf(control) === name);
    const successor = named.length === 1 && !isChanged(named[0]) ? named[0] : null;
    const control = named.find((each) => formOf(each) === form) ?? successor;
    if (control) setValue(control, value);
  }
}

/** @param {Control} control @param {Typed["value"]} value */
function setValue(control, value) {
  // What is put there must be seen.
  control.closest("details")?.toggleAttribute("open", true);
  if (control instanceof HTMLSelectElement) {
    for (const option of control.options) option.selected = [value].flat().includes(option.value);
  } else if (isBox(control)) {
    /** @type {HTMLInputElement} */ (control).checked = value === true;
  } else {
    control.value = String(value);
  }
}

/** A list of `{id, value}` has a control for each item. @param {[string, any]} field @returns {[string, any][]} */
function byControl([name, value]) {
  const isKeyed = Array.isArray(value) && value.some((item) => item?.id);
  return isKeyed ? value.map((item) => [`${name}.${item?.id}`, item?.value]) : [[name, value]];
}

/**
 * Show the agent's input in the person's own form. Says whether any of it can be seen there.
 * @param {string} action @param {any} input
 */
export function fillForm(action, input) {
  const form = document.querySelector(`form[data-handrail-action="${action}"]`);
  if (!(form instanceof HTMLFormElement)) return false;
  clearErrors(form);
  let filled = false;
  const values = new Map(Object.entries(input ?? {}).flatMap(byControl));
  for (const control of /** @type {Control[]} */ ([...form.elements])) {
    const name = values.has(control.name) ? control.name : control.id;
    if (!values.has(name) || control.type === "hidden") continue;
    const value = values.get(name) ?? "";
    const chosen = [value].flat().map(String);
    const isFlag = control.type === "checkbox" && typeof value === "boolean";
    if (isBox(control)) setValue(control, isFlag ? value : chosen.includes(control.value));
    else setValue(control, control instanceof HTMLSelectElement ? chosen : value);
    filled = true;
  }
  if (filled) form.scrollIntoView({ block: "nearest" });
  return filled;
}
