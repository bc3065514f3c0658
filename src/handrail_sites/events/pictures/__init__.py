"""Covers and the logo, kept in the database under a hash of their content.

Pillow is imported at first need, since a worker's memory is tight.
"""

import hashlib
import re
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection, delete, exists, select
from sqlalchemy.dialects.postgresql import insert
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from handrail import Refusal
from handrail.ledgers.sqlalchemy import Database, lock
from handrail_sites.events.tables import branding, events, pictures

if TYPE_CHECKING:
    from handrail_sites.events.pictures.encoding import Picture

MAX_BYTES = 10 * 1024 * 1024

_ID = re.compile(r"[0-9a-f]{32}")
_HEADERS = {
    "cache-control": "public, max-age=31536000, immutable",
    "content-security-policy": "default-src 'none'",
    "x-content-type-options": "nosniff",
}


def add(db: Connection, content: bytes, kind: Literal["cover", "logo"]) -> str:
    return store(db, read(content, kind))


def read(content: bytes, kind: Literal["cover", "logo"]) -> "Picture":
    """The pixels and nothing else of the file. A refusal is about the field `file`."""
    from handrail_sites.events.pictures.encoding import encode

    if len(content) > MAX_BYTES:
        message = "The picture is larger than 10 MB. Save a smaller copy and choose that."
        raise Refusal("INVALID_INPUT", "TOO_LARGE", message, data={"field": "file"})
    return encode(content, kind)


def store(db: Connection, picture: "Picture") -> str:
    id = hashlib.sha256(picture.content).hexdigest()[:32]
    # Or else the same picture could be forgotten as unused just as this use of it begins.
    lock(db, "pictures")
    db.execute(insert(pictures).on_conflict_do_nothing(), {"id": id, **picture._asdict()})
    return id


def forget_if_unused(db: Connection, id: str | None) -> None:
    """Call it once what showed the picture is changed or gone."""
    if not id:
        return
    lock(db, "pictures")
    as_cover = exists().where(events.c.cover == id)
    as_logo = exists().where(branding.c.name == "logo", branding.c.value == id)
    db.execute(delete(pictures).where(pictures.c.id == id, ~as_cover, ~as_logo))


def path(id: str, small: bool = False) -> str:
    return f"/pictures/{id}/small" if small else f"/pictures/{id}"


def routes(database: Database) -> list[Route]:
    """They start no session, so that any cache may keep what they send."""

    def route(small: bool) -> Route:
        column = pictures.c.small if small else pictures.c.content

        def picture(request: Request) -> Response:
            id = request.path_params["id"]
            if not _ID.fullmatch(id):
                return Response(status_code=404)
            with database.transaction(writes=False) as db:
                row = db.execute(select(column, pictures.c.media_type).filter_by(id=id)).first()
            if row is None:
                return Response(status_code=404)
            return Response(row[0], headers=_HEADERS, media_type=row.media_type)

        return Route(path("{id}", small), picture)

    return [route(small=False), route(small=True)]
