"""Mail that is to be sent, written in the transaction of the change that it tells of.

So a change that is rolled back sends nothing, and one that commits cannot lose its mail.
"""

import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select, update

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.tables import outbox

Kind = Literal[
    "confirmation",
    "cancellation",
    "change",
    "called_off",
    "reminder",
    "joined",
    "offer",
    "sign_in",
]
# "dropped" was no longer true when its turn came, and "failed" was refused for good.
Outcome = Literal["sent", "dropped", "failed"]

# In seconds.
BACK_OFF = (1, 2, 4, 8, 15, 30, 60, 120, 300)


class Recipient(Protocol):
    """A registration or a place on a waiting list."""

    @property
    def id(self) -> str: ...
    @property
    def email(self) -> str: ...
    @property
    def language(self) -> str: ...


class Mail(NamedTuple):
    id: str
    kind: Kind
    email: str
    language: str
    about: str
    detail: str
    created_at: float
    attempts: int = 0


_QUEUED = outbox.c.status == "queued"
_DUE = _QUEUED & (outbox.c.due_at <= bindparam("now"))
_WRITTEN = (*Mail._fields, "email_key", "due_at", "status")
_ADD = Query(insert(outbox).values({name: bindparam(name) for name in _WRITTEN}))
_NEXT = select(outbox.c.id).where(_DUE).order_by(outbox.c.due_at).limit(1).correlate(None)


def add(
    db: Connection, kind: Kind, recipients: Iterable[Recipient], now: datetime, detail: str = ""
) -> None:
    at = now.timestamp()
    rows = []
    for each in recipients:
        mail = Mail(secrets.token_hex(12), kind, each.email, each.language, each.id, detail, at)
        queued = {"email_key": email_key(each.email), "due_at": at, "status": "queued"}
        rows.append(mail._asdict() | queued)
    _ADD.run_many(db, rows)


def anything_due(db: Connection, now: float) -> bool:
    return db.scalar(_NEXT, {"now": now}) is not None


def claim(db: Connection, now: float, seconds: float) -> Mail | None:
    """The next mail that is due, which no other process will then see for that long."""
    statement = (
        update(outbox)
        .where(outbox.c.id == _NEXT.with_for_update(skip_locked=True).scalar_subquery())
        .values(due_at=now + seconds)
        .returning(*(outbox.c[name] for name in Mail._fields))
    )
    row = db.execute(statement, {"now": now}).first()
    return None if row is None else Mail(*row)


def put_off(db: Connection, now: float, id: str | None = None) -> None:
    """One mail, or with no `id` all that are due. Each failure makes the wait longer."""
    is_meant = _DUE if id is None else outbox.c.id == id
    which = select(outbox.c.id).where(is_meant).correlate(None)
    wait = case(dict(enumerate(BACK_OFF)), value=outbox.c.attempts, else_=BACK_OFF[-1])
    statement = update(outbox).where(outbox.c.id.in_(which.with_for_update(skip_locked=True)))
    db.execute(statement.values(due_at=now + wait, attempts=outbox.c.attempts + 1), {"now": now})


def settle(db: Connection, id: str, outcome: Outcome, copy: bytes | None = None) -> None:
    if outcome == "dropped":
        db.execute(delete(outbox).filter_by(id=id))
    else:
        db.execute(update(outbox).filter_by(id=id).values(status=outcome, copy=copy))


def copies(db: Connection, most: int) -> list[bytes]:
    """Newest first."""
    statement = select(outbox.c["copy"]).where(outbox.c["copy"].is_not(None))
    return list(db.scalars(statement.order_by(outbox.c.created_at.desc()).limit(most)))


def count_delayed(db: Connection) -> int:
    return db.scalar(select(func.count()).where(_QUEUED, outbox.c.attempts > 0)) or 0


def refused(db: Connection) -> set[str]:
    """The registrations and places to which the mail server lately refused to deliver."""
    return set(db.scalars(select(outbox.c.about).filter_by(status="failed")))


def erase(db: Connection, about: list[str], keys: list[str]) -> None:
    db.execute(delete(outbox).where(outbox.c.about.in_(about) | outbox.c.email_key.in_(keys)))
