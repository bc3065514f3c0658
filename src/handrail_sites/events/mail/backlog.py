"""The mail that has not gone: listing it for an organiser, and sending it again."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select, update

from handrail_sites.events.mail import letters
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import events, outbox, registrations, waiting

Pile = Literal["failed", "queued"]
PILES: tuple[Pile, ...] = ("failed", "queued")


class Unsent(NamedTuple):
    mail: Mail
    pile: Pile
    reason: str
    due_at: float
    claimed_until: float | None
    event_title: str | None

    def is_under_way(self, call: EventsCall) -> bool:
        return self.pile == "queued" and (self.claimed_until or 0) > call.now.timestamp()

    def is_still_true(self, call: EventsCall) -> bool:
        """As it would be judged on another attempt."""
        if self.mail.kind == "sign_in":
            return letters.link_is_wanted(call, self.mail)
        attempts = self.mail.attempts + (self.pile == "failed")
        return letters.letter_for(call, self.mail._replace(attempts=attempts)) is not None


_MAIL = [outbox.c[name] for name in Mail._fields]
_EVENT_ID = func.coalesce(registrations.c.event_id, waiting.c.event_id)
_UNSENT = (
    select(*_MAIL, outbox.c.status, outbox.c.reason, outbox.c.due_at, outbox.c.claimed_until)
    .add_columns(events.c.title)
    .select_from(outbox)
    .outerjoin(registrations, registrations.c.id == outbox.c.about)
    .outerjoin(waiting, waiting.c.id == outbox.c.about)
    .outerjoin(events, events.c.id == _EVENT_ID)
)


def counts(db: Connection) -> dict[Pile, int]:
    total = select(func.count()).select_from(outbox)
    return {pile: db.scalar(total.filter_by(status=pile)) or 0 for pile in PILES}


def of_messages(db: Connection) -> dict[tuple[str, str], int]:
    """How many copies of what organisers wrote have not gone, by the message's ID and the pile."""
    which = (outbox.c.detail, outbox.c.status)
    unsent = select(*which, func.count()).filter_by(kind="message").where(which[1].in_(PILES))
    return {(id, pile): count for id, pile, count in db.execute(unsent.group_by(*which))}


def on_pile(db: Connection, pile: Pile, offset: int, most: int) -> list[Unsent]:
    """Those with a reason first, and then the newest."""
    order = (outbox.c.reason == "", outbox.c.created_at.desc(), outbox.c.id)
    statement = _UNSENT.where(outbox.c.status == pile).order_by(*order).offset(offset).limit(most)
    return [_unsent(row) for row in db.execute(statement)]


def get(db: Connection, id: str) -> Unsent | None:
    row = db.execute(_UNSENT.where(outbox.c.id == id, outbox.c.status.in_(PILES))).first()
    return _unsent(row) if row else None


def send_again(db: Connection, pile: Pile, now: float, id: str | None = None) -> int:
    """Makes one mail due, or with no `id` the whole pile, and says how many that is.

    It leaves claims alone, so a mail that is under way does not go twice.
    """
    which: list[ColumnElement[bool]] = [outbox.c.status == pile]
    if id is not None:
        which.append(outbox.c.id == id)
    free = select(outbox.c.id).where(*which).correlate(None).with_for_update(skip_locked=True)
    statement = update(outbox).where(outbox.c.id.in_(free))
    if pile == "failed":
        statement = statement.values(status="queued", attempts=1, due_at=now, requeued_at=now)
    else:
        # One that is due already keeps its turn.
        statement = statement.values(
            due_at=case((outbox.c.due_at > now, now), else_=outbox.c.due_at)
        )
    return db.execute(statement).rowcount


def _unsent(row: Sequence[Any]) -> Unsent:
    return Unsent(Mail(*row[: len(_MAIL)]), *row[len(_MAIL) :])
