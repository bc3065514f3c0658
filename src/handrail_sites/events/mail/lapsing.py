"""Cancelling the registrations whose address was not confirmed in time.

Nobody loses a seat because the mail server was down: the time runs only once the mail has left.
"""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Select, exists, select, update

from handrail.ledgers.sqlalchemy import Database, record_command
from handrail_sites.events import event_store, tables
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.accounts.retention import MAIL_LIFETIME
from handrail_sites.events.mail import confirming, outbox
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.waiting.offers import offer_seats

GRACE = 86_400  # seconds

_SEAT, _EVENT = tables.registrations.c, tables.events.c
_MAIL, _PROOF = tables.outbox.c, tables.proofs.c

# Only a sign-in since: anyone can type the address of someone who signed in last month.
_HAS_SIGNED_IN = exists().where(
    _PROOF.email_key == _SEAT.email_key, _PROOF.proven_at >= _SEAT.created_at
)
_IS_AT_RISK = _SEAT.checked_in_at.is_(None) & _SEAT.paid_at.is_(None) & ~_HAS_SIGNED_IN
_ITS_REQUEST = (_MAIL.about == _SEAT.id) & (_MAIL.kind == "confirmation")
# Written so, since a plain test of the status would draw SQLite to the index of the whole queue.
_REQUEST_IS_QUEUED = exists().where(_ITS_REQUEST, _MAIL.status.not_in(("sent", "failed")))


def can_lapse(registration: Registration) -> bool:
    """Someone who has come or has paid is real, whatever their address."""
    return registration.checked_in_at is None and registration.paid_at is None


def start_clock(db: Connection, mail: Mail, now: float) -> None:
    """Call it as a confirmation is settled, in that transaction. A repeat gives the time afresh."""
    registration = registrations.get(db, mail.about)
    if registration and registration.unconfirmed:
        event_store.get(db, registration.event_id, lock=True)
        addressed = (_SEAT.id == mail.about) & (_SEAT.email_key == email_key(mail.email))
        statement = update(tables.registrations).where(addressed, confirming.IS_UNCONFIRMED)
        db.execute(statement.values(lapses_at=now + GRACE))


def stop_clocks(db: Connection, event_id: str) -> None:
    """For an event that is on again. Nobody had a reason to confirm, so they are asked anew."""
    theirs = update(tables.registrations).filter_by(event_id=event_id)
    db.execute(theirs.where(confirming.IS_UNCONFIRMED).values(lapses_at=None))


def settle_unconfirmed(database: Database, now: datetime) -> None:
    """Each event has a transaction of its own, in which its seats are freed and offered again."""
    at = now.timestamp()
    is_left_alone = _IS_AT_RISK & ~_REQUEST_IS_QUEUED
    overdue = is_left_alone & (_SEAT.lapses_at <= at)
    never_asked = is_left_alone & _SEAT.lapses_at.is_(None)
    with database.transaction(writes=False) as db:
        due = _awaited(at).where(_HAS_SIGNED_IN | overdue | never_asked)
        event_ids = {row.event_id for row in db.execute(due)}
    for event_id in sorted(event_ids):
        with database.transaction() as db:
            # Read again under the lock: the person or another worker may have been quicker.
            event_store.get(db, event_id, lock=True)
            confirming.confirm(db, _those(db, event_id, at, _HAS_SIGNED_IN), now)
            _ask_once_more(db, _those(db, event_id, at, never_asked), now)
            _cancel(db, _those(db, event_id, at, overdue), now)
            offer_seats(db, event_id, now)


def _awaited(at: float) -> Select[str, str]:
    return select(_SEAT.id, _SEAT.event_id).where(
        confirming.IS_UNCONFIRMED,
        _SEAT.event_id.in_(
            select(_EVENT.id).where(
                _EVENT.confirm_address == 1, _EVENT.status == "published", _EVENT.ends_at > int(at)
            )
        ),
    )


def _those(
    db: Connection, event_id: str, at: float, condition: ColumnElement[bool]
) -> list[Registration]:
    ids = db.scalars(_awaited(at).where(_SEAT.event_id == event_id, condition)).all()
    return list(filter(None, (registrations.get(db, id) for id in ids)))


def _ask_once_more(db: Connection, unasked: list[Registration], now: datetime) -> None:
    """Their request was dropped, given up or made void. If this one never goes, they lapse."""
    latest = now.timestamp() + MAIL_LIFETIME + GRACE
    for each in unasked:
        db.execute(update(tables.registrations).filter_by(id=each.id).values(lapses_at=latest))
    outbox.add(db, "confirmation", unasked, now)


def _cancel(db: Connection, overdue: list[Registration], now: datetime) -> None:
    for each in overdue:
        registrations.cancel(db, each, None, "lapsed")
        record_command(db, "lapse_registration", each.id)
    refused = outbox.refused(db)
    to_tell = [each for each in overdue if each.id not in refused]
    outbox.add(db, "cancellation", to_tell, now, "lapsed")
