"""Uploaded files, kept in the database until they are imported, so that any worker can read one."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from handrail import Refusal, uploaded_file
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import uploads


class KeptFile(NamedTuple):
    id: str
    name: str
    created_at: float

    def content(self, db: Connection) -> bytes:
        return bytes(db.scalar(select(uploads.c.content).filter_by(id=self.id)) or b"")


def keep(call: EventsCall, event_id: str | None = None) -> str:
    """The form's file: of that event's attendees, or else of events. Gives its ID."""
    id, file = secrets.token_hex(12), uploaded_file(call)
    row = {"id": id, "person": call.person, "name": file.name, "content": file.content}
    call.db.execute(
        insert(uploads), row | {"created_at": call.now.timestamp(), "event_id": event_id}
    )
    return id


def own(call: EventsCall, id: str, event_id: str | None = None) -> KeptFile:
    wanted = select(uploads.c.id, uploads.c.name, uploads.c.created_at)
    wanted = wanted.filter_by(id=id, person=call.person, event_id=event_id)
    row = call.db.execute(wanted).first() if id.isalnum() else None
    if row is None:
        raise Refusal(
            "NOT_FOUND", "UPLOAD_NOT_FOUND", "This file was imported already, or is no longer kept."
        )
    return KeptFile(*row)


def forget(db: Connection, id: str) -> None:
    db.execute(delete(uploads).filter_by(id=id))


def cannot_be_imported() -> Refusal:
    return Refusal(
        "CONFLICT",
        "IMPORT_REFUSED",
        "This file cannot be imported as things now stand. Reload the page to see why.",
    )
