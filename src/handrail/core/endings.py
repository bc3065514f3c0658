"""How a summary ends without a commit, and what is told of one that has ended."""

import json
from typing import NamedTuple

from handrail.core import intents, refusals
from handrail.core.actions import Action
from handrail.core.ports import Intent
from handrail.core.rehearsals import ask_again
from handrail.core.replies import Reply, refused
from handrail.core.results import Refusal, success
from handrail.core.turns import Turn

# How far back the person's trail is read for what they did while a summary was open.
_RECENT_ENTRIES = 100


class _Twin(NamedTuple):
    """Another summary of the same thing, which the person confirmed while this one was open."""

    intent: Intent
    is_latest: bool  # False if they have changed something since, which may have undone it


def close(turn: Turn, action: Action, intent: Intent, refusal: Refusal) -> Reply:
    reply = refused(action, refusal)
    reply.closes = True
    intents.close(turn, intent, reply.result)
    return reply


def settled(turn: Turn, intent: Intent) -> Reply:
    """What a settled intent led to. Results that were erased since are told by their code."""
    action = turn.mount.site.actions[intent.action]
    if intent.status == "closed":
        result = json.loads(intent.outcome) if intent.outcome else refusals.intent_invalid().result
        return Reply(result, action, closes=True)
    receipt = turn.ledger.receipt(turn.visitor.person, intent.id)
    assert receipt is not None, "a spent intent has a receipt"
    result = json.loads(receipt.result) if receipt.result else success({})
    return Reply(result, action, landing=receipt.landing, closes=True)


def give_up(turn: Turn, action: Action, intent: Intent, ending: Refusal, live: bool) -> Reply:
    """End a summary without a commit.

    `ending` says that nothing changed, which is false if the thing was done in another tab. So the
    prepare half is asked once more, and a success takes the place of `ending`.
    """
    now = ask_again(turn, action, intent, live)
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
    return settled(turn, twin.intent) if twin and twin.is_latest else None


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
            return _Twin(other, is_latest=entry is changes[0])
    return None
