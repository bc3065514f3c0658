"""How a summary ends without a commit, and what is told of one that has ended."""

import json
from typing import NamedTuple

from handrail.core import intents, progress, refusals
from handrail.core.actions import Action
from handrail.core.models import Input
from handrail.core.ports import Intent
from handrail.core.rehearsals import ask_again
from handrail.core.replies import Reply, refused
from handrail.core.results import Refusal
from handrail.core.turns import Turn

# How far back the person's trail is read for what they did while a summary was open.
_RECENT_ENTRIES = 100
# What a closed intent has in place of a result, if it shares the outcome of another.
_JOINS = "joins"


class _Twin(NamedTuple):
    """Another summary of the same thing, which the person confirmed while this one was open."""

    intent: Intent
    is_latest: bool  # False if they have changed something since, which may have undone it
    is_unsettled: bool  # True if its effect is running, or has an unknown outcome


def close(turn: Turn, action: Action, intent: Intent, refusal: Refusal) -> Reply:
    reply = refused(action, refusal)
    reply.closes = True
    intents.close(turn, intent, reply.result)
    return reply


def settled(turn: Turn, intent: Intent) -> Reply:
    """What a settled intent led to."""
    action = turn.mount.site.actions[intent.action]
    if intent.status == "spent":
        return progress.told_by_receipt(turn, action, intent)
    result = json.loads(intent.outcome) if intent.outcome else refusals.intent_invalid().result
    joined = turn.ledger.intent(result[_JOINS]) if _JOINS in result else None
    return _as_own(turn, intent, joined) if joined else Reply(result, action, closes=True)


def repeating(turn: Turn, earlier: Intent, given: Input, shown: Intent | None) -> Reply:
    """Answer a call that would repeat the effect of `earlier`. Its summary shares that outcome."""
    if shown and shown.status == "open":
        intents.close(turn, shown, {_JOINS: earlier.id})
        reply = _as_own(turn, shown, earlier)
    else:
        reply = settled(turn, earlier)
    reply.given, reply.repeats = given, earlier
    return reply


def _as_own(turn: Turn, intent: Intent, earlier: Intent) -> Reply:
    reply = settled(turn, earlier)
    if reply.running:
        reply.running = intent.id
    return reply


def give_up(turn: Turn, action: Action, intent: Intent, ending: Refusal, live: bool) -> Reply:
    """End a summary without a commit.

    `ending` says that nothing changed, which is false if the thing was done in another tab. So the
    prepare half is asked once more, and a success takes the place of `ending`.
    """
    twin = _twin(turn, intent) if action.effect_function else None
    # The prepare half may take a payment that is only under way for one that is made.
    now = None if twin and twin.is_unsettled else ask_again(turn, action, intent, live)
    done = done_by_twin(turn, intent) if now is None else now
    if not isinstance(done, Reply):
        twin = _twin(turn, intent)
        reply = close(turn, action, intent, refusals.but_done_before(ending) if twin else ending)
        reply.outdated = now is None or twin is not None
        return reply
    if not turn.remarks.notice:
        usual = turn.call.say(action.done) if action.done else ""
        turn.call.tell(f"{turn.call.say('This had been done already.')} {usual}".strip())
    intents.close(turn, intent, done.result)
    done.closes = True
    return done


def done_by_twin(turn: Turn, intent: Intent) -> Reply | None:
    """For a handler that cannot say "done already", and refuses to do it twice."""
    twin = _twin(turn, intent)
    return settled(turn, twin.intent) if twin and twin.is_latest and not twin.is_unsettled else None


def _twin(turn: Turn, intent: Intent) -> _Twin | None:
    ledger, since = turn.ledger, intents.issued_at(turn, intent)
    changes = [
        entry
        for entry in ledger.entries(turn.visitor.person, _RECENT_ENTRIES)
        if entry.at > since and entry.code == "SUCCESS" and entry.step in ("write", "commit")
    ]
    for entry in changes:
        other = ledger.intent(entry.confirmation) if entry.action == intent.action else None
        if other and (other.resolved, other.target) == (intent.resolved, intent.target):
            effect = progress.effect_of(turn, other.action, other.id)
            status = effect.status if effect else "succeeded"
            if status != "refused":
                return _Twin(other, entry is changes[0], is_unsettled=status != "succeeded")
    return None
