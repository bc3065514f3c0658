"""Someone who reads, saves and registers in turn, while something else is going on."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rig import Server

from handrail.testing import Client

EVENT = "evt-screen-readers"  # it has no limit on seats
STEPS = ("read", "save", "registration")
_PAUSE = 0.005  # seconds before each step, so that the bystander is no load


class Sample(NamedTuple):
    step: str
    began: float
    ended: float
    refused: bool


@contextmanager
def watching(server: Server) -> Iterator[list[Sample]]:
    """The samples that are taken until the block ends."""
    samples: list[Sample] = []
    errors: list[Exception] = []
    stop = threading.Event()

    def visit_until_stopped() -> None:
        try:
            with server.http() as http:
                while not stop.is_set():
                    http.cookies.clear()  # a new person, since one may hold only so many seats
                    samples.extend(_visit(Client(http)))
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=visit_until_stopped)
    thread.start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()
    if errors:
        raise errors[0]


def _visit(tab: Client) -> Iterator[Sample]:
    def register() -> bool:
        attendee = {"attendeeName": "Attendee", "email": f"{secrets.token_hex(8)}@example.com"}
        prepared = tab.call("prepare_event_registration", attendee)
        return prepared["code"] == "CONFIRMATION_REQUIRED" and tab.confirm()["ok"]

    began = time.perf_counter()
    if not tab.open(f"/events/{EVENT}").response.is_success:
        yield Sample("read", began, time.perf_counter(), refused=True)
        return
    yield _timed("read", lambda: tab.call("get_event_details")["ok"])
    yield _timed("save", lambda: tab.call("save_event", {"event_id": EVENT})["ok"])
    tab.open(f"/events/{EVENT}/register")
    yield _timed("registration", register)


def _timed(step: str, succeeds: Callable[[], bool]) -> Sample:
    time.sleep(_PAUSE)
    began = time.perf_counter()
    refused = not succeeds()
    return Sample(step, began, time.perf_counter(), refused)
