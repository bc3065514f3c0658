"""Where mail leaves the outbox, written out, and where what became of it is recorded.

A mail's claim commits first, so others pass it by. It is sent with no lock held, so a slow server
delays no visitor. It is settled last, so a crash can repeat it but never lose it.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events import branding
from handrail_sites.events.mail import lapsing, letters, outbox
from handrail_sites.events.mail.mime import Message, compose
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import site
from handrail_sites.events.waiting.offers import resume_hold

# In seconds.
CLAIM = 60  # after which a mail is anyone's again, unless its process lives to renew the claim
_PERSISTENCE = 600  # for which an outcome waits for the database


class Parcel(NamedTuple):
    mail: Mail
    message: Message
    tokens: list[str]  # of its private links


class Desk:
    def __init__(self, database: Database, settings: EventsSettings) -> None:
        self._database = database
        self._settings = settings
        self._host = Host(site, database, settings=settings)

    def anything_due(self) -> bool:
        with self._database.transaction(writes=False) as db:
            return outbox.anything_due(db, time.time())

    def take(self) -> Parcel | None:
        """Claims the next mail that is still true."""
        while True:
            with self._database.transaction() as db:
                mail = outbox.claim(db, time.time(), CLAIM)
                if mail is None:
                    return None
                call = self._host.background_call(db, mail.language)
                letter = letters.letter_for(call, mail)
                if letter is None:
                    outbox.drop(db, mail.id)
                    continue
                brand = branding.of(call)
            paths = [letter.ticket, *letter.links.values()]
            tokens = [path.rpartition("/")[2] for path in paths if not path.startswith("/events/")]
            return Parcel(mail, compose(call, mail, letter, brand), tokens)

    def renew(self, mails: list[Mail]) -> None:
        with self._database.transaction() as db:
            outbox.renew(db, [mail.id for mail in mails], time.time() + CLAIM)

    def settle(
        self, mail: Mail, outcome: outbox.Outcome, *, reason: str = "", copy: bytes | None = None
    ) -> None:
        def record(db: Connection, now: float) -> None:
            if mail.kind == "offer" and self._settings.smtp_url:
                resume_hold(db, mail.about, now)
            elif mail.kind == "confirmation":
                lapsing.start_clock(db, mail, now)
            outbox.settle(db, mail.id, outcome, now, reason, copy)

        self._insist(record)

    def put_back(self, mail: Mail) -> None:
        self._insist(lambda db, _: outbox.release(db, mail.id))

    def put_off(self, mail: Mail, reason: str) -> None:
        self._insist(lambda db, now: outbox.put_off(db, now, mail.id, reason))

    def put_off_all(self, reason: str) -> None:
        """Unless another connection is getting through: a server may allow only so many."""
        with self._database.transaction() as db:
            if not outbox.is_moving(db, time.time()):
                outbox.put_off(db, time.time(), reason=reason)

    def _insist(self, record: Callable[[Connection, float], None]) -> None:
        # An import may hold the database for a while, and giving up would send the mail twice.
        deadline = time.monotonic() + _PERSISTENCE
        while True:
            try:
                with self._database.transaction() as db:
                    return record(db, time.time())
            except Exception:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
