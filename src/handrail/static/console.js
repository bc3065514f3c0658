// The agent console: try the page's tools by hand, or play a scripted journey a step at a time.
// It only calls tools and opens pages. It never touches the confirmation's buttons.
import "./handrail.js";

/**
 * A step opens a page, calls a tool, or only says something.
 * @typedef {object} Step
 * @property {string} say
 * @property {string} [open]
 * @property {string} [tool]
 * @property {object} [input] "$name" stands for a value that an earlier step kept
 * @property {Record<string, string>} [keep] paths into the result's data, by "$name"
 * @property {string} [page] where to find the tool, if this page lacks it
 * @property {string} [otherwise] what to tell the person if the call does not work
 */
/** @typedef {{title: string, steps: Step[]}} Journey */
/** @typedef {{journey: Journey, at: number, kept: Record<string, unknown>, stuck?: boolean}} Progress */

const PROGRESS = "handrail:journey";
const panel = /** @type {HTMLDetailsElement} */ (document.querySelector("[data-handrail-console]"));
/** @type {{words: Record<string, string>, journeys: Journey[]}} */
const { words, journeys } = JSON.parse(document.getElementById("handrail-console")?.textContent ?? "");
const native = document.modelContext?.executeTool ? document.modelContext : null;

/** @type {Progress | null} */
let progress = JSON.parse(sessionStorage.getItem(PROGRESS) ?? "null");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} onclick */
const button = (label, onclick) => make("button", { type: "button", onclick }, label);

const play = make("div", { className: "handrail-console-journeys" });
const catalog = make("div");
const output = make("pre", { tabIndex: 0, role: "log", ariaLabel: words.result, hidden: true });

/** @param {string} name @param {unknown} input @returns {Promise<Result>} */
async function callTool(name, input) {
  const heading = `${name}(${JSON.stringify(input)})\n\n`;
  output.hidden = false;
  output.textContent = `${heading}…`;
  const tool = (await native?.getTools?.())?.find((offered) => offered.name === name);
  let result;
  try {
    result = await (tool ? native?.executeTool?.(tool, input) : window.handrail.call(name, input));
    if (typeof result === "string") result = JSON.parse(result);
  } catch (error) {
    result = { ok: false, browserError: String(error) };
  }
  output.textContent = heading + JSON.stringify(result, null, 1);
  return result;
}

function drawCatalog() {
  const tools = window.handrail.tools();
  const signature = JSON.stringify(tools.map(({ name, inputSchema }) => [name, inputSchema]));
  if (catalog.dataset.shows === signature) return;
  catalog.dataset.shows = signature;
  catalog.replaceChildren(...(tools.length ? tools.map(toolCard) : [make("p", {}, words.none)]));
}

/** @param {Tool} tool */
function toolCard({ name, description, inputSchema: { properties, required = [] } }) {
  const blanks = required.map((field) => [field, properties[field].type === "integer" ? 1 : ""]);
  const input = make("textarea", { rows: 2, spellcheck: false }, JSON.stringify(Object.fromEntries(blanks)));
  const run = () => {
    try {
      callTool(name, JSON.parse(input.value || "{}"));
    } catch {
      Object.assign(output, { hidden: false, textContent: words.notJson });
    }
  };
  const signature = make("code", {}, `${name}(${Object.keys(properties).join(", ")})`);
  const heading = make("summary", {}, signature);
  const about = make("p", { lang: "en" }, description);
  const label = make("label", {}, words.input, input);
  return make("details", {}, heading, about, label, button(words.call, run));
}

/** @param {Progress | null} next */
function setProgress(next) {
  progress = next;
  sessionStorage.setItem(PROGRESS, JSON.stringify(next));
  drawJourneys();
  play.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {Journey} journey */
const begin = (journey) => setProgress({ journey, at: 0, kept: {} });

function drawJourneys() {
  const choices = journeys.map((journey) => button(journey.title, () => begin(journey)));
  const current = progress;
  panel.toggleAttribute("data-playing", Boolean(current));
  if (!current) return play.replaceChildren(...choices);

  const { journey, at, stuck } = current;
  const step = journey.steps[at];
  const items = journey.steps.map(({ say }, index) => make("li", { ariaCurrent: index === at ? "step" : null }, say));
  const controls = make("div", { className: "handrail-console-controls" });
  play.replaceChildren(make("b", {}, journey.title), make("ol", {}, ...items), controls);
  const hasMore = Boolean(step?.tool || step?.open);
  if (hasMore) controls.append(button(detour(current) ? words.open : words.next, () => playStep(current)));
  if (stuck) {
    controls.before(make("p", { role: "alert" }, step.otherwise ?? words.stuck));
    controls.append(button(words.again, () => begin(journey)));
  }
  controls.append(button(words.stop, () => setProgress(null)));
  if (stuck || !hasMore) play.append(...choices);
}

/** The page to open first, if this one does not offer the step's tool. @param {Progress} current */
function detour({ journey, at, kept }) {
  const { tool, page } = journey.steps[at];
  if (!tool || window.handrail.tools().some(({ name }) => name === tool)) return undefined;
  const opened = journey.steps.slice(0, at).findLast(({ open }) => open)?.open;
  return (page ?? opened)?.replace(/\$\w+/g, (name) => encodeURIComponent(String(kept[name])));
}

/** @param {Progress} current */
async function playStep(current) {
  const { open, tool = "", input = {}, keep = {} } = current.journey.steps[current.at];
  const next = { journey: current.journey, at: current.at + 1, kept: { ...current.kept } };
  if (open) setProgress(next);
  const elsewhere = open ?? detour(current);
  if (elsewhere) return location.assign(elsewhere);

  const filled = JSON.parse(JSON.stringify(input), (_, value) => current.kept[value] ?? value);
  const result = await callTool(tool, filled);
  for (const [name, path] of Object.entries(keep)) {
    next.kept[name] = path.split(".").reduce((value, key) => value?.[key], result.data);
  }
  const answered = result.ok || result.code === "CONFIRMATION_REQUIRED";
  const worked = answered && Object.keys(keep).every((name) => next.kept[name] !== undefined);
  if (progress === current) setProgress(worked ? next : { ...current, stuck: true });
  document.querySelector("dialog[data-handrail]")?.addEventListener("close", endPersonsTurn);
}

/** A journey that ends with the person's turn is over once they have taken it. */
function endPersonsTurn() {
  const step = progress?.journey.steps[progress.at];
  if (step && !step.tool && !step.open) setProgress(null);
}

function draw() {
  if (catalog.isConnected) return;
  panel.append(make("p", {}, `${words.about} ${native ? words.native : words.direct}`));
  if (journeys.length) panel.append(make("h2", {}, words.journeys), play);
  panel.append(output, make("h2", {}, words.catalog), catalog);
  drawJourneys();
  drawCatalog();
  document.addEventListener("handrail:catalog", drawCatalog);
  document.addEventListener("handrail:page", drawJourneys);
}

/** A tool has moved the tab. The panel comes along, with the result that is on its way. */
function follow() {
  const place = document.querySelector("[data-handrail-console]");
  if (place !== panel) place?.replaceWith(panel);
}

/** On a small screen the panel lies over the page, which then needs that much more room. */
function noteHeight() {
  document.documentElement.style.setProperty("--handrail-console", `${panel.offsetHeight}px`);
}

panel.append(make("summary", {}, words.title));
panel.addEventListener("toggle", draw);
document.addEventListener("handrail:page", follow);
new ResizeObserver(noteHeight).observe(panel);
panel.open = Boolean(progress);
panel.hidden = false;
