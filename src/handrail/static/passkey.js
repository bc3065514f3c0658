// Asks the person's authenticator. Loaded only when a summary needs a passkey.

/**
 * What the authenticator gave, as far as it got: only the server says whether that is enough.
 * @param {Ceremonies} ceremonies @param {HTMLDialogElement} dialog closing it ends the prompt
 */
export async function ask({ get, create }, dialog) {
  const controller = new AbortController();
  const { signal } = controller;
  const { credentials } = navigator;
  const answer = {};
  dialog.addEventListener("close", () => controller.abort());
  try {
    answer.get = get && await credentials.get({ signal, publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(get) });
    answer.create = create && await credentials.create({ signal, publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(create) });
  } catch {}
  return JSON.stringify(answer);
}
