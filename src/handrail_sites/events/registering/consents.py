"""An event's consent questions, which are boxes in the summary and never part of any input."""

from collections.abc import Sequence

from handrail import Consent
from handrail_sites.events.event import Event
from handrail_sites.events.questions import EventQuestion, KeptAnswer
from handrail_sites.events.site import EventsCall


def to_ask(event: Event, kept: Sequence[KeptAnswer] = ()) -> list[Consent]:
    """Those that `kept` does not settle."""
    return [
        Consent(each.id, each.label, required=each.required)
        for each in event.questions
        if each.type == "consent" and not _is_settled(each, kept)
    ]


def with_ticked(
    call: EventsCall, event: Event, kept: Sequence[KeptAnswer]
) -> tuple[KeptAnswer, ...]:
    """In a commit half: `kept`, and a yes or a no for each box that the summary had."""
    asked = (question for question in event.questions if question.id in call.consents)
    earlier = (answer for answer in kept if answer.id not in call.consents)
    return *earlier, *(KeptAnswer(each.id, each.label, call.consents[each.id]) for each in asked)


def _is_settled(consent: EventQuestion, kept: Sequence[KeptAnswer]) -> bool:
    """By a yes to these very words, or by a no while it is optional. A file can reword one."""
    yes, no = (KeptAnswer(consent.id, consent.label, value) for value in (True, False))
    return yes in kept or (no in kept and not consent.required)
