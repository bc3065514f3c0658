// The agent console: try the page's tools by hand, or play a scripted journey a step at a time.
// It only calls tools and opens pages. It never touches the confirmation's buttons.
import "./handrail.js";

/** @typedef {{say: string, open?: string, tool?: string, input?: object, keep?: Record<string, string>}} Step */
/** @typedef {{journey: {title: string, steps: Step[]}, at: number, kept: Record<string, unknown>}} Progress */

const PROGRESS = "handrail:journey";
const panel = /** @type {HTMLDetailsElement} */ (document.querySelector("[data-handrail-console]"));
/** @type {{words: Record<string, string>, journeys: Progress["journey"][]}} */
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

function drawJourneys() {
  const current = progress;
  if (!current) {
    const start = (/** @type {Progress["journey"]} */ journey) => setProgress({ journey, at: 0, kept: {} });
    return play.replaceChildren(...journeys.map((each) => button(each.title, () => start(each))));
  }
  const { title, steps } = current.journey;
  const items = steps.map(({ say }, at) => make("li", { ariaCurrent: at === current.at ? "step" : null }, say));
  const { tool, open } = steps[current.at] ?? {};
  play.replaceChildren(make("b", {}, title), make("ol", {}, ...items));
  if (tool || open) play.append(button(words.next, () => playStep(current)));
  play.append(button(words.stop, () => setProgress(null)));
}

/** @param {Progress} current */
async function playStep(current) {
  const { open, tool = "", input = {}, keep = {} } = current.journey.steps[current.at];
  const next = { ...current, at: current.at + 1 };
  if (open) {
    setProgress(next);
    return location.assign(open);
  }
  // "$name" stands for a value that an earlier step kept from its result.
  const filled = JSON.parse(JSON.stringify(input), (_, value) => current.kept[value] ?? value);
  const result = await callTool(tool, filled);
  for (const [name, path] of Object.entries(keep)) {
    next.kept[name] = path.split(".").reduce((value, key) => value?.[key], result.data);
  }
  if (progress === current && (result.ok || result.code === "CONFIRMATION_REQUIRED")) setProgress(next);
}

function draw() {
  if (catalog.isConnected) return;
  panel.append(make("p", {}, `${words.about} ${native ? words.native : words.direct}`));
  if (journeys.length) panel.append(make("h2", {}, words.journeys), play);
  panel.append(output, make("h2", {}, words.catalog), catalog);
  drawJourneys();
  drawCatalog();
  document.addEventListener("handrail:catalog", drawCatalog);
}

panel.append(make("summary", {}, words.title));
panel.addEventListener("toggle", draw);
panel.open = Boolean(progress);
panel.hidden = false;
