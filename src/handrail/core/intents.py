"""One-time intents: how they are issued, found and closed."""

import hashlib
import json
import secrets

from pydantic_core import to_json

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.errors import SetupError
from handrail.core.inputs import gather, validate
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent
from handrail.core.replies import Opened
from handrail.core.results import Result
from handrail.core.wording import Change, Wording, in_place_of, wording_of

# A host must know before the transaction whether a commit is slow, so the token says.
_SLOW = "slow."


def issue(
    call: Call, action: Action, summary: Summary, asked: str, *, replaces: Intent | None = None
) -> Opened:
    token = (_SLOW if action.slow else "") + secrets.token_urlsafe(32)
    expires_at = call.now.timestamp() + call.settings.confirmation_ttl
    if summary.expires_at is not None:
        expires_at = min(expires_at, summary.expires_at.timestamp())
    shown = wording_of(summary)
    if replaces:
        shown = in_place_of(wording(replaces), shown)
    payload = {
        "input": _resolved_source(call, action, summary),
        "state": dict(call.state),
        "wording": shown._asdict(),
        "issued_at": call.now.timestamp(),
    }
    intent = Intent(
        id=id_of(token),
        person=call.person,
        session=_session_digest(call),
        action=action.name,
        payload=to_json(payload).decode(),
        asked=asked,
        resolved=input_digest(call, action, summary),
        digest=summary_digest(call, action, summary),
        language=call.language,
        target=call._target,
        title=call._title,
        expires_at=expires_at,
    )
    call._open_ledger().add_intent(intent)
    return Opened(token, intent, summary)


def id_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


def is_slow(token: str) -> bool:
    return token.startswith(_SLOW)


def own(call: Call, id: str) -> Intent | None:
    """The intent, if this very session prepared it on this site."""
    intent = call._open_ledger().intent(id) if id.isascii() and id.isalnum() else None
    if intent is None or (intent.person, intent.session) != (call.person, _session_digest(call)):
        return None
    return intent if intent.action in call._pipeline.site.actions else None


def restore(call: Call, action: Action, intent: Intent) -> Input:
    """The input that was prepared. The page's state at that time becomes the call's."""
    payload = json.loads(intent.payload)
    call.state, call._source = payload["state"], payload["input"]
    return validate(action.model, call._source, strict=False)


def wording(intent: Intent) -> Wording | None:
    """None once the payload is erased, and for an intent of the first release, which kept none."""
    stored = json.loads(intent.payload or "{}").get("wording")
    if stored is None:
        return None
    return Wording(**stored)._replace(changes=[Change(*change) for change in stored["changes"]])


def issued_at(call: Call, intent: Intent) -> float:
    """Where that was not kept, the earliest that it can have been."""
    earliest = intent.expires_at - call.settings.confirmation_ttl
    return float(json.loads(intent.payload or "{}").get("issued_at", earliest))


def close(call: Call, intent: Intent, result: Result) -> None:
    call._open_ledger().settle(intent.id, "closed", to_json(result).decode())


def has_expired(call: Call, intent: Intent) -> bool:
    return call.now.timestamp() >= intent.expires_at


def input_digest(call: Call, action: Action, summary: Summary | None = None) -> str:
    """Of the input as it was given, or as a summary resolved it."""
    source = _resolved_source(call, action, summary) if summary else call._source
    return call._pipeline.signer.digest("input", action.name + source)


def summary_digest(call: Call, action: Action, summary: Summary) -> str:
    lines = [(label, str(value)) for label, value in summary.lines.items()]
    target = input_digest(call, action, summary)
    shown = [str(summary.title), lines, str(summary.note), str(summary.confirm), target]
    return call._pipeline.signer.digest("summary", json.dumps(shown, default=str))


def _resolved_source(call: Call, action: Action, summary: Summary) -> str:
    if summary.resolved is None:
        return call._source
    values = summary.resolved.model_dump(mode="json", by_alias=True, round_trip=True)
    source = gather(action.model, values, {})
    if validate(action.model, source, strict=False) != summary.resolved:
        raise SetupError(
            f"The resolved= input of {action.name} changes when it is stored and read back. "
            "Give its model no secrets, and no validators that change a valid value."
        )
    return source


def _session_digest(call: Call) -> str:
    return call._pipeline.signer.digest("session", call._visitor.session)
