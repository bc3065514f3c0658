"""Runs one process's tries, each in a thread of its own, so that a silent provider stalls no other.

Nothing that matters is kept here. The database says what is due, and any process may take it.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from contextvars import Context
from functools import partial
from typing import TypeVar

from handrail.core.call import Call
from handrail.core.effect_declarations import check_effect
from handrail.core.effects import Answer, Closed, Effects, actions_with_effects
from handrail.core.ports import Job, Try
from handrail.core.results import Refusal, log
from handrail.core.site import Mount
from handrail.core.surroundings import Surroundings
from handrail.ledgers.outages import describe, is_unavailable

T = TypeVar("T")

# In seconds: how long a request waits for its first try, how often the clock is read, and how often
# the database is asked when nothing is known to be due.
_QUICK = 2.0
TICK = 0.25
_IDLE = 5.0
# No later try starts while so many are within their lease.
_AT_ONCE = 32


class EffectDriver(Surroundings, ABC):
    """A host fills this in with its ways of working outside a request. Every method blocks."""

    def __init__(self, mount: Mount) -> None:
        for action in mount.site.actions.values():
            check_effect(action)
        self.is_needed = bool(actions_with_effects(mount.site))
        self._effects = Effects(mount, self)
        self._look_at = 0.0
        self._leases: dict[Future[Answer], float] = {}
        self._threads: set[threading.Thread] = set()

    @abstractmethod
    def run(self, job: Job[T]) -> T:
        """Run it in a transaction of its own, and commit a write before returning."""

    def thread_context(self) -> AbstractContextManager[object]:
        """What the framework needs round the work of a thread that serves no request."""
        return nullcontext()

    def apart_from_request(self, work: Callable[[], T]) -> T:
        """Keeps: a closing that a request waits for sees no more of it than a later one would.

        It stays in the thread, since a test's database may have only that thread's connection.
        """
        return Context().run(work)

    def reload(self, call: Call) -> None:
        """Have a request read again what it had loaded, which a closing may have changed."""

    def first_try(self, attempt: Try) -> Closed | None:
        """How the effect ended, if it did so quickly. Otherwise it goes on without its request."""
        calling = self._call(attempt)
        try:
            answer = calling.result(_QUICK)
        except TimeoutError:
            self.apart_from_request(partial(self._record_when_answered, attempt, calling))
            return None
        return self.apart_from_request(partial(self._record, attempt, answer))

    def ends_quickly(self, id: str) -> bool:
        """Wait as long for another request's effect as that request does. Say whether it ended."""
        while effect := self.run(Job(lambda ledger: ledger.effect(id), writes=False)):
            if effect.status != "running":
                return True
            if not 0 <= time.time() - effect.started_at < _QUICK:
                break
            time.sleep(0.05)
        return False

    def has_work(self) -> bool:
        """Whether it is time to ask the database."""
        return time.time() >= self._look_at

    def start_due(self) -> None:
        """Start the tries that are due, and leave them running."""
        self._look_at = time.time() + _IDLE
        try:
            for attempt in self._lease_due(time.time()):
                self._record_when_answered(attempt, self._call(attempt))
        except Exception as error:
            _log_failure("Effects could not be looked for", error)

    def finish_due(self) -> int:
        """For a command: try what is due now, wait at most its lease, and say how many that was."""
        now, tried = time.time(), 0
        while calls := [(attempt, self._call(attempt)) for attempt in self._lease_due(now)]:
            tried += len(calls)
            for attempt, calling in calls:
                try:
                    answer = calling.result(max(0, attempt.effect.due_at - time.time()))
                except TimeoutError:
                    log.warning("Effect %s outlasted its lease", attempt.effect.id)
                else:
                    self._record(attempt, answer)
        return tried

    def in_thread(self, work: Callable[[], T]) -> "Future[T]":
        """The thread has none of the request's context, and does not keep the process alive."""
        outcome: Future[T] = Future()
        outcome.set_running_or_notify_cancel()  # whoever waits may give up, but cannot stop it

        def run() -> None:
            try:
                with self.thread_context():
                    outcome.set_result(work())
            except BaseException as error:
                if outcome.done():
                    raise
                outcome.set_exception(error)
            finally:
                self._threads.discard(thread)

        thread = threading.Thread(
            target=Context().run, args=[run], name="handrail-effect", daemon=True
        )
        self._threads.add(thread)
        thread.start()
        return outcome

    def is_busy(self) -> bool:
        return bool(self._threads)

    def _lease_due(self, by: float) -> Iterator[Try]:
        """Each effect that was due by then, for as long as there is room for another try."""
        while soonest := self.run(self._effects.soonest(_AT_ONCE)):
            for due in soonest:
                now = time.time()
                in_lease = sum(until > now for until in self._leases.copy().values())
                if due.effect.due_at > min(by, now) or in_lease >= _AT_ONCE:
                    self._expect(due.effect.due_at)
                    return
                attempt = self.run(self._effects.take(due))
                if attempt:
                    yield attempt

    def _call(self, attempt: Try) -> "Future[Answer]":
        calling = self.in_thread(partial(self._effects.perform, attempt))
        self._leases[calling] = attempt.effect.due_at
        calling.add_done_callback(self._leases.pop)
        self._expect(attempt.effect.due_at)
        return calling

    def _record_when_answered(self, attempt: Try, calling: "Future[Answer]") -> None:
        calling.add_done_callback(lambda answered: self._record(attempt, answered.result()))

    def _record(self, attempt: Try, answer: Answer) -> Closed | None:
        """Whatever fails here, the effect falls due again when its lease is over."""
        try:
            if answer is not None:
                return self.run(self._effects.close(attempt, answer))
        except Exception as error:
            _log_failure(f"Effect {attempt.effect.id} could not be closed", error)
        try:
            self._expect(self.run(self._effects.postpone(attempt)))
        except Exception as error:
            _log_failure(f"Effect {attempt.effect.id} could not be postponed", error)
        return None

    def _expect(self, due_at: float) -> None:
        self._look_at = min(self._look_at, due_at)


def _log_failure(what: str, error: Exception) -> None:
    is_outage = isinstance(error, Refusal) and error.reason == "STORE_UNAVAILABLE"
    if is_outage or is_unavailable(error):
        log.warning("%s, for want of the database: %s", what, describe(error))
    else:
        log.error("%s", what, exc_info=error)
