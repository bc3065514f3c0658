"""An event's attendees as a spreadsheet, for the back office and the command alike."""

from datetime import datetime

from sqlalchemy import Connection

from handrail_sites.events.event import Event
from handrail_sites.events.files.exporting import spreadsheet
from handrail_sites.events.store import registrations, waiting

COLUMNS = ("registrationId", "attendeeName", "email", "status")


def as_spreadsheet(db: Connection, event: Event) -> bytes:
    """Times are in the event's zone, written as a spreadsheet reads them."""

    def local(at: float | None) -> str | None:
        zone = event.starts_at.tzinfo
        return None if at is None else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M:%S}"

    waited = waiting.accepted_registrations(db, event.id)
    rows = (
        (
            each.id,
            each.attendee_name,
            each.email,
            each.status,
            local(each.created_at),
            local(each.checked_in_at),
            "yes" if each.id in waited else "no",
        )
        for each in registrations.of_event(db, event.id)
    )
    return spreadsheet((*COLUMNS, "registeredAt", "checkedInAt", "fromWaitingList"), rows)
