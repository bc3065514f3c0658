"""What an application already has: its requests, its errors and its async code."""

import pytest

from handrail.testing.client import Client
from handrail.testing.conformance.deployment import Deployment, Part, form_for, outcome


class Applications(Part):
    def test_a_handler_has_the_frameworks_own_request(self, person: Client, word: str) -> None:
        person.http.headers["x-greeting"] = word
        assert person.call("repeat_greeting")["data"] == {"greeting": word}

    @pytest.mark.parametrize(
        ("status", "refused"),
        [
            (400, (400, "INVALID_INPUT")),
            (401, (401, "UNAUTHORIZED")),
            (403, (403, "FORBIDDEN")),
            (404, (404, "NOT_FOUND")),
            (409, (409, "CONFLICT")),
            (422, (400, "INVALID_INPUT")),
            (423, (409, "CONFLICT")),
            (429, (429, "TEMPORARY_FAILURE")),
            (502, (500, "INTERNAL_ERROR")),
        ],
    )
    def test_the_frameworks_error_is_a_refusal_and_undoes_the_change(
        self,
        deployment: Deployment,
        person: Client,
        word: str,
        status: int,
        refused: tuple[int, str],
    ) -> None:
        result = person.call("add_note_later", {"text": word, "status": status})
        assert (person.response.status_code, result["code"]) == refused
        assert deployment.notes(word) == 0

    def test_an_error_that_the_site_maps_is_its_refusal(self, person: Client, word: str) -> None:
        person.call("add_note_later", {"text": word, "status": 0})
        assert outcome(person) == (409, "SHELF_FULL")

    def test_an_async_handler_writes_once(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        for _ in range(2):
            assert person.call("add_note_later", {"text": word}, key=word)["ok"]
        assert deployment.notes(word) == 1

    def test_an_app_with_no_page_has_the_catalog_of_its_route(
        self, deployment: Deployment, word: str
    ) -> None:
        app = Client(deployment.browser()).connect("/notes")
        assert list(app.tools) == ["count_notes"]
        app.connect("/").call("prepare_order", {"text": word})
        assert app.confirm()["ok"]

    def test_no_other_origin_reads_the_manifest(self, person: Client) -> None:
        elsewhere = {"origin": "https://elsewhere.example"}
        person.response = person.http.get("/_handrail/manifest", headers=elsewhere)
        assert outcome(person) == (403, "CSRF_INVALID")

    @pytest.mark.parametrize(
        ("sent_from", "notes"), [("same-origin", 1), ("cross-site", 0), ("", 0)]
    )
    def test_a_plain_form_works_from_a_page_that_sends_no_referrer(
        self, deployment: Deployment, person: Client, word: str, sent_from: str, notes: int
    ) -> None:
        form = form_for(person, "add_note")
        headers = {"origin": "null"} | ({"sec-fetch-site": sent_from} if sent_from else {})
        person.http.post(form.url, data=form.hidden | {"text": word}, headers=headers)
        assert deployment.notes(word) == notes
