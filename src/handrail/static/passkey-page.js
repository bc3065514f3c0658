// Asks for the passkey on a summary's own page, where the browser posts the form itself.
import { ask } from "./passkey.js";

const ceremonies = JSON.parse(document.getElementById("handrail-passkey")?.textContent ?? "{}");
const button = /** @type {HTMLButtonElement} */ (document.querySelector("[name=decision][value=confirm]"));
const answer = Object.assign(document.createElement("input"), { type: "hidden", name: "passkey" });

button.after(answer);
button.addEventListener("click", async (event) => {
  event.preventDefault();
  answer.value = await ask(ceremonies);
  button.form?.requestSubmit(button);
});
