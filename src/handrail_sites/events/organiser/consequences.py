"""What a summary says about the people whom a change concerns."""

from collections.abc import Sequence

from handrail import Call
from handrail_sites.events.schedule import Change, people_to_tell


def who_is_told(call: Call, changed: Sequence[Change]) -> str:
    count = people_to_tell(call.db, changed, call.now)
    if count == 0:
        return call.say("Nobody needs to be told.")
    if not call.settings.sends_mail:
        return call.say(
            "People affected: %(count)s. This site sends no mail, so tell them yourself.",
            count=count,
        )
    if count == 1:
        return call.say("1 person will be told by mail.")
    return call.say("%(count)s people will be told by mail.", count=count)
