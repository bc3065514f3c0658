"""Mail that is to be sent, written in the transaction of the change that it tells of.

So a change that is rolled back sends nothing, and one that commits cannot lose its mail.
"""

import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from sqlalchemy import Connection, bindparam, case, delete, exists, func, insert, select, update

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
    "message",
    "test",
]
# "failed" is a refusal of the recipient. Nothing else is final.
Outcome = Literal["sent", "failed"]

# In seconds.
BACK_OFF = (1, 2, 4, 8, 15, 30, 60, 120, 300)
_LULL = 5  # between two mails on a connection that is working

# The lowest goes first. Every other kind is a notice. A cancellation ranks with tickets, so that
# it is not overtaken by the ticket of a new registration.
_PRIORITIES = {"sign_in": 0, "test": 0, "offer": 1, "confirmation": 1, "cancellation": 1}
_NOTICE = 2


class Recipient(Protocol):
    """A registration or a place on a waiting list."""

    @property
    def id(self) -> str: ...
    @property
    def email(self) -> str: ...
    @property
    def language(self) -> str: ...


class Addressee(NamedTuple):
    """The recipient of mail that is about no event's seat. `id` is the person who caused it."""

    id: str
    email: str
    language: str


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
_IS_CLAIMED = outbox.c.claimed_until.is_not(None)
_OTHER = outbox.alias()
# One at a time to an address, so that a slow one takes up only one connection.
_UNDER_WAY = select(_OTHER.c.email_key).where(_OTHER.c.claimed_until > bindparam("now"))
_DUE = _QUEUED & (outbox.c.due_at <= bindparam("now")) & outbox.c.email_key.not_in(_UNDER_WAY)
_WRITTEN = (*Mail._fields, "email_key", "due_at", "status", "priority")
_ADD = Query(insert(outbox).values({name: bindparam(name) for name in _WRITTEN}))
_ANY = select(outbox.c.id).where(_DUE).limit(1).correlate(None)
_NEXT = _ANY.order_by(outbox.c.priority, outbox.c.due_at)


def add(
    db: Connection, kind: Kind, recipients: Iterable[Recipient], now: datetime, detail: str = ""
) -> None:
    """Someone who was added without an address is passed over."""
    at = now.timestamp()
    queued = {"due_at": at, "status": "queued", "priority": _PRIORITIES.get(kind, _NOTICE)}
    rows = []
    for each in reachable(recipients):
        mail = Mail(secrets.token_hex(12), kind, each.email, each.language, each.id, detail, at)
        rows.append(mail._asdict() | queued | {"email_key": email_key(each.email)})
    _ADD.run_many(db, rows)


def reachable(recipients: Iterable[Recipient]) -> list[Recipient]:
    return [each for each in recipients if each.email]


def anything_due(db: Connection, now: float) -> bool:
    return db.scalar(_ANY, {"now": now}) is not None


def claim(db: Connection, now: float, seconds: float) -> Mail | None:
    """The next mail that is due, which no other process will then see for that long."""
    statement = (
        update(outbox)
        .where(outbox.c.id == _NEXT.with_for_update(skip_locked=True).scalar_subquery())
        .values(claimed_until=now + seconds)
        .returning(*(outbox.c[name] for name in Mail._fields))
    )
    row = db.execute(statement, {"now": now}).first()
    return None if row is None else Mail(*row)


def renew(db: Connection, ids: list[str], until: float) -> None:
    """Only claims that have not been released meanwhile."""
    held = select(outbox.c.id).where(outbox.c.id.in_(ids), _QUEUED, _IS_CLAIMED).correlate(None)
    statement = update(outbox).where(outbox.c.id.in_(held.with_for_update(skip_locked=True)))
    db.execute(statement.values(claimed_until=until))


def release(db: Connection, id: str) -> None:
    """It keeps its turn."""
    db.execute(update(outbox).filter_by(id=id).values(claimed_until=None))


def is_moving(db: Connection, now: float) -> bool:
    """Whether any worker has a mail under way, or has only just settled one."""
    return bool(db.scalar(select(exists().where(outbox.c.claimed_until > now - _LULL))))


def put_off(db: Connection, now: float, id: str | None = None, reason: str = "") -> None:
    """One mail, or with no `id` all that are due. Each failure makes the wait longer."""
    due = select(outbox.c.id).where(_DUE).correlate(None).with_for_update(skip_locked=True)
    wait = case(dict(enumerate(BACK_OFF)), value=outbox.c.attempts, else_=BACK_OFF[-1])
    statement = (
        update(outbox)
        .where(outbox.c.id.in_(due) if id is None else outbox.c.id == id)
        .values(due_at=now + wait, attempts=outbox.c.attempts + 1)
        .values(reason=reason, claimed_until=None)
    )
    db.execute(statement, {"now": now} if id is None else {})


def settle(
    db: Connection, id: str, outcome: Outcome, now: float, reason: str, copy: bytes | None
) -> None:
    settled = {"status": outcome, "claimed_until": now, "reason": reason, "copy": copy}
    db.execute(update(outbox).filter_by(id=id).values(settled))


def drop(db: Connection, id: str) -> None:
    """It was no longer true when its turn came."""
    db.execute(delete(outbox).filter_by(id=id))


def withdraw(db: Connection, kind: Kind, about: str) -> None:
    """Such mail as is not under way, and has not been settled."""
    db.execute(delete(outbox).filter_by(kind=kind, about=about, claimed_until=None))


def unsent_offers(db: Connection, place_ids: list[str]) -> dict[str, float]:
    """Since when each has been queued, for those of the places whose offer still is."""
    since = func.coalesce(outbox.c.requeued_at, outbox.c.created_at)
    offers = select(outbox.c.about, since, outbox.c.status).filter_by(kind="offer")
    # The status is not in the query, where it would draw SQLite to the index of the whole queue.
    rows = db.execute(offers.where(outbox.c.about.in_(place_ids)))
    return {about: at for about, at, status in rows if status == "queued"}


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
