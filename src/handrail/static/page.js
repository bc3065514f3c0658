// Fetches a page of this site, and puts it in the place of the one on screen.
import { TIME_LIMIT } from "./wire.js";

const RUNTIME_STYLES = 'link[href$="/handrail.css"]';

/** @type {WeakSet<Element>} what came into the head with a fetched page */
const brought = new WeakSet();

/** Null unless this site answered with a page. @param {string} url @returns {Promise<Fetched | null>} */
export async function fetchPage(url) {
  try {
    const signal = AbortSignal.timeout(TIME_LIMIT);
    const response = await fetch(url, { cache: "no-store", mode: "same-origin", signal });
    if (!response.ok || !response.headers.get("content-type")?.includes("html")) return null;
    return {
      page: new DOMParser().parseFromString(await response.text(), "text/html"),
      redirected: response.redirected,
      policy: response.headers.get("content-security-policy") ?? "",
    };
  } catch {
    return null;
  }
}

/** Scripts that the two pages share are not run again. @param {Fetched} fetched */
export function replacePage({ page, policy }) {
  // A parsed page has scripting off, so these would come alive.
  page.querySelectorAll("noscript").forEach((element) => element.remove());
  const styles = document.querySelector(RUNTIME_STYLES);
  if (styles && !page.querySelector(RUNTIME_STYLES)) page.head.append(styles.cloneNode());
  renewNonces(page, policy);

  const running = new Set([...document.scripts].map(identity));
  const added = [...page.scripts].filter((script) => !running.has(identity(script)));
  document.documentElement.lang = page.documentElement.lang;
  replaceHead(page.head);
  document.body.replaceWith(page.body);
  added.forEach(run);
}

/**
 * The first page's policy stays in force. Its nonce goes only to what the new page's own trusts.
 * @param {Document} page @param {string} policy
 */
function renewNonces(page, policy) {
  const inForce = /** @type {HTMLElement | null} */ (document.querySelector("[nonce]"))?.nonce ?? "";
  for (const element of page.querySelectorAll("[nonce]")) {
    const isTrusted = policy.includes(`'nonce-${element.getAttribute("nonce")}'`);
    element.setAttribute("nonce", isTrusted ? inForce : "");
  }
}

/** What stays is not loaded again, so nothing flashes. @param {HTMLHeadElement} head */
function replaceHead(head) {
  const wanted = new Map([...head.children].map((element) => [identity(element), element]));
  for (const element of [...document.head.children]) {
    const stays = wanted.delete(identity(element));
    // Scripts add style elements of their own, and would not add them again.
    const mayBeAScripts = element.matches("style") && !brought.has(element);
    if (!stays && !mayBeAScripts) element.remove();
  }
  wanted.forEach((element) => brought.add(element));
  document.head.append(...wanted.values());
}

/** Its markup, but for the nonce, which differs in every response. @param {Element} element */
const identity = (element) => element.outerHTML.replace(/ nonce="[^"]*"/, "");

/** A parsed script never runs, but a copy does. @param {HTMLScriptElement} script */
function run(script) {
  const copy = document.createElement("script");
  for (const { name, value } of script.attributes) copy.setAttribute(name, value);
  Object.assign(copy, { nonce: script.nonce, text: script.text, async: script.hasAttribute("async") });
  script.replaceWith(copy);
}
