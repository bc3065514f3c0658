// Keeps the browser's tools equal to the page's active catalog.

const LOOK_FOR_WEBMCP = 250; // milliseconds

/** @type {Manifest} */
let manifest = { csrf: "", scope: "", tools: [] };
/** @type {Map<string, {definition: string, controller: AbortController}>} */
const registered = new Map();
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

  // Whole definitions are compared: a tool whose schema changed is another tool.
  const wanted = new Map();
  for (const { name, description, inputSchema, annotations, declarative } of next.tools) {
    if (declarative && "agentInvoked" in SubmitEvent.prototype) continue;
    wanted.set(name, JSON.stringify({ name, description, inputSchema, annotations }));
  }
  for (const [name, { definition, controller }] of registered) {
    if (wanted.get(name) === definition) continue;
    registered.delete(name);
    controller.abort();
  }
  const added = [...wanted].filter(([name]) => !registered.has(name));
  await Promise.all(added.map(([name, definition]) => register(context, name, definition)));
}

/** @param {ModelContext} context @param {string} name @param {string} definition */
async function register(context, name, definition) {
  const controller = new AbortController();
  registered.set(name, { definition, controller });
  const tool = {
    ...JSON.parse(definition),
    /** @param {unknown} input @param {{signal?: AbortSignal}} [options] */
    execute: (input, options) => execute(name, input, options?.signal),
  };
  try {
    await context.registerTool(tool, { signal: controller.signal });
  } catch (error) {
    if (!controller.signal.aborted) console.warn(name, error);
  }
}
