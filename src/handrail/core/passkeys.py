"""The WebAuthn ceremonies of a commit: what the browser is asked, and the check of its answer."""

import json
from base64 import urlsafe_b64encode
from typing import Any
from urllib.parse import urlsplit

from handrail.core.actions import Action
from handrail.core.ports import Intent, Passkey
from handrail.core.results import Refusal
from handrail.core.turns import Turn

_ALGORITHMS = (-8, -7, -257)  # EdDSA, ES256 and RS256, which `webauthn` accepts by default
_LONGEST_ID = 1023  # WebAuthn's limit, in bytes
# Names of the errors with which a browser's prompt ends.
_DISMISSED = ("NotAllowedError", "AbortError", "TimeoutError")
_UNSUPPORTED = ("NotSupportedError", "SecurityError")


class PasskeyRequired(Refusal):
    """It leaves the intent open, so that the person can still approve."""

    def __init__(self, message: str) -> None:
        next_action = "Ask the person to do this themselves, with their passkey."
        super().__init__("FORBIDDEN", "PASSKEY_REQUIRED", message, next_action)


def demanded(turn: Turn, action: Action) -> list[Passkey]:
    """The passkeys of which one must approve the action. Empty if a plain confirmation will do."""
    held = turn.ledger.passkeys(turn.visitor.person) if action.passkey else []
    if action.passkey == "always" and not held:
        raise PasskeyRequired("This needs a passkey. Add one first.")
    return held


def request(turn: Turn, action: Action, intent: Intent) -> dict[str, Any]:
    """The options for `navigator.credentials.get` and `.create`, as far as each is needed."""
    held = turn.ledger.passkeys(turn.visitor.person) if action.passkey else []
    listed = [{"type": "public-key", "id": passkey.id} for passkey in held]
    options: dict[str, Any] = {}
    if held:
        options["get"] = {
            "challenge": _text(_challenge(turn, intent)),
            "rpId": _domain(turn),
            "allowCredentials": listed,
            "userVerification": "required",
        }
    if action.enrols:
        name = action.enrols(turn.call)
        handle = turn.signer.digest("passkey owner", turn.visitor.person)
        options["create"] = {
            "challenge": _text(_challenge(turn, intent)),
            "rp": {"id": _domain(turn), "name": _domain(turn)},
            "user": {"id": handle, "name": name, "displayName": name},
            "pubKeyCredParams": [{"type": "public-key", "alg": alg} for alg in _ALGORITHMS],
            "excludeCredentials": listed,
            "authenticatorSelection": {"residentKey": "preferred", "userVerification": "required"},
        }
    return options


def approve(turn: Turn, action: Action, intent: Intent, answer: str, *, live: bool) -> str:
    """Verify the assertion, if the action needs one. Returns the assurance that was obtained."""
    held = {passkey.id: passkey for passkey in demanded(turn, action)}
    if not held:
        return "page"
    # It loads a cryptography library, which most processes never need.
    import webauthn

    try:
        assertion = json.loads(answer)["get"]
        passkey = held[assertion["id"]]
        verified = webauthn.verify_authentication_response(
            credential=assertion,
            credential_public_key=webauthn.base64url_to_bytes(passkey.public_key),
            credential_current_sign_count=passkey.sign_count,
            **_expected(turn, intent),
        )
    except Exception:  # on malformed input, `webauthn` lets its parsers' own errors through
        raise _not_approved(_obstacle(answer, live)) from None
    turn.ledger.put_passkey(passkey._replace(sign_count=verified.new_sign_count))
    return "passkey"


def enrol(turn: Turn, intent: Intent, answer: str, *, live: bool) -> None:
    """Verify and keep the passkey that the browser made for this intent."""
    import webauthn

    try:
        made = webauthn.verify_registration_response(
            credential=json.loads(answer)["create"], **_expected(turn, intent)
        )
    except Exception:
        made = None
    ledger = turn.ledger
    known = [passkey.id for passkey in ledger.passkeys(turn.visitor.person)]
    if not made or len(made.credential_id) > _LONGEST_ID or _text(made.credential_id) in known:
        raise _not_added(_obstacle(answer, live))
    id, key = _text(made.credential_id), _text(made.credential_public_key)
    ledger.put_passkey(Passkey(id, turn.visitor.person, key, made.sign_count, turn.now))


def _obstacle(answer: str, live: bool) -> str:
    """What the page says went wrong. It chooses the refusal's words, and nothing else."""
    if not answer and not live:
        return "no script"
    try:
        return str(json.loads(answer)["error"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _not_approved(obstacle: str) -> PasskeyRequired:
    if obstacle == "no script":
        return PasskeyRequired(
            "Nothing was done: this needs approval with your passkey, and JavaScript turned on."
        )
    if obstacle in _DISMISSED:
        return PasskeyRequired(
            "Nothing was done: this needs approval with your passkey, and the prompt was closed, "
            "timed out or did not recognise you. Try again."
        )
    if obstacle in _UNSUPPORTED:
        return PasskeyRequired(
            "Nothing was done: this needs approval with your passkey, which this browser cannot "
            "use at this address."
        )
    return PasskeyRequired(
        "Nothing was done: this needs approval with your passkey, and no valid one came from your "
        "device or password manager. Try again."
    )


def _not_added(obstacle: str) -> PasskeyRequired:
    if obstacle == "no script":
        return PasskeyRequired("No passkey was added. It takes JavaScript.")
    if obstacle in _DISMISSED:
        return PasskeyRequired("No passkey was added: the prompt was closed or timed out.")
    if obstacle in _UNSUPPORTED:
        return PasskeyRequired(
            "No passkey was added: this browser cannot make one at this address."
        )
    if obstacle == "InvalidStateError":
        return PasskeyRequired("No passkey was added: this device has one for the account already.")
    return PasskeyRequired(
        "No passkey was added: no valid new one came from your device or password manager."
    )


def _challenge(turn: Turn, intent: Intent) -> bytes:
    """Good for this one intent and its summary alone, so there is nothing to store or to reuse."""
    return bytes.fromhex(turn.signer.digest("passkey", f"{intent.id} {intent.digest}"))


def _expected(turn: Turn, intent: Intent) -> dict[str, Any]:
    return {
        "expected_challenge": _challenge(turn, intent),
        "expected_origin": turn.mount.settings.base_url,
        "expected_rp_id": _domain(turn),
        "require_user_verification": True,
    }


def _domain(turn: Turn) -> str:
    return str(urlsplit(turn.mount.settings.base_url).hostname)


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
