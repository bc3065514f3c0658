// What shows the replies: pages that the server renders, or a single-page app.

export const front = /** @type {Front} */ ({});

/** @param {Front} chosen */
export const useFront = (chosen) => Object.assign(front, chosen);

let sent = 0;

/** Requests are numbered, so that an older reply never replaces a newer one. */
export const nextTicket = () => ++sent;
