"""One-time intents: how they are issued, found and closed."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from handrail.core.actions import Action
from handrail.core.assembled import Assembled, layout_of
from handrail.core.errors import SetupError
from handrail.core.inputs import as_given, gather, validate, wire_names
from handrail.core.models import Input, Summary, as_pairs
from handrail.core.ports import Intent, Ledger
from handrail.core.replies import Opened
from handrail.core.results import Result
from handrail.core.turns import Turn
from handrail.core.wording import Box, Change, Wording, boxes_of, in_place_of, wording_of

# A host must know before the transaction whether a commit is slow, so the token says.
_SLOW = "slow."


def issue(
    turn: Turn, action: Action, summary: Summary, asked: str, *, replaces: Intent | None = None
) -> Opened:
    token = (_SLOW if action.slow else "") + secrets.token_urlsafe(32)
    expires_at = turn.now + turn.mount.settings.confirmation_ttl
    if summary.expires_at is not None:
        expires_at = min(expires_at, summary.expires_at.timestamp())
    shown = wording_of(summary)
    if replaces:
        shown = in_place_of(wording(replaces), shown)
    payload = {
        "input": _resolved_source(turn, action, summary),
        "state": dict(turn.call.state),
        "wording": shown._asdict(),
        "issued_at": turn.now,
        "via": preparer(replaces) if replaces else turn.via,
        "link": turn.link,
    }
    intent = Intent(
        id=id_of(token),
        person=turn.visitor.person,
        session=_digest(turn, turn.visitor.session),
        action=action.name,
        payload=to_json(payload).decode(),
        asked=asked,
        resolved=input_digest(turn, action, summary),
        digest=summary_digest(turn, action, summary),
        language=turn.call.language,
        target=turn.remarks.target,
        title=turn.remarks.title,
        expires_at=expires_at,
    )
    turn.ledger.add_intent(intent)
    return Opened(token, intent, summary)


def id_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


def is_slow(token: str) -> bool:
    return token.startswith(_SLOW)


def find(ledger: Ledger, id: str) -> Intent | None:
    """`id` is the caller's text, which may hold what a database refuses."""
    is_plain = id.isascii() and id.isalnum()
    return ledger.intent(id) if is_plain else None


def own(turn: Turn, id: str) -> Intent | None:
    """The intent, if this very session prepared it on this site."""
    intent = find(turn.ledger, id)
    if intent is None or intent.action not in turn.mount.site.actions:
        return None
    owners = [(person, _digest(turn, session)) for person, session in turn.visitor.names()]
    return intent if (intent.person, intent.session) in owners else None


def restore(turn: Turn, action: Action, intent: Intent) -> Input:
    """The input that was prepared. The page's state at that time becomes the call's."""
    payload = json.loads(intent.payload)
    turn.call.state, turn.source = payload["state"], payload["input"]
    return validate(action.model, turn.source, strict=False)


def wording(intent: Intent) -> Wording | None:
    """None once the payload is erased, and for an intent of the first release, which kept none."""
    stored = json.loads(intent.payload or "{}").get("wording")
    if stored is None:
        return None
    stored["changes"] = [Change(*change) for change in stored["changes"]]
    stored["boxes"] = [Box(*box) for box in stored.get("boxes", ())]
    # Lines used to be stored by label.
    stored["lines"] = as_pairs(stored["lines"])
    return Wording(**stored)


def preparer(intent: Intent) -> str:
    """Through what it was prepared, while it is open."""
    return str(json.loads(intent.payload or "{}").get("via", "page"))


def link_of(intent: Intent) -> str:
    """The ID of the assistant's link that led to it, while it is open."""
    return str(json.loads(intent.payload or "{}").get("link", ""))


def issued_at(turn: Turn, intent: Intent) -> float:
    """Where that was not kept, the earliest that it can have been."""
    earliest = intent.expires_at - turn.mount.settings.confirmation_ttl
    return float(json.loads(intent.payload or "{}").get("issued_at", earliest))


def close(turn: Turn, intent: Intent, result: Result) -> None:
    turn.ledger.settle(intent.id, "closed", to_json(result).decode())


def has_expired(turn: Turn, intent: Intent) -> bool:
    return turn.now >= intent.expires_at


def input_digest(turn: Turn, action: Action, summary: Summary | None = None) -> str:
    """Of the input as it was given, or as a summary resolved it."""
    source = _resolved_source(turn, action, summary) if summary else turn.source
    return turn.signer.digest("input", action.name + source)


def summary_digest(turn: Turn, action: Action, summary: Summary) -> str:
    lines = as_pairs(summary.lines)
    target = input_digest(turn, action, summary)
    shown = [str(summary.title), lines, str(summary.note), str(summary.confirm), target]
    return turn.signer.digest("summary", json.dumps([*shown, *boxes_of(summary)], default=str))


def _resolved_source(turn: Turn, action: Action, summary: Summary) -> str:
    if summary.resolved is None:
        return turn.source
    if isinstance(summary.resolved, Mapping):
        named = action.bind(**summary.resolved).bound
        values = json.loads(turn.source) | {name: json.loads(value) for name, value in named}
        source, _ = gather(action.model, {}, values, strict=False)
        return source
    given, bound = _with_model(turn, action, summary.resolved)
    source, read_back = gather(action.model, given, bound, strict=False)
    model = read_back.own_model() if isinstance(read_back, Assembled) else read_back
    if not _is_same(model, summary.resolved):
        raise SetupError(
            f"The resolved= input of {action.name} changes when it is stored and read back. "
            "Give its model no secrets, and no validators that change a valid value."
        )
    return source


def _is_same(read_back: BaseModel | None, resolved: BaseModel) -> bool:
    return type(read_back) is type(resolved) and dict(read_back or ()) == dict(resolved)


def _with_model(
    turn: Turn, action: Action, resolved: BaseModel
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The model's fields, and the others as they were given."""
    layout, values = layout_of(action.model), as_given(resolved)
    if layout is None:
        return values, {}
    # A field that was not given must stay so, or the commit would empty it.
    names = wire_names(type(resolved))
    unset = {names[name] for name in names.keys() - resolved.model_fields_set}
    given = json.loads(turn.source)
    return (
        {name: value for name, value in values.items() if name not in unset},
        {name: value for name, value in given.items() if name not in names.values()},
    )


def _digest(turn: Turn, session: str) -> str:
    return turn.signer.digest("session", session)
