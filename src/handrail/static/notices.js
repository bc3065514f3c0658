// Tells the person what happened: in a live region, in the dialog, or beside a control.

/** @param {string} english @param {string} chinese */
export const inLanguage = (english, chinese) => (document.documentElement.lang.startsWith("zh") ? chinese : english);

/** @param {string} english @param {string} chinese */
const localNotice = (english, chinese, tone = "refused") =>
  `<div class="handrail-notice" data-tone="${tone}"><p>${inLanguage(english, chinese)}</p></div>`;

export const offlineNotice = () =>
  localNotice("No answer came from the site, so this may or may not be done. It is safe to try again.",
    "網站沒有回應，無法確定是否已完成。可以放心再試一次，不會重複送出。");

export const confirmingNotice = () =>
  localNotice("You have confirmed. Waiting for the site to answer…", "你已確認，正在等候網站回應…", "waiting");

/** @param {Element} parent */
function addArea(parent) {
  const area = parent.appendChild(document.createElement("div"));
  area.className = "handrail-notices";
  area.setAttribute("role", "status");
  return area;
}

/** With the question, which stays in view. @param {Element} dialog */
const areaIn = (dialog) =>
  dialog.querySelector(".handrail-notices") ?? addArea(dialog.querySelector(".handrail-question") ?? dialog);

function pageArea() {
  const area = document.querySelector("[data-handrail-notices]") ?? addArea(document.body);
  area.toggleAttribute("data-handrail-notices", true);
  area.toggleAttribute("data-live", true);
  return area;
}

/** @param {string | undefined} html @param {Element} [dialog] */
export function announce(html, dialog) {
  if (!html) return;
  const area = dialog ? areaIn(dialog) : pageArea();
  area.innerHTML = html;
  if (dialog) area.scrollIntoView({ block: "nearest" });
  const notice = /** @type {HTMLElement} */ (area.firstElementChild);
  notice.onclick = ({ target }) => /** @type {Element} */ (target).closest("form") || notice.remove();
  if (notice.dataset.tone === "done") {
    setTimeout(() => notice.matches(":hover, :focus-within") || notice.remove(), 10000);
  }
}

/** Under a new summary, an earlier outcome would seem to be its own. What is still under way stays. */
export function clearOutcomes() {
  document.querySelectorAll("[data-handrail-notices] > :not([data-tone=waiting])").forEach((notice) => notice.remove());
}

/** @param {HTMLFormElement} form */
export function clearErrors(form) {
  form.querySelectorAll(".handrail-error").forEach((error) => error.remove());
  form.querySelectorAll("[aria-invalid]").forEach((control) => {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  });
}

/**
 * Put each field's error by its control. Says whether the person can see any of them.
 * @param {HTMLFormElement} form @param {Reply} reply
 */
export function markFields(form, { result, notice, errors }) {
  const first = result.data?.field;
  if (!first) return false;
  const words = document.createElement("template");
  words.innerHTML = notice ?? "";
  const all = { [first]: words.content.textContent, ...errors };
  const marks = Object.entries(all).map(([field, text]) => ({ field, text, control: lastSeen(form, field) }));
  if (!marks.some(({ control }) => control)) return false;
  for (const { field, text, control } of marks) {
    const error = document.createElement("span");
    Object.assign(error, { className: "handrail-error", id: `handrail-error-${field}`, textContent: text });
    error.setAttribute("role", "alert");
    if (control) control.after(error);
    else form.prepend(error);
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-errormessage", error.id);
  }
  /** @type {HTMLElement} */ (form.querySelector("[aria-invalid]") ?? form).focus();
  return true;
}

/** Radio buttons and boxes share a name. @param {HTMLFormElement} form @param {string} name */
function lastSeen(form, name) {
  const named = form.elements.namedItem(name);
  const controls = /** @type {HTMLElement[]} */ (named instanceof RadioNodeList ? [...named] : [named]);
  return controls.filter((control) => control?.offsetParent).pop();
}

/** Go to the page that follows a form, and say there what happened. @param {Reply} reply */
export function land({ landing, notice }) {
  try {
    sessionStorage.setItem("handrail:notice", notice ?? "");
  } catch {}
  location.assign(landing ?? "");
}

export function announceArrival() {
  try {
    announce(sessionStorage.getItem("handrail:notice") ?? "");
    sessionStorage.removeItem("handrail:notice");
  } catch {}
}
