"""What a caller is told of an effect, and which calls would repeat one that is not settled."""

import json
from collections.abc import Collection, Mapping
from datetime import datetime
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from typing import NamedTuple

from pydantic_core import to_json

from handrail.core import intents, refusals
from handrail.core.actions import Action
from handrail.core.assembled import Assembled
from handrail.core.cleaned import from_stored
from handrail.core.models import Input, Summary
from handrail.core.ports import Effect, Intent, Ledger
from handrail.core.replies import Reply
from handrail.core.results import Result, not_done, success
from handrail.core.turns import Turn

# For so many seconds after an outcome became unknown, the same call is told that.
_UNKNOWN_FOR = 86_400
# The key under which an ended effect's receipt has the person's notice beside its result.
_NOTICE = "notice"
_EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])


class _Asked(NamedTuple):
    """What a call is about, as digests."""

    inputs: Collection[str]
    summary: str
    target: str


def in_progress(action: Action) -> Result:
    then = "Call this tool again with the same input to go on waiting. "
    return not_done(
        "IN_PROGRESS",
        "EFFECT_UNDER_WAY",
        "This is confirmed and under way. There is no need to do it again.",
        f"{then if action.waits else ''}Tell the person that it is under way, and not yet done.",
        {"status": "in_progress"},
    )


def told_by_receipt(turn: Turn, action: Action, intent: Intent) -> Reply:
    """What a spent intent led to. Results that were erased since are told by their code."""
    receipt = turn.ledger.receipt(intent.person, intent.id)
    assert receipt is not None, "a spent intent has a receipt"
    result = json.loads(receipt.result) if receipt.result else _bare_result(turn, action, intent)
    if result["code"] == "IN_PROGRESS":
        return Reply(result, action, running=intent.id)
    reply = Reply(result, action, landing=receipt.landing, closes=True)
    if _NOTICE in result:
        turn.remarks.notice = result.pop(_NOTICE)
        reply.outdated = reply.ends_effect = True
    return reply


def keep_ending(ledger: Ledger, intent: Intent, reply: Reply, notice: str) -> None:
    """Put it in the commit's receipt, unless the person has had that erased meanwhile."""
    receipt = ledger.receipt(intent.person, intent.id)
    if receipt and receipt.result:
        result = to_json({**reply.result, _NOTICE: notice}).decode()
        ledger.amend_receipt(receipt._replace(result=result, landing=reply.landing))


def effect_of(turn: Turn, action: str, id: str) -> Effect | None:
    """A site with no effects may not have their table yet, and is never asked for it."""
    declared = turn.mount.site.actions.get(action)
    return turn.ledger.effect(id) if declared and declared.effect_function else None


def from_another_session(turn: Turn, id: str) -> Intent | None:
    """A person who was told that their effect is under way may follow it on any device."""
    intent = intents.find(turn.ledger, id)
    is_theirs = intent is not None and intent.person == turn.visitor.person
    return intent if intent and is_theirs and effect_of(turn, intent.action, id) else None


def repeated_by_call(turn: Turn, action: Action, given: Input, answer: object) -> Intent | None:
    """The confirmation whose unsettled effect this preparation asks for again, if there is one."""
    if action.effect_function is None:
        return None
    inputs, digest = [intents.input_digest(turn, action), *value_digests(turn, given)], ""
    if isinstance(answer, Summary):
        inputs.append(intents.input_digest(turn, action, answer))
        digest = intents.summary_digest(turn, action, answer)
    return _repeated(turn, action, _Asked(inputs, digest, turn.remarks.target))


def repeated_by_summary(turn: Turn, action: Action, intent: Intent, given: Input) -> Intent | None:
    """The same for a summary that was open while another was confirmed."""
    if action.effect_function is None:
        return None
    inputs = [intent.resolved, *value_digests(turn, given)]
    return _repeated(turn, action, _Asked(inputs, intent.digest, intent.target))


def value_digests(turn: Turn, given: Input) -> list[str]:
    """Of what the input means, so that a person's "2.50" and a tool's 2.5 are the same.

    A form has two. Its cleaned values show a default that one caller wrote out and another left
    out. But the commit half may have changed the record that they come from, or left the form
    invalid, so what was given is compared too.
    """
    values = given.model_dump(round_trip=True)
    readings = [values]
    if isinstance(given, Assembled) and given.__layout__.form:
        form, stored = given.__layout__.form, given.stored_form()
        beside = {name: value for name, value in values.items() if name not in form.controls}
        readings = [{"beside": beside, "given": form.typed(given.given_fields())}]
        if stored is not None:
            readings.append({"beside": beside, "cleaned": from_stored(stored)})
    return [turn.signer.digest("effect input", _comparable(reading)) for reading in readings]


def state_digest(turn: Turn) -> str:
    return turn.signer.digest("effect state", json.dumps(dict(turn.call.state), sort_keys=True))


def _comparable(value: object) -> str:
    """The same text for values that are equal, however they were written."""
    if isinstance(value, Mapping):
        pairs = (f"{_comparable(name)}:{_comparable(part)}" for name, part in value.items())
        return f"{{{','.join(sorted(pairs))}}}"
    if isinstance(value, set | frozenset):
        return f"[{','.join(sorted(map(_comparable, value)))}]"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_comparable, value))}]"
    if isinstance(value, Decimal):
        return str(value.normalize(_EXACT))
    if isinstance(value, datetime) and value.tzinfo:
        return str(value.timestamp())
    return to_json(value, bytes_mode="base64", fallback=str).decode()


def _repeated(turn: Turn, action: Action, asked: _Asked) -> Intent | None:
    """The same input repeats a call, unless another page's state makes it about something else."""
    ledger, state = turn.ledger, state_digest(turn)
    for effect in ledger.unsettled_effects(turn.visitor.person, action.name):
        intent = ledger.intent(effect.id)
        is_old = effect.status == "unknown" and effect.due_at < turn.now - _UNKNOWN_FOR
        if intent is None or is_old:
            continue
        if {intent.asked, intent.resolved, *effect.input_digest.split()}.isdisjoint(asked.inputs):
            continue
        if effect.state_digest == state:
            return intent
        if intent.target and asked.target:
            is_same = intent.target == asked.target
        else:
            is_same = intent.digest == asked.summary
        if is_same:
            return intent
    return None


def _bare_result(turn: Turn, action: Action, intent: Intent) -> Result:
    effect = effect_of(turn, action.name, intent.id)
    if effect is None:
        return success({})
    if effect.status == "running":
        return in_progress(action)
    failures = {"refused": refusals.effect_refused, "unknown": refusals.effect_unknown}
    result = failures[effect.status]().result if effect.status in failures else success({})
    return {**result, _NOTICE: ""}
