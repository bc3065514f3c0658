"""The endpoint's protocol, its limits, and what a token's holder may do."""

import json
import logging

import jsonschema
import pytest

from handrail.testing import Client
from support.remote_site import assistant_at, endpoint_of

ACCEPT = {"accept": "application/json, text/event-stream", "content-type": "application/json"}


def post(site, body, **headers):
    http = site.browser(signed_in=False)
    return http.post(endpoint_of(site.host), content=body, headers=ACCEPT | headers)


@pytest.fixture
def owner(site):
    """A person in a browser, and their assistant."""
    person = site.person()
    person.id = person.call("my_notes")["data"]["person"]
    person.token = f"assistant-{person.id}"
    person.assistant = assistant_at(site, site.host, person.token)
    return person


def test_only_the_named_tools_are_listed_and_with_truthful_hints(assistant):
    tools = assistant.tools
    assert "page_only" not in tools
    assert assistant.call("page_only")["reason"] == "ACTION_NOT_FOUND"
    assert assistant.call("place_order")["reason"] == "ACTION_NOT_FOUND"
    assert tools["add_note"]["title"] == "Add note"
    hints = {name: tool["annotations"] for name, tool in tools.items()}
    assert (hints["count_notes"]["readOnlyHint"], hints["add_note"]["readOnlyHint"]) == (
        True,
        False,
    )
    assert hints["add_note"]["destructiveHint"] is False
    jsonschema.validate({"continuation": "x"}, tools["prepare_order"]["inputSchema"])


def test_a_result_is_text_and_structure_that_fits_its_schema(assistant):
    schema = assistant.tools["count_notes"]["outputSchema"]
    for given in {"text": 1}, {"text": "a"}:
        result = assistant.call("count_notes", given)
        reply = assistant.response.json()["result"]
        assert json.loads(reply["content"][0]["text"]) == result
        assert reply.get("isError", False) != result["ok"]
        jsonschema.validate(result, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(result | {"data": {"count": "many"}}, schema)


def test_a_caller_with_no_token_is_nobody_whatever_its_cookies(site, owner):
    assistant = assistant_at(site, site.host)
    assistant.http.cookies = owner.http.cookies
    assert assistant.call("count_notes", {"text": "a"})["data"]["person"] == ""
    assert "set-cookie" not in assistant.response.headers
    assert assistant.call("my_notes")["reason"] == "SIGN_IN_REQUIRED"


def test_the_earlier_protocol_needs_no_session(site):
    client = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello = client | {"clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "count_notes", "arguments": {"text": "a"}}
    for method, params in ("initialize", hello), ("tools/call", call):
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        response = post(site, message, **{"mcp-protocol-version": "2025-11-25"})
        assert "mcp-session-id" not in response.headers
    assert response.json()["result"]["structuredContent"]["ok"]


@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_a_bad_request_gets_an_error_and_none_of_it_is_logged(site, version, caplog):
    caplog.set_level(logging.INFO)
    call = '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": %s}'
    for body, statuses in [
        ("{PRIVATE", [400]),
        ('["PRIVATE"]', [400]),
        ('{"jsonrpc": "2.0", "id": 1, "method": ["PRIVATE"]}', [400]),
        (call % '{"name": "add_note", "arguments": "PRIVATE"}', [200, 400]),
        ("[" * 40, [413]),
        (call % f'"{"x" * 66_000}"', [413]),
    ]:
        response = post(site, body, **{"mcp-protocol-version": version})
        assert response.status_code in statuses and "error" in response.json(), body[:60]
    assert "PRIVATE" not in caplog.text
    assert site.browser().get(endpoint_of(site.host)).status_code == 405


def test_a_client_that_asks_to_listen_is_answered(assistant):
    reply = assistant._ask("subscriptions/listen", notifications={"toolsListChanged": True})
    assert reply["error"]["code"] == -32601


def test_a_page_of_another_origin_is_refused(site):
    assert post(site, "{}", origin="https://elsewhere.example").status_code == 403


def test_a_tokens_write_is_made_at_once_and_once_for_a_key(site, owner, word):
    for _ in range(2):
        result = owner.assistant.call("add_note", {"text": word, "idempotencyKey": word})
        assert result["data"] == {"remote": True}
    assert site.notes(word) == 1
    remote = "handrail_audit WHERE via = 'remote' AND step = 'write' AND person = :id"
    assert site.count(remote, id=owner.id) == 1


def test_a_tokens_link_is_that_persons_alone(site, owner, assistant, word):
    made = owner.assistant.call("prepare_order", {"text": word})["data"]
    asking = {"continuation": made["continuation"]}
    assert Client(site.browser()).open_link(made["continueUrl"])["reason"] == "LINK_FOREIGN"
    assert assistant.call("prepare_order", asking)["reason"] == "CONTINUATION_INVALID"
    assert site.notes(f"sold {word}") == 0
    owner.open_link(made["continueUrl"])
    assert owner.confirm()["ok"]
    assert owner.assistant.call("prepare_order", asking)["data"] == {"status": "success"}


def test_a_bad_token_is_not_taken_for_nobody(site):
    stranger = assistant_at(site, site.host, "forged")
    assert stranger.call("count_notes", {"text": "a"})["reason"] == "TOKEN_INVALID"
    assert stranger.response.status_code == 401
    assert 'error="invalid_token"' in stranger.response.headers["www-authenticate"]


@pytest.mark.parametrize("header", ["Bearer {}", "token {} more"])
def test_the_pages_endpoints_refuse_an_assistants_token(site, owner, word, header):
    """Its cookies stand for a site whose own sign-in takes the token for the person."""
    made = owner.assistant.call("prepare_order", {"text": word})["data"]
    owner.call("prepare_order", {"text": word})
    owner.http.headers["authorization"] = header.format(owner.token)
    assert owner.confirm()["reason"] == "ASSISTANT_TOKEN"
    assert owner.call("add_note", {"text": word})["reason"] == "ASSISTANT_TOKEN"
    assert owner.http.get("/_handrail/manifest").status_code == 403
    assert owner.http.get(made["continueUrl"]).status_code == 403
    assert site.notes(f"sold {word}") + site.notes(word) == 0
