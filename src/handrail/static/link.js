// Continues from an assistant's link to its summary. Sent before the page has loaded, the form takes
// the page's place in the history, so Back does not come here and send it again.
/** @type {HTMLFormElement | null} */ (document.querySelector("form[data-handrail-link]"))?.submit();
