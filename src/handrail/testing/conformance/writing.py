"""Writes: committed before the answer, made once, audited, or else rolled back."""

import pytest

from handrail.testing.client import Client
from handrail.testing.conformance.deployment import (
    Deployment,
    Part,
    form_for,
    outcome,
    post_plainly,
)
from handrail.testing.conformance.site import PRIVATE

_AUDITED = "handrail_audit WHERE title = :word AND code = :code"


class Writing(Part):
    def test_a_write_is_committed_with_its_audit_entry(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        assert person.call("add_note", {"text": word})["data"] == {"count": 1}
        assert deployment.notes(word) == 1
        assert deployment.count(_AUDITED, word=word, code="SUCCESS") == 1

    def test_the_timeline_is_the_persons_own(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("add_note", {"text": word})
        assert f"{word} Done through a tool" in person.open("/").text
        assert word not in deployment.person().text

    def test_a_key_makes_a_write_happen_once_for_one_person(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        first = person.call("add_note", {"text": word}, key="k")
        assert person.call("add_note", {"text": word}, key="k") == first
        person.call("add_note", {"text": "other"}, key="k")
        assert (outcome(person), deployment.notes(word)) == ((409, "IDEMPOTENCY_KEY_REUSED"), 1)
        assert deployment.person().call("add_note", {"text": word}, key="k")["data"]["count"] == 2

    def test_a_refusal_undoes_the_write_but_is_audited(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("add_note", {"text": word, "then": "refuse"})
        assert (outcome(person), deployment.notes(word)) == ((409, "REFUSED"), 0)
        assert deployment.count(_AUDITED, word=word, code="CONFLICT") == 1

    def test_a_crash_rolls_everything_back_and_tells_only_the_log(
        self, deployment: Deployment, person: Client, word: str, caplog: pytest.LogCaptureFixture
    ) -> None:
        result = person.call("add_note", {"text": word, "then": "crash"}, key="k")
        assert (outcome(person), deployment.notes(word)) == ((500, "INTERNAL_ERROR"), 0)
        assert PRIVATE not in person.response.text
        assert PRIVATE in caplog.text and result["data"]["reference"] in caplog.text
        assert person.call("add_note", {"text": word}, key="k")["ok"]

    def test_a_read_cannot_keep_a_change(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("count_notes", {"text": word, "then": "refuse"})
        assert deployment.notes(word) == 0

    def test_a_plain_form_sent_twice_writes_once_and_says_so(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        form = form_for(person, "add_note")
        for _ in range(2):
            response = post_plainly(person, form, text=word)
            assert (response.status_code, response.headers["location"]) == (303, "/")
        assert deployment.notes(word) == 1
        assert "The note is added." in person.open("/").text
        assert "The note is added." not in person.open("/").text

    def test_forgetting_a_person_erases_their_words_and_nobody_elses(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        for each in (person, deployment.person()):
            each.call("add_note", {"text": word})
            Client(each.http).open("/").call("prepare_order", {"text": word})
        assert person.call("forget_me")["ok"]
        assert deployment.count(_AUDITED, word=word, code="SUCCESS") == 1
        assert deployment.count("handrail_intents WHERE payload LIKE :w", w=f"%{word}%") == 1
