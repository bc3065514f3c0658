"""Events as JSON or CSV, which import as the same events. Only JSON holds their questions."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from handrail_sites.events.event import Event, write_topics

# Text that already starts with apostrophes gets one more, so that the guard can be taken off.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_COLUMNS = (
    "id",
    "title",
    "starts_at",
    "ends_at",
    "timezone",
    "all_day",
    "location",
    "venue",
    "price",
    "fee",
    "level",
    "capacity",
    "deadline",
    "status",
    "summary",
    "topics",
    "summary_format",
    "slug",
    "map_url",
    "host",
    "public_contact",
    "attendee_info",
    "opens_at",
    "per_person",
    "confirm_address",
)


def as_json(events: Iterable[Event], now: datetime) -> bytes:
    """A list with one event to a line."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    lines = b",\n".join(encode(_details(event, now)).encode() for event in events)
    return b"[\n%b\n]\n" % lines if lines else b"[]\n"


def as_csv(events: Iterable[Event]) -> bytes:
    rows = ([_cell(event, column) for column in _COLUMNS] for event in events)
    return spreadsheet(_COLUMNS, rows)


def _cell(event: Event, column: str) -> object:
    value = event.contact if column == "public_contact" else getattr(event, column)
    if column == "per_person" and value is None:
        return "unlimited"  # an empty cell would give a new event the usual limit
    if isinstance(value, tuple):
        return write_topics(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.isoformat() if isinstance(value, datetime) else value


def _details(event: Event, now: datetime) -> dict[str, object]:
    return {
        "id": event.id,
        "title": event.title,
        "summary": event.summary,
        "startsAt": event.starts_at.isoformat(),
        "endsAt": event.ends_at.isoformat(),
        "location": event.location,
        "venue": event.venue,
        "price": event.price,
        "level": event.level,
        "capacity": event.capacity,
        "remainingCapacity": event.seats_left,
        "registrationDeadline": event.closes_at.isoformat(),
        "state": event.state(now),
        "url": event.path,
        "registrationUrl": f"/events/{event.id}/register",
        "timezone": event.timezone,
        "fee": event.fee,
        "allDay": event.all_day,
        "status": event.status,
        "closesAtStart": event.deadline is None,
        "topics": event.topics,
        "summaryFormat": event.summary_format,
        "slug": event.slug,
        "mapUrl": event.map_url,
        "host": event.host,
        "publicContact": event.contact,
        "attendeeInfo": event.attendee_info,
        "opensAt": event.opens_at.isoformat() if event.opens_at else None,
        "perPerson": event.per_person,
        "confirmAddress": event.confirm_address,
        "questions": [question._asdict() for question in event.questions],
    }


def spreadsheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """`None` is an empty cell, and text that could be a formula gets a leading apostrophe."""
    output = io.BytesIO()
    # Excel assumes the system's legacy encoding unless there is a byte-order mark.
    with io.TextIOWrapper(output, encoding="utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(map(_guarded, header))
        writer.writerows(map(_guarded, row) for row in rows)
        text.flush()
        return output.getvalue()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `spreadsheet` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
