"""A thread that takes mail to the server, on one connection at a time, until none is due."""

import logging
import threading
import time

from handrail_sites.chore import log_failure
from handrail_sites.events.mail import smtp
from handrail_sites.events.mail.desk import Desk, Parcel
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.mail.replies import fit_to_keep

log = logging.getLogger("handrail")

PATIENCE = 1  # seconds over one mail, after which the rest should not wait for it


class Courier(threading.Thread):
    def __init__(self, desk: Desk, url: str, own_name: str, stopping: threading.Event) -> None:
        super().__init__(daemon=True)
        self._desk = desk
        self._url = url
        self._own_name = own_name
        self._stopping = stopping
        self._set_out_at = 0.0
        self.carrying: Mail | None = None

    @property
    def is_held_up(self) -> bool:
        return self.carrying is not None and time.monotonic() - self._set_out_at > PATIENCE

    def run(self) -> None:
        try:
            self._deliver()
        except Exception as error:
            log_failure(error)
            self._stopping.wait(PATIENCE)

    def _deliver(self) -> None:
        try:
            goes_on = True
            while goes_on:
                with smtp.connect(self._url, self._own_name) as conversation:
                    goes_on = self._use(conversation)
        except OSError as error:
            cause = smtp.for_the_log(error)
            log.warning("The mail server cannot be used (%s). Mail will be tried again.", cause)
            self._desk.put_off_all(self._kept(smtp.reason_of(error), []))
            # No other courier sets out meanwhile.
            self._stopping.wait(PATIENCE)

    def _use(self, conversation: smtp.Conversation) -> bool:
        """Says whether to go on with a new connection."""
        while not self._stopping.is_set():
            parcel = self._desk.take()
            if parcel is None:
                return False
            self._set_out_at = time.monotonic()
            self.carrying = parcel.mail
            try:
                is_usable = self._hand_over(conversation, parcel)
            finally:
                self.carrying = None
            if not is_usable:
                return True
        return False

    def _hand_over(self, conversation: smtp.Conversation, parcel: Parcel) -> bool:
        """Says whether the connection is good for more."""
        mail = parcel.mail
        try:
            conversation.send(parcel.message)
        except smtp.NotAccepted as refusal:
            if conversation.accepted and not refusal.for_good:
                # Servers take only so many on one connection, and have many ways of saying so.
                self._desk.put_back(mail)
                return False
            log.warning("The mail server did not accept mail %s (%s).", mail.id, refusal.cause)
            reason = self._kept(refusal.reason, parcel.tokens)
            if refusal.for_good:
                self._desk.settle(mail, "failed", reason=reason)
            else:
                self._desk.put_off(mail, reason)
        else:
            self._desk.settle(mail, "sent")
        return conversation.is_open

    def _kept(self, reason: str, tokens: list[str]) -> str:
        return fit_to_keep(reason, [*tokens, smtp.password_in(self._url)])
