"""The ledger inside `transaction.atomic`, and how a transaction runs there."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from django.db import DatabaseError, connections, router, transaction

from handrail.core.ports import Effect, Entry, Intent, Job, Passkey, Receipt
from handrail.ledgers.django.links import DjangoLinks
from handrail.ledgers.django.models import (
    AuditEntry,
    StoredEffect,
    StoredIntent,
    StoredLink,
    StoredPasskey,
    StoredReceipt,
)
from handrail.ledgers.django.thinning import thin_trail
from handrail.ledgers.guard import Driver, guarded, held_open, swallowed_error, warning_of_changes
from handrail.ledgers.outages import is_out_of_date
from handrail.ledgers.writing import (
    SEES_EVERY_COMMIT,
    START_WRITING,
    TURN_RECEIPT,
    Overtaken,
    cutoffs,
    until_current,
)

T = TypeVar("T")

_LOCK = (
    "SELECT current_setting('transaction_isolation'), "
    "pg_advisory_xact_lock(hashtextextended(%s, 0))"
)


class DjangoLedger:
    """Handlers get the database's alias as `call.db`."""

    def __init__(self, after_lock: Callable[[], None] = lambda: None) -> None:
        self._after_lock = after_lock
        self.db = router.db_for_write(AuditEntry)
        self._audit = AuditEntry.objects.using(self.db)
        self._effects = StoredEffect.objects.using(self.db)
        self._intents = StoredIntent.objects.using(self.db)
        self._passkeys = StoredPasskey.objects.using(self.db)
        self._receipts = StoredReceipt.objects.using(self.db)

    @property
    def links(self) -> DjangoLinks:
        return DjangoLinks(self.db)

    def transact(self, job: Job[T]) -> T:
        """Commit a write before returning. Roll back a read, and anything that raises."""
        return until_current(lambda: self._transact(job))

    def _transact(self, job: Job[T]) -> T:
        connection = connections[self.db]
        with transaction.atomic(self.db, durable=True):
            raw = connection.connection
            driver = Driver(connection.vendor, connection.cursor, lambda to: raw.set_authorizer(to))
            with guarded(driver, writes=job.writes), held_open(connection):
                if job.writes:
                    return job.work(self)
                with warning_of_changes(driver):
                    outcome = job.work(self)
            transaction.set_rollback(True, self.db)
            return outcome

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        with transaction.atomic(self.db):
            yield
            if transaction.get_rollback(self.db):
                raise swallowed_error()

    def lock(self, person: str) -> None:
        connection = connections[self.db]
        with connection.cursor() as cursor:
            cursor.execute(START_WRITING[connection.vendor])
            if connection.vendor == "postgresql":
                cursor.execute(_LOCK, [f"handrail:person:{person}"])
                if cursor.fetchone()[0] not in SEES_EVERY_COMMIT:
                    self._take_turn(person)
        self._after_lock()

    def _take_turn(self, person: str) -> None:
        turn = Receipt(person, TURN_RECEIPT, "key", "", "", "", time.time())
        try:
            self._receipts.bulk_create(
                [StoredReceipt(**turn._asdict())],
                update_conflicts=True,
                unique_fields=["person", "id"],
                update_fields=["created_at"],
            )
        except DatabaseError as error:
            if is_out_of_date(error):
                raise Overtaken from error
            raise

    def changed(self) -> None:
        """Django's ORM holds nothing back."""

    def receipt(self, person: str, id: str) -> Receipt | None:
        row = self._receipts.filter(person=person, id=id).values_list(*Receipt._fields).first()
        return None if row is None else Receipt(*row)

    def add_receipt(self, receipt: Receipt) -> None:
        self._receipts.create(**receipt._asdict())

    def amend_receipt(self, receipt: Receipt) -> None:
        stored = self._receipts.filter(person=receipt.person, id=receipt.id)
        stored.update(result=receipt.result, landing=receipt.landing)

    def intent(self, id: str) -> Intent | None:
        row = self._intents.filter(id=id).values_list(*Intent._fields).first()
        return None if row is None else Intent(*row)

    def add_intent(self, intent: Intent) -> None:
        self._intents.create(**intent._asdict())

    def settle(self, id: str, status: Literal["spent", "closed"], outcome: str = "") -> bool:
        still_open = self._intents.filter(id=id, status="open")
        return still_open.update(status=status, outcome=outcome, payload="") == 1

    def effect(self, id: str) -> Effect | None:
        row = self._effects.filter(id=id).values_list(*Effect._fields).first()
        return None if row is None else Effect(*row)

    def add_effect(self, effect: Effect) -> None:
        self._effects.create(**effect._asdict())

    def swap_effect(self, old: Effect, new: Effect) -> bool:
        unchanged = self._effects.filter(id=old.id, status="running", tries=old.tries)
        return unchanged.update(**new._asdict()) == 1

    def running_effects(self, actions: Collection[str], limit: int) -> list[Effect]:
        running = self._effects.filter(status="running", action__in=actions).order_by("due_at")
        return [Effect(*row) for row in running.values_list(*Effect._fields)[:limit]]

    def unsettled_effects(self, person: str, action: str) -> list[Effect]:
        theirs = self._intents.filter(person=person, action=action).values("id")
        unsettled = self._effects.filter(status__in=("running", "unknown"), id__in=theirs)
        return [Effect(*row) for row in unsettled.values_list(*Effect._fields)]

    def record(self, entry: Entry) -> None:
        self._audit.create(**entry._asdict())

    def entries(self, person: str, limit: int) -> list[Entry]:
        latest = self._audit.filter(person=person).order_by("-id")
        return [Entry(*row) for row in latest.values_list(*Entry._fields)[:limit]]

    def passkeys(self, person: str) -> list[Passkey]:
        own = self._passkeys.filter(person=person).order_by("created_at")
        return [Passkey(*row) for row in own.values_list(*Passkey._fields)]

    def put_passkey(self, passkey: Passkey) -> None:
        known = self._passkeys.filter(id=passkey.id, person=passkey.person)
        if not known.update(sign_count=passkey.sign_count):
            self._passkeys.create(**passkey._asdict())

    def remove_passkeys(self, person: str) -> None:
        self._passkeys.filter(person=person).delete()

    def forget(self, person: str) -> None:
        self.remove_passkeys(person)
        self._intents.filter(person=person, status="open").delete()
        self._receipts.filter(person=person, kind="key").delete()
        self._intents.filter(person=person).update(title="", outcome="")
        self._receipts.filter(person=person).update(result="", landing="")
        self._audit.filter(person=person).update(title="")

    def clean(self, now: float) -> int:
        """Remove what proves no change and is old, and say how many rows that was."""
        expired, old = cutoffs(now)
        keys = self._receipts.filter(kind="key", created_at__lt=old)
        unspent = self._intents.filter(status__in=("open", "closed"), expires_at__lt=old)
        typed = self._intents.filter(status="open", expires_at__lt=expired).exclude(payload="")
        removed_keys, _ = keys.delete()
        removed_intents, _ = unspent.delete()
        has_links = StoredLink._meta.db_table in connections[self.db].introspection.table_names()
        swept = self.links.sweep(now) if has_links else 0
        thinned = thin_trail(self.db, now)
        return swept + thinned + removed_keys + removed_intents + typed.update(payload="")
