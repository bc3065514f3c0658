// Keeps the browser's tools equal to the page's active catalog.
import { definitionOf } from "./definition.js";

// In milliseconds. Chrome lets agents wait for ten seconds at most.
const LOOK_FOR_WEBMCP = 250;
const LONGEST_HOLD = 9000;

/** @type {Manifest} */
let manifest = { csrf: "", scope: "", tools: [] };
/** @type {Map<string, {definition: string, controller: AbortController}>} */
const registered = new Map();
/** @type {Set<() => void>} each ends one wait for the tools */
const holds = new Set();
/** @type {Execute} */
let execute;
/** @type {number | undefined} */
let looking;
let isHandedIn = false; // by the site's own script, so that a page's catalog is not the one in force

export const activeTools = () => manifest.tools;
export const csrfToken = () => manifest.csrf;

const findContext = () => [document.modelContext, navigator.modelContext].find((context) => context?.registerTool);

/** @param {Execute} callTool */
export function start(callTool) {
  execute = callTool;
  clearInterval(looking);
  if (findContext()) return;
  // An extension may bring WebMCP at any time. No event says so, and a setter of ours on the
  // document would make it think that the browser has WebMCP already.
  looking = setInterval(() => {
    if (!findContext()) return;
    clearInterval(looking);
    adopt(manifest);
  }, LOOK_FOR_WEBMCP);
}

export function stop() {
  clearInterval(looking);
  adopt({ csrf: "", scope: "", tools: [] });
}

/** @param {Document} page @returns {Manifest} */
export function readManifest(page) {
  const text = page.getElementById("handrail-manifest")?.textContent;
  return text ? JSON.parse(text) : { ...manifest, tools: [] };
}

/** The catalog that the site's script hands in, or else the document's. @param {Manifest} [given] */
export function take(given) {
  const inPage = readManifest(document);
  const differs = (/** @type {Manifest} */ other) => JSON.stringify(other) !== JSON.stringify(inPage);
  if (given && differs(given)) isHandedIn = true;
  else if (differs(manifest)) isHandedIn = false;
  return adopt(given ?? inPage);
}

export function takeFromPages() {
  isHandedIn = false;
}

/** @param {Document} page the one on screen, as the server has it now */
export const followPage = (page) => isHandedIn || adopt(readManifest(page));

/** @param {Manifest} next */
export async function adopt(next) {
  manifest = next;
  const element = document.getElementById("handrail-manifest");
  if (element) element.textContent = JSON.stringify(next).replaceAll("<", "\\u003c");
  document.dispatchEvent(new Event("handrail:catalog"));
  const context = findContext();
  if (!context) return;

  const wanted = new Map();
  for (const tool of next.tools) {
    if (tool.declarative && "agentInvoked" in SubmitEvent.prototype) continue;
    wanted.set(tool.name, definitionOf(tool));
  }
  const stale = [...registered].filter(([name, { definition }]) => wanted.get(name) !== definition);
  const added = [...wanted].filter(([name, definition]) => registered.get(name)?.definition !== definition);
  if (!stale.length && !added.length) return;
  await whileToolsChange(() => {
    for (const [name, { controller }] of stale) {
      registered.delete(name);
      controller.abort();
    }
    return Promise.all(added.map(([name, definition]) => register(context, name, definition)));
  });
}

/** @param {ModelContext} context @param {string} name @param {string} definition */
async function register(context, name, definition) {
  const controller = new AbortController();
  const { signal } = controller;
  registered.set(name, { definition, controller });
  const { title, outputSchema, ...tool } = JSON.parse(definition);
  /** @param {unknown} input @param {{signal?: AbortSignal}} [options] */
  tool.execute = (input, options) => execute(name, input, options?.signal);
  let refusal;
  // A host may refuse a member that it does not know, and has no way of saying which it knows.
  for (const newer of [{ title, outputSchema }, { title }, {}]) {
    try {
      return await context.registerTool({ ...tool, ...newer }, { signal });
    } catch (error) {
      if (signal.aborted) return;
      refusal = error;
    }
  }
  console.warn(name, refusal);
}

/**
 * Ask agents not to read the tools until `work` is over, however it ends.
 * @template T @param {() => Promise<T>} work
 */
export function whileToolsChange(work) {
  let release = () => {};
  /** @type {Promise<void>} */
  const over = new Promise((resolve) => (release = resolve));
  const timer = setTimeout(release, LONGEST_HOLD);
  holds.add(release);
  over.then(() => {
    clearTimeout(timer);
    holds.delete(release);
  });
  try {
    findContext()?.waitForToolsUntil?.(over);
  } catch {
    // The page may not have tools, which registering them reports.
  }
  const working = work();
  working.then(release, release);
  return working;
}

/** For work that is dropped, and so never ends. */
export const releaseTools = () => holds.forEach((release) => release());
