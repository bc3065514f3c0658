"""Showing that a registration's address is real, where its event demands that.

Until then its mail holds a link in place of the ticket. `lapsing.py` has what happens otherwise.
"""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, select, update

from handrail_sites.events import event_store
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.mail import outbox
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import registrations as table

IS_UNCONFIRMED = (table.c.unconfirmed == 1) & (table.c.status == "active")


def link_path(call: EventsCall, registration: Registration) -> str:
    """Only for mail. Whoever registered sees the manage link, so that one proves nothing."""
    return f"/confirm/{call.sign('confirm', _named(registration))}"


def registration_of_link(
    call: EventsCall, token: str, *, lock: bool = False
) -> Registration | None:
    """None too if its address has been corrected since: the link went to someone else."""
    named = call.unsign("confirm", token)
    registration = registrations.get(call.db, named.split()[0], lock=lock) if named else None
    return registration if registration and _named(registration) == named else None


def confirm(db: Connection, confirmed: Sequence[Registration], now: datetime) -> None:
    """Each is then sent its ticket, once. Their events are locked already."""
    for each in confirmed:
        statement = update(table).where(table.c.id == each.id, IS_UNCONFIRMED)
        if db.execute(statement.values(unconfirmed=0, lapses_at=None)).rowcount:
            # A request that has not left yet would now be written as a second ticket.
            outbox.withdraw(db, "confirmation", each.id)
            outbox.add(db, "confirmation", [each], now)


def confirm_by_sign_in(db: Connection, key: str, now: datetime) -> None:
    """A sign-in link went to the address too, so using it confirms all that wait for that."""
    theirs = select(table.c.event_id).where(table.c.email_key == key, IS_UNCONFIRMED)
    for event_id in event_store.get_many(db, set(db.scalars(theirs)), lock=True):
        confirm(db, registrations.of_address(db, event_id, key), now)


def _named(registration: Registration) -> str:
    # A hash, because a token can be read and ends up in logs.
    address = hashlib.sha256(email_key(registration.email).encode()).hexdigest()[:16]
    return f"{registration.id} {address}"
