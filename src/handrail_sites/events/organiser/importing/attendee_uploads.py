"""Importing an event's attendees: upload a file, preview who would be added, and confirm."""

from dataclasses import dataclass
from functools import partial

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Summary
from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees import MAX_BYTES, MAX_PEOPLE, read_attendees
from handrail_sites.events.files.importing import FileProblem, ImportRefused
from handrail_sites.events.files.importing.limits import MEGABYTE
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.changes import is_on
from handrail_sites.events.organiser.importing import kept_files, seating
from handrail_sites.events.organiser.importing.seating import SeatingPlan
from handrail_sites.events.site import EventsCall, html, site

_MOST_SHOWN = 200
_LONGEST_ENCODING = 40


class AttendeeUpload(Input):
    event_id: str


class AttendeeImport(AttendeeUpload):
    upload_id: str = Field(max_length=64)
    encoding: str | None = Field(None, max_length=_LONGEST_ENCODING)
    mail: bool = False


@dataclass
class _Preview:
    name: str
    notices: list[FileProblem]
    plan: SeatingPlan | None = None
    refused: ImportRefused | None = None


@site.write(
    tool=False,
    allow=is_organiser,
    slow=True,
    max_upload=MAX_BYTES,
    label="Upload file",
    done="The file is uploaded.",
)
def upload_attendees(call: EventsCall, given: AttendeeUpload) -> dict[str, str]:
    event = any_event(call, given.event_id)
    id = kept_files.keep(call, event.id)
    call.go(f"/organiser/events/{event.id}/attendees/import/{id}")
    return {"uploadId": id}


@site.consequential(
    tool=False,
    allow=is_organiser,
    slow=True,
    label="Import attendees",
    done="The attendees are imported.",
)
def import_attendees(call: EventsCall, given: AttendeeImport) -> Summary:
    name, plan = _accepted(call, given)
    lines = {
        call.say("Event"): plan.event.title,
        call.say("File"): name,
        call.say("To be added"): str(len(plan.new)),
    }
    counts = {
        call.say("Marked as paid"): plan.paid,
        call.say("Taken off the waiting list"): plan.from_the_line,
        call.say("Left out"): len(plan.left_out),
    }
    mailed = plan.with_address if _mails(call, given, plan.event) else 0
    return Summary(
        call.say("Import these attendees?"),
        lines | {label: str(count) for label, count in counts.items() if count},
        call.say("Tickets to be mailed: %(count)s.", count=mailed)
        if mailed
        else call.say("No tickets are mailed."),
        confirm=call.say("Import"),
    )


@import_attendees.commit
def seat_attendees(call: EventsCall, given: AttendeeImport) -> dict[str, int]:
    _, plan = _accepted(call, given)
    mail = _mails(call, given, plan.event)
    seating.seat(
        call.db, plan, call.now, language=call.language, mail=mail, confirmation=call.confirmation
    )
    kept_files.forget(call.db, given.upload_id)
    call.go(f"/organiser/events/{plan.event.id}/attendees")
    return {"added": len(plan.new), "leftOut": len(plan.left_out)}


def upload_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    return html(
        call,
        "attendee_upload.html",
        event=event,
        upload=upload_attendees.bind(event_id=event.id),
        megabytes=MAX_BYTES // MEGABYTE,
        most_people=f"{MAX_PEOPLE:,}",
    )


def preview_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    upload_id = request.path_params["upload_id"]
    encoding = request.query_params.get("encoding", "").strip()[:_LONGEST_ENCODING]
    named = {"encoding": encoding} if encoding else {}
    return html(
        call,
        "attendee_preview.html",
        event=event,
        preview=_preview(call, event, upload_id, encoding),
        importing=import_attendees.bind(event_id=event.id, upload_id=upload_id, **named),
        encoding=encoding,
        can_mail=_can_mail(call, event),
        reasons=seating.REASONS,
        most=_MOST_SHOWN,
    )


def _can_mail(call: EventsCall, event: Event) -> bool:
    return call.settings.sends_mail and is_on(event, call.now)


def _mails(call: EventsCall, given: AttendeeImport, event: Event) -> bool:
    return given.mail and _can_mail(call, event)


def _accepted(call: EventsCall, given: AttendeeImport) -> tuple[str, SeatingPlan]:
    event = any_event(call, given.event_id, lock=True)
    preview = _preview(call, event, given.upload_id, given.encoding)
    if preview.plan is None:
        raise kept_files.cannot_be_imported()
    return preview.name, preview.plan


def _preview(call: EventsCall, event: Event, upload_id: str, encoding: str | None) -> _Preview:
    stored = kept_files.own(call, upload_id, event.id)
    notices: list[FileProblem] = []
    read = partial(read_attendees, event=event, notices=notices, encoding=encoding)
    options = (encoding or None, event.questions, event.price)
    try:
        people = kept_files.rows_of(call.db, stored, read, options, notices)
        return _Preview(stored.name, notices, seating.plan_seating(call.db, event, people))
    except ImportRefused as refused:
        return _Preview(stored.name, notices, refused=refused)
