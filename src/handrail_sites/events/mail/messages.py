"""What organisers write to an event's people: drafts, the record, and who gets a message."""

import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail_sites.events.event import Event
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.tables import messages as table
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place

Audience = Literal["registered", "checked_in", "unpaid", "waiting"]
AUDIENCES: tuple[Audience, ...] = get_args(Audience)

ID_PATTERN = r"^msg-[0-9a-f]{16}$"
MAX_SUBJECT = 150
MAX_BODY = 10_000

Member = Registration | Place


class WrittenMessage(NamedTuple):
    id: str
    event_id: str
    audience: Audience
    subject: str
    body: str  # Markdown
    created_at: float  # when it was last saved, or sent
    recipients: int = 0
    made_by: str | None = None  # the confirmation that sent it

    @property
    def is_sent(self) -> bool:
        return self.made_by is not None


_ALL = select(*(table.c[name] for name in WrittenMessage._fields))


def new_id() -> str:
    return f"msg-{secrets.token_hex(8)}"


def get(db: Connection, id: str) -> WrittenMessage | None:
    row = db.execute(_ALL.filter_by(id=id)).first()
    return WrittenMessage(*row) if row else None


def of_event(db: Connection, event_id: str) -> list[WrittenMessage]:
    """Newest first."""
    statement = _ALL.filter_by(event_id=event_id).order_by(table.c.created_at.desc())
    return [WrittenMessage(*row) for row in db.execute(statement)]


def put(db: Connection, message: WrittenMessage) -> None:
    values = message._asdict()
    statement = insert(table).values(values)
    db.execute(statement.on_conflict_do_update(index_elements=["id"], set_=values))


def remove(db: Connection, id: str) -> None:
    db.execute(delete(table).filter_by(id=id))


def audiences_of(db: Connection, event: Event) -> dict[Audience, list[Member]]:
    """Those who have no address are among them."""
    everyone: Sequence[Member] = [
        *registrations.of_event(db, event.id),
        *places.in_line(db, event.id),
    ]
    return {
        audience: [each for each in everyone if belongs(each, audience, event)]
        for audience in AUDIENCES
    }


def belongs(member: Member, audience: Audience, event: Event) -> bool:
    if isinstance(member, Place):
        # Calling the event off closes its line, and must not stop a message that is on its way.
        is_called_off = member.status == "closed" and event.status != "published"
        return audience == "waiting" and (member.is_in_line or is_called_off)
    among: dict[Audience, bool] = {
        "registered": True,
        "checked_in": member.checked_in_at is not None,
        "unpaid": event.price == "paid" and member.paid_at is None,
        "waiting": False,
    }
    return member.is_active and among[audience]
