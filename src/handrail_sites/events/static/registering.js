// A long form is sent from the foot of the page, and the new ticket or place appears above it.

const cards = () => [...document.querySelectorAll("[data-held]")];
const idOf = (/** @type {Element} */ card) => card.getAttribute("data-held");

let seen = cards().map(idOf);

document.addEventListener("handrail:page", () => (seen = cards().map(idOf)));
document.addEventListener("handrail:region", () => {
  cards().find((card) => !seen.includes(idOf(card)))?.scrollIntoView({ block: "start" });
  seen = cards().map(idOf);
});
