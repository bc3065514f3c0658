"""Effects: tried with no lock held, under one key, until exactly one closing."""

import pytest

from handrail.testing.client import Client
from handrail.testing.conformance.deployment import Deployment, Part, outcome

_PAID = {"receipt": "charged 100"}
_UNDER_WAY = (202, "EFFECT_UNDER_WAY")


def _confirm(person: Client, tool: str, **payment: str) -> str:
    """Prepare and confirm, and give the confirmation's ID."""
    person.call(tool, payment)
    assert person.summary is not None
    id = person.summary.id
    person.confirm()
    return id


def _books(deployment: Deployment, word: str) -> list[int]:
    return [deployment.notes(f"{step} {word}") for step in ("reserved", "paid", "put back")]


def _closings(deployment: Deployment, id: str, code: str) -> int:
    rows = "handrail_audit WHERE step = 'effect' AND confirmation = :id AND code = :code"
    return deployment.count(rows, id=id, code=code)


class Paying(Part):
    @pytest.mark.parametrize("tool", ["prepare_payment", "prepare_async_payment"])
    def test_a_quick_effect_answers_its_commit_and_has_nothing_of_the_request(
        self, deployment: Deployment, person: Client, word: str, tool: str
    ) -> None:
        id = _confirm(person, tool, text=word)
        reply = person.response.json()
        assert (reply["result"]["data"], reply["closes"]) == (_PAID, True)
        assert "The payment is made." in reply["notice"]
        assert person.call("ask_provider", {"text": word})["data"] == {"keys": [id], "lent": []}
        assert (_books(deployment, word), _closings(deployment, id, "SUCCESS")) == ([1, 1, 0], 1)

    def test_a_providers_refusal_lets_the_site_undo_its_half(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        id = _confirm(person, "prepare_payment", text=word, then="decline")
        assert outcome(person) == (409, "PAYMENT_DECLINED")
        assert (_books(deployment, word), _closings(deployment, id, "CONFLICT")) == ([1, 0, 1], 1)

    def test_a_lost_reply_leads_to_another_try_with_the_same_key(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        id = _confirm(person, "prepare_async_payment", text=word, then="lose")
        assert outcome(person) == _UNDER_WAY
        assert person.outcome()["data"] == _PAID
        assert "The payment is made." in person.response.json()["notice"]
        assert person.call("ask_provider", {"text": word})["data"]["keys"] == [id, id]
        assert _books(deployment, word) == [1, 1, 0]

    def test_a_slow_effect_holds_up_no_write_and_is_never_started_twice(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        payment = {"text": word, "then": "hold"}
        other_tab = Client(person.http).open("/")
        other_tab.call("prepare_payment", payment)
        id = _confirm(person, "prepare_payment", **payment)
        assert outcome(person) == _UNDER_WAY
        assert "under way" in person.response.json()["notice"]

        assert deployment.person().call("add_note", {"text": word})["ok"]
        assert person.call("add_note", {"text": word})["ok"]
        assert "Under way" in person.open("/").text
        person.call("prepare_payment", payment)
        assert (outcome(person), person.summary) == (_UNDER_WAY, None)
        other_tab.confirm()
        assert outcome(other_tab) == _UNDER_WAY
        assert person.outcome(wait=0)["code"] == "IN_PROGRESS"
        assert _books(deployment, word) == [1, 0, 0]

        assert person.call("ask_provider", {"text": word})["data"]["keys"] == [id]
        assert person.outcome()["data"] == other_tab.outcome()["data"] == _PAID
        assert _books(deployment, word) == [1, 1, 0]
        assert "Under way" not in person.open("/").text

    def test_forgetting_a_person_loses_no_effect_and_keeps_no_result(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        id = _confirm(person, "prepare_payment", text=word, then="lose")
        assert person.call("forget_me")["ok"]
        assert (person.outcome()["data"], _books(deployment, word)) == ({}, [1, 1, 0])
        assert deployment.count("handrail_receipts WHERE id = :id AND result = ''", id=id) == 1
