"""Empty the outbox. Each mail is claimed, sent outside any transaction, and then settled."""

import logging
import threading
import time
from collections.abc import Callable

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.mail import letters, outbox, smtp
from handrail_sites.events.mail.message import Message, compose
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import site

log = logging.getLogger("handrail")

# Seconds after which a mail whose process died is anyone's again. Longer than sending can take.
CLAIM = 60


class Postman:
    def __init__(self, database: Database, settings: EventsSettings) -> None:
        self._database = database
        self._settings = settings
        self._host = Host(site, database, settings=settings)

    def deliver(self, stopping: threading.Event) -> None:
        """Everything that is due: to the mail server, or with none to the demo's mailbox."""
        with self._database.transaction(writes=False) as db:
            if not outbox.anything_due(db, time.time()):
                return
        if self._settings.smtp_url is None:
            self._each(self._keep, stopping)
            return
        try:
            with smtp.connect(self._settings.smtp_url, self._settings.mail_domain) as send:
                self._each(lambda mail, message: self._send(send, mail, message), stopping)
        except OSError as error:
            cause = f"{type(error).__name__} {getattr(error, 'smtp_code', '')}".strip()
            log.warning("The mail server cannot be used (%s). Mail will be tried again.", cause)
            with self._database.transaction() as db:
                outbox.put_off(db, time.time())

    def _each(self, handle: Callable[[Mail, Message], None], stopping: threading.Event) -> None:
        """Keeps each mail from being lost, and from being sent by two workers at once.

        Its claim commits first, so others pass it by. It is sent with no lock held, so a slow
        server delays no visitor. It is settled last, so a crash can repeat it but never lose it.
        """
        while not stopping.is_set():
            with self._database.transaction() as db:
                mail = outbox.claim(db, time.time(), CLAIM)
                if mail is None:
                    return
                call = self._host.background_call(db, mail.language)
                write = letters.sign_in_letter if mail.kind == "sign_in" else letters.event_letter
                letter = write(call, mail)
                if letter is None:
                    outbox.settle(db, mail.id, "dropped")
                    continue
            handle(mail, compose(call, mail, letter))

    def _keep(self, mail: Mail, message: Message) -> None:
        with self._database.transaction() as db:
            outbox.settle(db, mail.id, "sent", message.content)

    def _send(self, send: Callable[[Message], None], mail: Mail, message: Message) -> None:
        try:
            send(message)
        except smtp.NotAccepted as refusal:
            log.warning("The mail server answered %s to mail %s.", refusal.code, mail.id)
            self._settle(mail, "failed" if refusal.for_good else None)
        except OSError:
            self._settle(mail, None)
            raise
        else:
            self._settle(mail, "sent")

    def _settle(self, mail: Mail, outcome: outbox.Outcome | None) -> None:
        """None is to try it again later."""
        # An import may hold the database for a while, and giving up would send the mail twice.
        deadline = time.monotonic() + CLAIM
        while True:
            try:
                with self._database.transaction() as db:
                    if outcome is None:
                        return outbox.put_off(db, time.time(), mail.id)
                    return outbox.settle(db, mail.id, outcome)
            except Exception:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
