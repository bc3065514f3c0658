"""A real mail server on loopback, and reading what arrives there."""

import asyncio
import email
import email.policy
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from aiosmtpd.controller import Controller

from handrail_sites.events.mail import outbox
from handrail_sites.events.registering import registrations
from support.organising import MEETUP
from support.ports import free_port
from support.sites import eventually

_WAITERS = ThreadPoolExecutor(32)  # more than a site has connections, so that each can be held up


class Letter:
    def __init__(self, content, recipients):
        self.recipients = recipients
        self.message = email.message_from_string(content.decode(), policy=email.policy.default)
        self.subject = str(self.message["Subject"])
        self.text = self.message.get_body(("plain",)).get_content()

    def path(self, start):
        """The path of its link that begins so."""
        return re.search(rf"https?://[^/\s]+({start}\S*)", self.text)[1]

    def part(self, content_type):
        parts = (p for p in self.message.walk() if p.get_content_type() == content_type)
        return next(parts).get_content()


class Turn(NamedTuple):
    address: str
    letter: Letter | None
    accepted: int  # on this connection
    hang_up: Callable[[], None]


class MailServer:
    """Keywords are aiosmtpd's. `answers` holds replies to RCPT by address, each used once.

    `faults` holds a function for any of EHLO, MAIL, RCPT and DATA. It is given the `Turn`, and
    may wait, or return a reply that refuses. That for DOT runs once the mail has been kept.
    """

    def __init__(self, **options):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters = []
        self.answers = {}
        self.faults = {}
        self._options = {"server_hostname": "localhost", "ready_timeout": 30} | options
        self._controller = None

    def start(self):
        self._controller = Controller(self, "127.0.0.1", self.port, **self._options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def to(self, address, subject=""):
        return [
            letter
            for letter in self.letters
            if address in letter.recipients and letter.subject.startswith(subject)
        ]

    def wait_for(self, address, subject=""):
        """The latest such letter, once there is one."""
        return eventually(lambda: self.to(address, subject))[-1]

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        refusal = await self._fault("EHLO", server, "")
        if refusal:
            await server.push(refusal)
            server.transport.close()
        session.host_name = hostname
        return responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        refusal = await self._fault("MAIL", server, address)
        if not refusal:
            envelope.mail_from = address
        return refusal or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        refusal = self.answers.pop(address, None) or await self._fault("RCPT", server, address)
        if not refusal:
            envelope.rcpt_tos.append(address)
        return refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        letter = Letter(envelope.content, envelope.rcpt_tos)
        refusal = await self._fault("DATA", server, letter.recipients[0], letter)
        if refusal:
            return refusal
        self.letters.append(letter)
        server.accepted = getattr(server, "accepted", 0) + 1
        return await self._fault("DOT", server, letter.recipients[0], letter) or "250 OK"

    async def _fault(self, stage, connection, address, letter=None):
        if stage not in self.faults:
            return None
        loop = asyncio.get_running_loop()
        hang_up = partial(loop.call_soon_threadsafe, connection.transport.abort)
        turn = Turn(address, letter, getattr(connection, "accepted", 0), hang_up)
        return await loop.run_in_executor(_WAITERS, self.faults[stage], turn)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def crowd(site, count, kind="confirmation", event_id=MEETUP):
    """Registers that many at once, with a mail of that kind for each. Returns their addresses."""
    now = datetime.now(UTC)
    people = [
        registrations.Registration(
            id=registrations.new_id(),
            event_id=event_id,
            person=f"person{number}",
            attendee_name=f"Guest {number}",
            email=f"guest{number}@example.com",
            language="en",
            status="active",
            created_at=now.timestamp(),
            made_by=None,
        )
        for number in range(count)
    ]
    with site.database.transaction() as db:
        for each in people:
            registrations.add(db, each)
        outbox.add(db, kind, people, now, "place" if kind == "change" else "")
    return [each.email for each in people]


def add_attendee(site, email, **fields):
    """As an import does, with no mail. Returns the registration."""
    added = registrations.Registration(
        id=registrations.new_id(),
        event_id=MEETUP,
        person=registrations.ADDED_PERSON,
        attendee_name="Added Guest",
        email=email,
        language="en",
        created_at=datetime.now(UTC).timestamp(),
        made_by=None,
        origin="import",
    )._replace(**fields)
    with site.database.transaction() as db:
        registrations.add(db, added)
    return added


def recipients(smtp):
    return sorted(letter.recipients[0] for letter in smtp.letters)


def wait_until_sent(site, seconds=30):
    eventually(lambda: site.count("outbox WHERE status = 'queued'") == 0, seconds)


def mailbox(site, address, subject=""):
    """What the demo's mailbox holds for an address, oldest first, once nothing is queued."""
    wait_until_sent(site)
    rows = site.rows(
        "SELECT copy FROM outbox WHERE email_key = :key ORDER BY created_at", key=address.lower()
    )
    letters = (Letter(bytes(copy), [address]) for (copy,) in rows)
    return [letter for letter in letters if letter.subject.startswith(subject)]
