"""Each assertion passes on a sound action, and fails on the mistake that it is for."""

import json

import pytest

from handrail import Call, Site, Summary
from handrail.testing import (
    Client,
    assert_catalog_is_approved,
    assert_prepare_changes_nothing,
    assert_repeat_is_harmless,
)
from support.hosts import on_flask
from support.hosts.running import site_engine

site = Site(catalog=["subscribe", "send_reminder", "prepare_gift", "prepare_hastily"])
outside = []


@site.write()
def subscribe(call: Call):
    """Subscribe, once."""
    outside[:] = ["subscribed"]


@site.write()
def send_reminder(call: Call):
    """Send one each time."""
    outside.append("reminder")


@site.consequential()
def prepare_gift(call: Call):
    """Open a summary."""
    return Summary("Give?")


@site.consequential()
def prepare_hastily(call: Call):
    """Send mail before anyone has confirmed."""
    outside.append("mail")
    return Summary("Give?")


for action in (prepare_gift, prepare_hastily):
    action.commit(lambda call: outside.append("gift"))


@pytest.fixture
def client(tmp_path):
    outside.clear()
    with on_flask.app(site_engine(f"sqlite:///{tmp_path}/site.db").url, site) as app:
        browser = app.test_client()
        browser.get("/sign-in/1")
        yield Client(browser).open("/")


def test_a_prepare_with_an_outside_effect_or_no_summary_is_caught(client):
    assert_prepare_changes_nothing(client, "prepare_gift", state=lambda: outside)
    for tool, complaint in ("subscribe", "opened no summary"), ("prepare_hastily", "changed"):
        with pytest.raises(AssertionError, match=complaint):
            assert_prepare_changes_nothing(client, tool, state=lambda: outside)


def test_an_action_that_acts_again_is_caught(client):
    for tool in ("subscribe", "prepare_gift"):
        assert assert_repeat_is_harmless(client, tool, state=lambda: outside)["ok"]
    assert outside == ["subscribed", "gift"]
    for tool in ("send_reminder", "prepare_hastily"):
        with pytest.raises(AssertionError, match=f"Calling {tool} again changed"):
            assert_repeat_is_harmless(client, tool, state=lambda: outside)


def test_a_state_that_cannot_see_the_action_is_caught(client):
    with pytest.raises(AssertionError, match="would prove nothing"):
        assert_repeat_is_harmless(client, "send_reminder", state=list)


def test_a_catalog_fails_until_it_is_approved_and_again_when_a_word_changes(client, tmp_path):
    approved, received = tmp_path / "tools.json", tmp_path / "tools.received.json"
    with pytest.raises(AssertionError, match="To approve it"):
        assert_catalog_is_approved(client, approved)
    assert not approved.exists()
    assert {tool["name"] for tool in json.loads(received.read_text())} == set(site.catalog)
    received.rename(approved)
    assert_catalog_is_approved(client, approved)
    approved.write_text(approved.read_text().replace("once", "twice"))
    with pytest.raises(AssertionError, match=r'\+ +"description": "Subscribe, once'):
        assert_catalog_is_approved(client, approved)


@pytest.mark.parametrize("member", ["title", "outputSchema"])
def test_a_title_or_output_schema_is_held_only_to_a_file_that_has_them(client, tmp_path, member):
    def approve(tools):
        approved.write_text(json.dumps(tools))
        assert_catalog_is_approved(client, approved)

    approved = tmp_path / "tools.json"
    with pytest.raises(AssertionError, match="To approve it"):
        approve([])
    first, *rest = json.loads((tmp_path / "tools.received.json").read_text())
    with pytest.raises(AssertionError, match="To approve it"):
        approve([first | {member: "another"}, *rest])

    released = ("name", "description", "inputSchema", "annotations")
    first, *rest = ({key: tool[key] for key in released} for tool in (first, *rest))
    approve([first, *rest])
    with pytest.raises(AssertionError, match="To approve it"):
        approve([first | {"description": "Another."}, *rest])
