// Shows the event form's preview in place. Without this, its button loads the whole page again.
document.addEventListener("click", async (click) => {
  const button = click.target instanceof Element && click.target.closest("[data-preview]");
  const shown = document.getElementById("preview");
  if (!(button instanceof HTMLButtonElement && button.form && shown)) return;
  click.preventDefault();
  const body = new URLSearchParams({ summary: String(new FormData(button.form).get("summary")) });
  const html = await fetch(button.formAction, { method: "POST", body }).then((answer) => answer.text(), () => "");
  const made = new DOMParser().parseFromString(html, "text/html").getElementById("preview");
  shown.replaceChildren(...(made?.childNodes ?? [button.dataset.preview ?? ""]));
});
