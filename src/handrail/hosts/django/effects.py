"""Effects on a Django site."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from asgiref.sync import async_to_sync
from django.core.signals import setting_changed
from django.db import connections
from django.dispatch import receiver

from handrail.core.call import Call
from handrail.core.ports import Job
from handrail.core.surroundings import Async
from handrail.forms.django_models import reload_record
from handrail.hosts.django.conf import guest
from handrail.hosts.effects.keeping import ThreadDriver
from handrail.hosts.guest import PREFIX, Guest
from handrail.ledgers.django.ledger import DjangoLedger

T = TypeVar("T")


class DjangoDriver(ThreadDriver):
    def run(self, job: Job[T]) -> T:
        return DjangoLedger().transact(job)

    @contextmanager
    def thread_context(self) -> Iterator[None]:
        try:
            yield
        finally:
            # Django closes a thread's connections only at the end of a request.
            connections.close_all()

    def apart_from_request(self, work: Callable[[], T]) -> T:
        """Middleware may keep the request in its thread, so only a test's closing stays there."""
        connection = connections[DjangoLedger().db]
        if connection.in_atomic_block:
            return super().apart_from_request(work)
        if connection.settings_dict["OPTIONS"].get("pool"):
            connection.close()  # or requests could hold all that their closings wait for
        return self.in_thread(work).result()

    def reload(self, call: Call) -> None:
        reload_record(call.user)

    def wait(self, work: Async[T], call: Call) -> T:
        return async_to_sync(work)()


_drivers: dict[Guest, DjangoDriver] = {}


def driver() -> DjangoDriver:
    current = guest()
    if current not in _drivers:
        _drivers.setdefault(current, DjangoDriver(current.mount_at(PREFIX)))
    return _drivers[current]


@receiver(setting_changed)
def _stop_with_its_site(setting: str, **_: Any) -> None:
    if setting.startswith("HANDRAIL_") or setting == "SECRET_KEY":
        while _drivers:
            _drivers.popitem()[1].stop()
