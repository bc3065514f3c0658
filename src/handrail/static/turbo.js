// Turbo keeps its own record of the history, and a snapshot of each page under its address.

/** Turbo renders every entry that it made, on Back and Forward. */
export const isTurbos = () => Boolean(window.Turbo && history.state?.turbo);

/** Untold, Turbo would keep this page's snapshot under the earlier address. @param {URL} url */
export function pushThroughTurbo(url) {
  const { session } = /** @type {Turbo} */ (window.Turbo);
  session.history.push(url);
  session.view.lastRenderedLocation = url;
  forgetSnapshots();
}

/** As Turbo does after a form of its own: Back must not show what was there before a change. */
export const forgetSnapshots = () => window.Turbo?.cache.clear();
