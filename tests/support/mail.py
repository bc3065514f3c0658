"""A real mail server on loopback, and reading what arrives there."""

import email
import email.policy
import re

from aiosmtpd.controller import Controller

from support.ports import free_port
from support.sites import eventually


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


class MailServer:
    """Keywords are aiosmtpd's. `answers` holds replies to RCPT by address, each used once."""

    def __init__(self, **options):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters = []
        self.answers = {}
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

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.answers:
            return self.answers.pop(address)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(Letter(envelope.content, envelope.rcpt_tos))
        return "250 OK"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def wait_until_sent(site):
    eventually(lambda: site.count("outbox WHERE status = 'queued'") == 0)


def mailbox(site, address, subject=""):
    """What the demo's mailbox holds for an address, oldest first, once nothing is queued."""
    wait_until_sent(site)
    rows = site.rows(
        "SELECT copy FROM outbox WHERE email_key = :key ORDER BY created_at", key=address.lower()
    )
    letters = (Letter(bytes(copy), [address]) for (copy,) in rows)
    return [letter for letter in letters if letter.subject.startswith(subject)]
