// A person's form, as the server rendered it.
import { sendForm } from "./call.js";
import { say } from "./confirm.js";
import { front } from "./front.js";
import { clearErrors, markFields, offlineNotice } from "./notices.js";
import { formBody } from "./wire.js";

/** @param {HTMLFormElement} form */
export const isOurs = (form) => Boolean(form.dataset.handrailAction) && !("plain" in form.dataset);

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
export async function submitForm(form, submitter) {
  if (form.hasAttribute("aria-busy")) return;
  clearErrors(form);
  form.setAttribute("aria-busy", "true");
  const reply = await sendForm(form.getAttribute("action") ?? "", formBody(form, submitter), {
    name: form.dataset.handrailAction ?? "",
    hasTurn: "prepares" in form.dataset,
    sent: () => form.removeAttribute("aria-busy"),
  });
  if (!reply) say(offlineNotice());
  else if (reply.result.ok && reply.landing) front.land(reply);
  else if (!markFields(form, reply)) say(reply.notice);
}
