"""An event's attendees as a file."""

import json
from datetime import datetime

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.event import Event
from handrail_sites.events.files.exporting import spreadsheet
from handrail_sites.events.organiser.access import any_event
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
    rows = []
    for each in registrations.of_event(db, event.id):
        times = local(each.created_at), local(each.checked_in_at)
        rows.append((*_listed(each).values(), *times, "yes" if each.id in waited else "no"))
    return spreadsheet((*_COLUMNS, "registeredAt", "checkedInAt", "fromWaitingList"), rows)


def as_json(db: Connection, event: Event) -> bytes:
    listed = [_listed(each) for each in registrations.of_event(db, event.id)]
    return json.dumps(listed, ensure_ascii=False, indent=2).encode() + b"\n"


def _listed(registration: Registration) -> dict[str, str]:
    return {column: getattr(registration, field) for column, field in _COLUMNS.items()}
