"""One-time intents: how they are issued, found and closed."""

import hashlib
import json
import secrets

from pydantic_core import to_json

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.models import Input, Summary
from handrail.core.ports import Intent
from handrail.core.replies import Opened
from handrail.core.results import Result

# A host must know before the transaction whether a commit is slow, so the token says.
_SLOW = "slow."


def issue(call: Call, action: Action, given: Input, summary: Summary, asked: str) -> Opened:
    token = (_SLOW if action.slow else "") + secrets.token_urlsafe(32)
    resolved = summary.resolved or given
    expires_at = call.now.timestamp() + call.settings.confirmation_ttl
    if summary.expires_at is not None:
        expires_at = min(expires_at, summary.expires_at.timestamp())
    payload = {"input": resolved.model_dump(by_alias=True), "state": dict(call.state)}
    intent = Intent(
        id=id_of(token),
        person=call.person,
        session=_session_digest(call),
        action=action.name,
        payload=to_json(payload).decode(),
        asked=asked,
        resolved=input_digest(call, action, resolved),
        digest=summary_digest(call, action, given, summary),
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
    call.state = payload["state"]
    return action.model.model_validate_json(to_json(payload["input"]))


def close(call: Call, intent: Intent, result: Result) -> None:
    call._open_ledger().settle(intent.id, "closed", to_json(result).decode())


def has_expired(call: Call, intent: Intent) -> bool:
    return call.now.timestamp() >= intent.expires_at


def input_digest(call: Call, action: Action, given: Input) -> str:
    return call._pipeline.signer.digest("input", action.name + given.model_dump_json())


def summary_digest(call: Call, action: Action, given: Input, summary: Summary) -> str:
    lines = [(label, str(value)) for label, value in summary.lines.items()]
    target = input_digest(call, action, summary.resolved or given)
    shown = [str(summary.title), lines, str(summary.note), str(summary.confirm), target]
    return call._pipeline.signer.digest("summary", json.dumps(shown, default=str))


def _session_digest(call: Call) -> str:
    return call._pipeline.signer.digest("session", call._visitor.session)
