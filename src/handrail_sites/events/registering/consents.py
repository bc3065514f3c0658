"""An event's consent questions, which are boxes in the summary and never part of any input."""

from collections.abc import Sequence

from handrail import Consent
from handrail_sites.events.event import Event
from handrail_sites.events.questions import KeptAnswer
from handrail_sites.events.site import EventsCall


def to_ask(event: Event, kept: Sequence[KeptAnswer] = ()) -> list[Consent]:
    """Those that `kept` does not settle. A no settles one only while it is optional."""
    said = {answer.id: answer.value for answer in kept}
    consents = (question for question in event.questions if question.type == "consent")
    return [
        Consent(each.id, each.label, required=each.required)
        for each in consents
        if not (said.get(each.id) is True or (said.get(each.id) is False and not each.required))
    ]


def with_ticked(
    call: EventsCall, event: Event, kept: Sequence[KeptAnswer]
) -> tuple[KeptAnswer, ...]:
    """In a commit half: `kept`, and a yes or a no for each box that the summary had."""
    asked = (question for question in event.questions if question.id in call.consents)
    earlier = (answer for answer in kept if answer.id not in call.consents)
    return *earlier, *(KeptAnswer(each.id, each.label, call.consents[each.id]) for each in asked)
