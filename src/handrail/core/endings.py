"""How a summary ends without a commit, and what is told of one that has ended."""

import json
from typing import NamedTuple

from handrail.core import intents, refusals
from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.ports import Intent
from handrail.core.rehearsals import ask_again
from handrail.core.replies import Reply, refused
from handrail.core.results import Refusal, success

# How far back the person's trail is read for what they did while a summary was open.
_RECENT_ENTRIES = 100


class _Twin(NamedTuple):
    """Another summary of the same thing, which the person confirmed while this one was open."""

    intent: Intent
    is_latest: bool  # False if they have changed something since, which may have undone it


def close(call: Call, action: Action, intent: Intent, refusal: Refusal) -> Reply:
    reply = refused(action, refusal)
    reply.closes = True
    intents.close(call, intent, reply.result)
    return reply


def settled(call: Call, intent: Intent) -> Reply:
    """What a settled intent led to. Results that were erased since are told by their code."""
    action = call._pipeline.site.actions[intent.action]
    if intent.status == "closed":
        result = json.loads(intent.outcome) if intent.outcome else refusals.intent_invalid().result
        return Reply(result, action, closes=True)
    receipt = call._open_ledger().receipt(call.person, intent.id)
    assert receipt is not None, "a spent intent has a receipt"
    result = json.loads(receipt.result) if receipt.result else success({})
    return Reply(result, action, landing=receipt.landing, closes=True)


def give_up(call: Call, action: Action, intent: Intent, ending: Refusal, live: bool) -> Reply:
    """End a summary without a commit.

    `ending` says that nothing changed, which is false if the thing was done in another tab. So the
    prepare half is asked once more, and a success takes the place of `ending`.
    """
    now = ask_again(call, action, intent, live)
    done = done_by_twin(call, intent) if now is None else now
    if not isinstance(done, Reply):
        twin = _twin(call, intent)
        reply = close(call, action, intent, refusals.but_done_before(ending) if twin else ending)
        reply.outdated = now is None or twin is not None
        return reply
    if not call._notice:
        usual = call.say(action.done) if action.done else ""
        call.tell(f"{call.say('This had been done already.')} {usual}".strip())
    intents.close(call, intent, done.result)
    done.closes = True
    return done


def done_by_twin(call: Call, intent: Intent) -> Reply | None:
    """For a handler that cannot say "done already", and refuses to do it twice."""
    twin = _twin(call, intent)
    return settled(call, twin.intent) if twin and twin.is_latest else None


def _twin(call: Call, intent: Intent) -> _Twin | None:
    ledger, since = call._open_ledger(), intents.issued_at(call, intent)
    changes = [
        entry
        for entry in ledger.entries(call.person, _RECENT_ENTRIES)
        if entry.at > since and entry.code == "SUCCESS" and entry.step in ("write", "commit")
    ]
    for entry in changes:
        other = ledger.intent(entry.confirmation) if entry.action == intent.action else None
        if other and (other.resolved, other.target) == (intent.resolved, intent.target):
            return _Twin(other, is_latest=entry is changes[0])
    return None
