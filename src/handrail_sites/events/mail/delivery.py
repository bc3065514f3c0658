"""Empty the outbox: with one courier, and one more whenever a slow address holds them all up."""

import threading
import time

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.mail.courier import Courier
from handrail_sites.events.mail.desk import CLAIM, Desk
from handrail_sites.events.settings import EventsSettings

MOST_COURIERS = 10

# In seconds.
_TICK = 0.1
_RENEWAL = CLAIM / 12


class Postman:
    def __init__(self, database: Database, settings: EventsSettings) -> None:
        self._desk = Desk(database, settings)
        self._settings = settings
        # They outlast a `deliver` that loses the database, and the next one looks after them.
        self._couriers: list[Courier] = []
        self._renewed_at = 0.0

    def deliver(self, stopping: threading.Event) -> None:
        """Everything that is due: to the mail server, or with none to the demo's mailbox."""
        if self._settings.smtp_url:
            self._send_all(self._settings.smtp_url, stopping)
        elif self._desk.anything_due():
            self._keep_all(stopping)

    def _keep_all(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            parcel = self._desk.take()
            if parcel is None:
                return
            self._desk.settle(parcel.mail, "sent", copy=parcel.message.content)

    def _send_all(self, url: str, stopping: threading.Event) -> None:
        """Even when stopping it waits for the mail under way, which would otherwise go twice."""
        while True:
            self._couriers = [each for each in self._couriers if each.is_alive()]
            self._renew_claims()
            if not stopping.is_set() and self._needs_a_courier():
                courier = Courier(self._desk, url, self._settings.mail_domain, stopping)
                courier.start()
                self._couriers.append(courier)
            if not self._couriers:
                return
            time.sleep(_TICK)

    def _needs_a_courier(self) -> bool:
        all_held_up = all(each.is_held_up for each in self._couriers)
        return all_held_up and len(self._couriers) < MOST_COURIERS and self._desk.anything_due()

    def _renew_claims(self) -> None:
        """So no other worker takes a mail for which this one is still awaiting the answer."""
        now = time.time()
        mails = list(filter(None, (each.carrying for each in self._couriers if each.is_held_up)))
        if mails and abs(now - self._renewed_at) > _RENEWAL:
            self._desk.renew(mails)
            self._renewed_at = now
