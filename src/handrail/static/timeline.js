// Merges this tab's reads, which the server does not keep, into the audit trail's list.
import { recall, remember, useScope } from "./memory.js";

const list = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-handrail-activity]"));
/** @type {Intl.DateTimeFormat | undefined} */
let clock;

/** @param {string} scope */
export function restoreTimeline(scope) {
  useScope(scope);
  for (const read of list()?.querySelectorAll("[data-tab]:not([data-seen])") ?? []) {
    keep(read.outerHTML);
  }
  mergeReads();
}

export function mergeReads() {
  list()?.querySelectorAll("[data-tab]").forEach((read) => read.remove());
  insert((recall("reads") ?? []).join(""));
}

/** @param {string} html */
export function addEntry(html) {
  if (/^<li[^>]* data-tab/.test(html)) keep(html);
  insert(html);
}

/** @param {string} html */
function keep(html) {
  remember("reads", [html, ...(recall("reads") ?? [])].slice(0, 12));
}

/** @param {string} html */
function insert(html) {
  const timeline = list();
  if (!timeline) return;
  timeline.insertAdjacentHTML("afterbegin", html);
  const entries = /** @type {HTMLElement[]} */ ([...timeline.children]);
  const byTime = new Map(entries.map((entry) => [Number(entry.dataset.at), entry]));
  const latest = [...byTime].sort(([a], [b]) => b - a).slice(0, Number(timeline.dataset.handrailActivity));
  const kept = latest.map(([, entry]) => entry);
  entries.forEach((entry) => kept.includes(entry) || entry.remove());
  kept.forEach((entry, place) => {
    if (timeline.children[place] !== entry) timeline.children[place].before(entry);
    if (!entry.hasAttribute("data-seen")) localise(entry);
  });
}

/** @param {HTMLElement} entry */
function localise(entry) {
  clock ??= new Intl.DateTimeFormat(document.documentElement.lang || undefined, {
    month: "short", day: "numeric", hour: "numeric", minute: "2-digit",
  });
  const time = entry.querySelector("time");
  if (time) time.textContent = clock.format(new Date(time.dateTime));
  entry.toggleAttribute("data-seen", true);
}
