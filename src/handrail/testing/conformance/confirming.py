"""Consequential actions: nothing before the person confirms, and exactly one change after."""

from handrail.testing.client import Client
from handrail.testing.conformance.deployment import (
    Deployment,
    Part,
    form_for,
    outcome,
    post_plainly,
)
from handrail.testing.markup import Markup

_INVALID = (403, "CONFIRMATION_INTENT_INVALID")


class Confirming(Part):
    def test_preparing_keeps_nothing_and_hides_the_intent_from_the_agent(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        result = person.call("prepare_order", {"text": word})
        assert outcome(person) == (200, "HUMAN_CONFIRMATION_REQUIRED")
        assert deployment.count("notes WHERE text LIKE :w", w=f"%{word}") == 0
        assert person.summary and f"Item {word} Price 100" in person.summary.text
        assert person.summary.form.hidden["intent"] not in str(result)

    def test_an_intent_works_once_and_its_outcome_can_be_read(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("prepare_order", {"text": word})
        summary = person.summary
        assert summary is not None
        done = person.confirm()
        assert done["data"] == {"item": word}
        person.confirm(summary)
        assert (outcome(person), deployment.notes(f"sold {word}")) == (_INVALID, 1)
        url, accept = f"{summary.form.url}/{summary.id}", {"accept": "application/json"}
        assert person.http.get(url, headers=accept).json()["result"] == done

    def test_a_declined_intent_is_dead(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("prepare_order", {"text": word})
        summary = person.summary
        assert person.decline()["reason"] == "DECLINED_BY_USER"
        person.confirm(summary)
        assert (outcome(person), deployment.notes(f"sold {word}")) == (_INVALID, 0)

    def test_nobody_else_can_confirm(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("prepare_order", {"text": word})
        stranger = deployment.person()
        stranger.confirm(person.summary)
        assert (outcome(stranger), deployment.notes(f"sold {word}")) == (_INVALID, 0)
        assert person.confirm()["ok"]

    def test_an_open_summary_is_not_swapped(self, person: Client, word: str) -> None:
        first = person.call("prepare_order", {"text": word})
        assert person.call("prepare_order", {"text": word}) == first
        person.call("prepare_order", {"text": "other"})
        assert outcome(person) == (409, "CONFIRMATION_OPEN")

    def test_a_changed_summary_is_shown_again_and_nothing_is_done(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("prepare_order", {"text": word})
        deployment.person().call("add_note", {"text": f"dearer {word}"})
        person.confirm()
        assert (outcome(person), deployment.notes(f"sold {word}")) == ((409, "SUMMARY_CHANGED"), 0)
        assert person.summary and "Price 101" in person.summary.text
        assert person.confirm()["ok"]

    def test_a_crash_in_commit_leaves_no_change_and_the_intent_unspent(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("add_note", {"text": f"broken {word}"})
        person.call("prepare_order", {"text": word})
        person.confirm()
        assert (outcome(person), deployment.notes(f"sold {word}")) == ((500, "INTERNAL_ERROR"), 0)
        person.call("add_note", {"text": f"mended {word}"})
        assert (person.confirm()["ok"], deployment.notes(f"sold {word}")) == (True, 1)

    def test_a_refusal_in_commit_leaves_no_change(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("add_note", {"text": f"withdrawn {word}"})
        person.call("prepare_order", {"text": word})
        person.confirm()
        assert (outcome(person), deployment.notes(f"sold {word}")) == ((409, "WITHDRAWN"), 0)

    def test_without_javascript_the_summary_is_a_page_and_a_double_click_is_harmless(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        page = post_plainly(person, form_for(person, "prepare_order"), text=f"<b>{word}")
        assert (page.status_code, page.headers["cache-control"]) == (200, "no-store")
        assert f"Item <b>{word}" in Markup(page.text).text
        framing = page.headers.get("x-frame-options") or page.headers["content-security-policy"]
        assert framing == "DENY" or "frame-ancestors 'none'" in framing
        form = next(form for form in Markup(page.text).forms if "intent" in form.hidden)
        assert post_plainly(person, form, decision="confirm").status_code == 303
        again = post_plainly(person, form, decision="confirm")
        assert "Already done" in Markup(again.text).text
        assert deployment.notes(f"sold <b>{word}") == 1
