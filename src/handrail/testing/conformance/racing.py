"""Requests that arrive together, each on a connection of its own."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from handrail.testing.client import Client, Result
from handrail.testing.conformance.deployment import Deployment, Part
from handrail.testing.conformance.site import STOCK

_RIVALS = 6


def _race(tabs: Sequence[Client], act: Callable[[Client], Result]) -> list[Result]:
    start = Barrier(len(tabs))

    def run(tab: Client) -> Result:
        start.wait()
        return act(tab)

    with ThreadPoolExecutor(len(tabs)) as threads:
        return list(threads.map(run, tabs))


def _tabs(person: Client) -> list[Client]:
    return [Client(person.http).open("/") for _ in range(_RIVALS)]


def _reasons(results: list[Result]) -> Counter[str]:
    return Counter(str(result.get("reason", result["code"])) for result in results)


class Racing(Part):
    def test_racing_retries_write_once_and_all_hear_the_same(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        results = _race(_tabs(person), lambda tab: tab.call("add_note", {"text": word}, key="k"))
        assert [result.get("data") for result in results] == [{"count": 1}] * _RIVALS
        assert deployment.notes(word) == 1

    def test_one_persons_writes_take_turns(self, person: Client, word: str) -> None:
        results = _race(_tabs(person), lambda tab: tab.call("add_note", {"text": word}))
        assert _reasons(results) == {"SUCCESS": _RIVALS}
        assert {result["data"]["count"] for result in results} == set(range(1, _RIVALS + 1))

    def test_racing_confirmations_of_one_summary_commit_once(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("prepare_order", {"text": word})
        results = _race(_tabs(person), lambda tab: tab.confirm(person.summary))
        assert _reasons(results) == {"SUCCESS": 1, "CONFIRMATION_INTENT_INVALID": _RIVALS - 1}
        assert deployment.notes(f"sold {word}") == 1

    def test_people_racing_for_the_last_items_never_oversell(
        self, deployment: Deployment, word: str
    ) -> None:
        people = [deployment.person() for _ in range(_RIVALS)]
        for each in people:
            each.call("prepare_order", {"text": word})
        results = _race(people, Client.confirm)
        assert _reasons(results) == {"SUCCESS": STOCK, "OUT_OF_STOCK": _RIVALS - STOCK}
        assert deployment.notes(f"sold {word}") == STOCK
