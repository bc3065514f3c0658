"""Organisers' files, kept between the preview and the import so that any worker can read them."""

import secrets
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from handrail_sites.events.tables import uploads


class Stored(NamedTuple):
    id: str
    name: str
    created_at: float


def add(db: Connection, person: str, name: str, content: bytes, now: datetime) -> str:
    id = secrets.token_hex(12)
    row = {"id": id, "person": person, "name": name, "created_at": now.timestamp()}
    db.execute(insert(uploads), row | {"content": content})
    return id


def get(db: Connection, person: str, id: str) -> Stored | None:
    statement = select(*(uploads.c[name] for name in Stored._fields))
    row = db.execute(statement.filter_by(id=id, person=person)).first()
    return None if row is None else Stored(*row)


def content(db: Connection, id: str) -> bytes:
    return bytes(db.scalar(select(uploads.c.content).filter_by(id=id)) or b"")


def remove(db: Connection, id: str) -> None:
    db.execute(delete(uploads).filter_by(id=id))
