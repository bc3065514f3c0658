// Asks the person's authenticator. Loaded only when a summary needs a passkey.
// It converts to and from JSON itself: older browsers lack WebAuthn's own methods for that,
// and they throw on the credentials of some password managers.

/** @param {string} text base64url */
function toBytes(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** @param {ArrayBuffer} bytes */
function toText(bytes) {
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {any} named a credential or a user */
const withBinaryId = (named) => ({ ...named, id: toBytes(named.id) });

/** @param {any} json */
function toOptions(json) {
  const options = { ...json, challenge: toBytes(json.challenge) };
  if (json.user) options.user = withBinaryId(json.user);
  for (const list of ["allowCredentials", "excludeCredentials"]) {
    if (json[list]) options[list] = json[list].map(withBinaryId);
  }
  return options;
}

/** @param {any} credential */
function toJson(credential) {
  if (!credential) throw new DOMException("", "NotAllowedError");
  /** @type {Record<string, string>} */
  const response = {};
  for (const part of ["clientDataJSON", "authenticatorData", "signature", "attestationObject"]) {
    if (credential.response[part]) response[part] = toText(credential.response[part]);
  }
  const id = toText(credential.rawId);
  return { id, rawId: id, type: "public-key", response };
}

/**
 * What the authenticator gave, or the name of its error: only the server says if that is enough.
 * @param {Ceremonies} ceremonies @param {EventTarget} [dialog] its `close` event ends the prompt
 */
export async function ask({ get, create }, dialog) {
  if (!window.PublicKeyCredential || !navigator.credentials) return '{"error":"NotSupportedError"}';
  const controller = new AbortController();
  const { signal } = controller;
  const answer = {};
  dialog?.addEventListener("close", () => controller.abort());
  try {
    if (get) answer.get = toJson(await navigator.credentials.get({ signal, publicKey: toOptions(get) }));
    if (create) answer.create = toJson(await navigator.credentials.create({ signal, publicKey: toOptions(create) }));
  } catch (error) {
    answer.error = String(/** @type {Error} */ (error)?.name);
  }
  return JSON.stringify(answer);
}
