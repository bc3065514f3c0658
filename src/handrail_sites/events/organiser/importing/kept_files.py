"""Uploaded files, kept in the database until they are imported, so that any worker can read one."""

import secrets
import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, delete, func, insert, select

from handrail import Refusal, uploaded_file
from handrail_sites.events.files.importing import FileProblem
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import uploads

_REMEMBERED = 600  # seconds

_Row = TypeVar("_Row")


class KeptFile(NamedTuple):
    id: str
    name: str
    created_at: float
    size: int  # in bytes


class _ReadFile(NamedTuple):
    until: float
    rows: list[Any]
    notices: list[FileProblem]


# The last file of attendees read. A large one takes seconds, which the preview can spare but the
# import's own transaction should not.
_last: dict[tuple[str, Hashable], _ReadFile] = {}


def keep(call: EventsCall, event_id: str | None = None) -> str:
    """The form's file: of that event's attendees, or else of events. Gives its ID."""
    id, file = secrets.token_hex(12), uploaded_file(call)
    row = {"id": id, "person": call.person, "name": file.name, "content": file.content}
    call.db.execute(
        insert(uploads), row | {"created_at": call.now.timestamp(), "event_id": event_id}
    )
    return id


def own(call: EventsCall, id: str, event_id: str | None = None) -> KeptFile:
    wanted = select(
        uploads.c.id, uploads.c.name, uploads.c.created_at, func.length(uploads.c.content)
    )
    wanted = wanted.filter_by(id=id, person=call.person, event_id=event_id)
    row = call.db.execute(wanted).first() if id.isalnum() else None
    if row is None:
        raise Refusal(
            "NOT_FOUND", "UPLOAD_NOT_FOUND", "This file was imported already, or is no longer kept."
        )
    return KeptFile(*row)


def content_of(db: Connection, file: KeptFile) -> bytes:
    return bytes(db.scalar(select(uploads.c.content).filter_by(id=file.id)) or b"")


def rows_of(
    db: Connection,
    file: KeptFile,
    read: Callable[[bytes], list[_Row]],
    options: Hashable,
    notices: list[FileProblem],
) -> list[_Row]:
    """`options` is all else that `read` depends on, and `notices` the list that it adds to."""
    remembered = _last.get((file.id, options))
    if remembered:
        notices += remembered.notices
        return remembered.rows
    _last.clear()
    rows = read(content_of(db, file))
    _last[file.id, options] = _ReadFile(time.monotonic() + _REMEMBERED, rows, notices)
    return rows


def free_abandoned_preview() -> None:
    if any(time.monotonic() > read.until for read in list(_last.values())):
        _last.clear()


def forget(db: Connection, id: str) -> None:
    db.execute(delete(uploads).filter_by(id=id))
    _last.clear()


def cannot_be_imported() -> Refusal:
    return Refusal(
        "CONFLICT",
        "IMPORT_REFUSED",
        "This file cannot be imported as things now stand. Reload the page to see why.",
    )
