// What this tab remembers across a reload. Storage may be off, so the page keeps a copy.

/** @type {Record<string, any>} */
let memory = {};
let key = "";

/** @param {string} scope one for each session */
export function useScope(scope) {
  if (key === `handrail:${scope}`) return;
  key = `handrail:${scope}`;
  try {
    memory = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  } catch {
    memory = {};
  }
}

/** The person has signed out. */
export function forgetScope() {
  try {
    sessionStorage.removeItem(key);
  } catch {}
  memory = {};
  key = "";
}

/** @param {string} name */
export const recall = (name) => memory[name];

/** @param {string} name @param {unknown} value undefined forgets it */
export function remember(name, value) {
  if (!key || memory[name] === value) return;
  memory[name] = value;
  try {
    sessionStorage.setItem(key, JSON.stringify(memory));
  } catch {}
}
