"""Pages, sessions, CSRF and bad input."""

from typing import Any

import pytest

from handrail.testing.client import Client
from handrail.testing.conformance.deployment import (
    Deployment,
    Part,
    form_for,
    outcome,
    post_plainly,
)
from handrail.testing.markup import Markup


def _send(client: Client, body: Any, url: str = "", **headers: str) -> tuple[int, str]:
    headers = {"x-csrf-token": client.csrf_token, "content-type": "application/json"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    url = url or client.tools["add_note"]["url"]
    client.response = client.http.post(url, content=body, headers=headers)
    return outcome(client)


class Requests(Part):
    def test_a_page_has_its_catalog_the_runtime_and_webmcps_headers(self, person: Client) -> None:
        assert "place_order" not in person.tools
        assert person.tools["count_notes"]["annotations"] == {"readOnlyHint": True}
        assert person.response.headers["origin-agent-cluster"] == "?1"
        assert "tools=(self)" in person.response.headers["permissions-policy"]
        source = person.response.text.partition('type="module" src="')[2].partition('"')[0]
        runtime = person.http.get(source)
        assert runtime.status_code == 200
        assert runtime.headers["content-type"].startswith("text/javascript")

    def test_a_read_answers_in_the_one_shape(self, person: Client, word: str) -> None:
        result = person.call("count_notes", {"text": word})
        assert result == {"ok": True, "code": "SUCCESS", "data": {"count": 0}, "uiUpdated": False}

    @pytest.mark.parametrize(
        ("body", "refused"),
        [
            (b'{"input": {"text": 1}}', (400, "INVALID_FIELD")),
            (b'{"input": {"text": "a", "user": "b"}}', (400, "INVALID_FIELD")),
            (b'{"input": {"text": "\\u0000"}}', (400, "INVALID_FIELD")),
            (b"\xff{", (400, "MALFORMED_JSON")),
            (b"[" * 33 + b"]" * 33, (413, "TOO_LARGE")),
            (b'{"input": {"text": "%b"}}' % (b"a" * 66_000), (413, "TOO_LARGE")),
        ],
        ids=["type", "unknown", "nul", "malformed", "deep", "large"],
    )
    def test_bad_input_is_refused_with_a_result(
        self, person: Client, body: bytes, refused: tuple[int, str]
    ) -> None:
        assert _send(person, body) == refused

    def test_a_call_needs_this_sessions_token_and_this_origin(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        body = f'{{"input": {{"text": "{word}"}}}}'
        for headers in (
            {"x_csrf_token": ""},
            {"x_csrf_token": person.csrf_token + "x"},
            {"x_csrf_token": deployment.person().csrf_token},
            {"origin": "https://elsewhere.example"},
            {"sec_fetch_site": "same-site"},
        ):
            assert _send(person, body, "", **headers) == (403, "CSRF_INVALID"), headers
        assert deployment.notes(word) == 0
        assert _send(person, body) == (200, "SUCCESS")

    def test_a_plain_form_needs_the_token_too(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        response = post_plainly(person, form_for(person, "add_note"), text=word, csrf="")
        assert response.status_code == 403
        assert "did not come from this site" in Markup(response.text).text
        assert deployment.notes(word) == 0

    def test_a_lost_session_changes_nothing_and_starts_no_other(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.http.cookies.clear()
        for tool in ("add_note", "prepare_order"):
            person.call(tool, {"text": word})
            assert outcome(person) == (401, "SESSION_EXPIRED")
        assert (person.summary, len(person.http.cookies), deployment.notes(word)) == (None, 0, 0)

    def test_only_an_address_that_a_page_offered_is_served(self, person: Client) -> None:
        url, body = person.tools["add_note"]["url"], '{"input": {"text": "a"}}'
        assert _send(person, body, url + "0") == (403, "BINDING_INVALID")
        commit_half = url.replace("add_note", "place_order")
        assert _send(person, body, commit_half) == (404, "ACTION_NOT_FOUND")

    def test_a_person_without_permission_changes_nothing(
        self, deployment: Deployment, person: Client, word: str
    ) -> None:
        person.call("add_staff_note", {"text": word})
        assert (outcome(person), deployment.notes(word)) == ((403, "PERMISSION_DENIED"), 0)
