"""An event's attendees as a file."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees.columns import heading_with_id, key, names_a_person
from handrail_sites.events.files.exporting import spreadsheet
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.questions import EventQuestion, KeptAnswer
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, download
from handrail_sites.events.waiting import places

# The files' columns, each with its field of a registration.
_COLUMNS = {
    "registrationId": "id",
    "attendeeName": "attendee_name",
    "email": "email",
    "status": "status",
}
_IN_A_SPREADSHEET = (
    *_COLUMNS,
    "registeredAt",
    "checkedInAt",
    "fromWaitingList",
    "paid",
    "origin",
    "awaitsConfirmation",
)


def attendees_file(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    content = as_spreadsheet(call.db, event)
    return download(content, "text/csv", f"{event.id}-attendees.csv")


def as_spreadsheet(db: Connection, event: Event) -> bytes:
    """Times are in the event's zone, written as a spreadsheet reads them."""

    def local(at: float | None) -> str | None:
        zone = event.starts_at.tzinfo
        return None if at is None else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M:%S}"

    waited = places.accepted_registrations(db, event.id)
    attendees = registrations.of_event(db, event.id)
    questions = _ever_asked(event, attendees)
    rows = []
    for each in attendees:
        has_paid = each.paid_at is not None
        answers = {answer.id: answer for answer in each.answers}
        rows.append(
            (
                *_listed(each).values(),
                local(each.created_at),
                local(each.checked_in_at),
                _yes_or_no(each.id in waited),
                _yes_or_no(has_paid) if has_paid or event.price == "paid" else None,
                each.origin,
                _yes_or_no(each.unconfirmed and each.is_active and event.confirm_address),
                *(_cell(question, answers.get(question.id)) for question in questions),
            )
        )
    return spreadsheet((*_IN_A_SPREADSHEET, *_headings(questions)), rows)


def as_json(db: Connection, event: Event) -> bytes:
    listed = [_listed(each) for each in registrations.of_event(db, event.id)]
    return json.dumps(listed, ensure_ascii=False, indent=2).encode() + b"\n"


def _listed(registration: Registration) -> dict[str, str]:
    return {column: getattr(registration, field) for column, field in _COLUMNS.items()}


def _ever_asked(event: Event, attendees: Sequence[Registration]) -> list[EventQuestion]:
    """The event's questions, and then those that were answered before they were removed."""
    asked = {question.id: question for question in event.questions}
    for answer in (answer for each in attendees for answer in each.answers):
        is_consent = isinstance(answer.value, bool)
        removed = EventQuestion(answer.id, answer.label, "consent" if is_consent else "text")
        asked.setdefault(answer.id, removed)
    return list(asked.values())


def _headings(questions: Sequence[EventQuestion]) -> list[str]:
    uses = Counter(map(key, (*_IN_A_SPREADSHEET, *(each.label for each in questions))))
    return [
        heading_with_id(each.label, each.id)
        if uses[key(each.label)] > 1 or names_a_person(each.label) or not key(each.label)
        else each.label
        for each in questions
    ]


def _cell(question: EventQuestion, answer: KeptAnswer | None) -> str | None:
    if answer is None:
        return "not asked" if question.type == "consent" else None
    if not isinstance(answer.value, bool):
        return answer.value if isinstance(answer.value, str) else "; ".join(answer.value)
    said = _yes_or_no(answer.value)
    # Nobody has agreed to words that were written after they answered.
    return said if answer.label == question.label else f"{said} (to: {answer.label})"


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
