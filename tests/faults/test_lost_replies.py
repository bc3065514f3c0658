"""The server commits, and its reply never arrives."""

import select
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from support.events import ATTENDEE, PREPARE, outcome
from support.faults import prepared, read_outcome, send_confirmation
from support.sites import INTRO, Live


@pytest.fixture
def site(database_url):
    with Live(database_url) as site:
        yield site
        assert site.problems() == []


def lose_first_reply(tab, pattern):
    def lose(route):
        route.fetch()
        route.abort("connectionreset")

    tab.page.route(pattern, lose, times=1)


def test_a_visitor_who_hung_up_reads_the_outcome_and_cannot_repeat_it(site):
    person = prepared(site, INTRO, "attendee@example.com")
    assert read_outcome(person)["code"] == "CONFIRMATION_REQUIRED"
    connection = HTTPConnection("127.0.0.1", site.port)
    send_confirmation(connection, person)
    assert select.select([connection.sock], [], [], 60)[0]
    connection.close()

    [(id,)] = site.rows("SELECT id FROM registrations WHERE email = 'attendee@example.com'")
    assert read_outcome(person)["data"] == {"registrationId": id, "remainingCapacity": 7}
    assert outcome(person.confirm()) == ("FORBIDDEN", "CONFIRMATION_INTENT_INVALID")
    assert site.seats() == 7


def test_a_page_that_lost_a_confirmations_reply_shows_that_it_worked(site, tab):
    tab.open(f"{site.url}/events/{INTRO}/register").call(PREPARE, ATTENDEE)
    lose_first_reply(tab, "**/confirmations")
    tab.dialog.locator("button[value=confirm]").click()
    expect(tab.page.locator("a[href*='/manage/']").first).to_be_visible()
    expect(tab.dialog).to_have_count(0)
    assert tab.posted().count("confirmations") == 1
    assert site.seats() == 7


def test_a_tool_that_lost_its_reply_returns_the_first_result(site, tab):
    tab.open(f"{site.url}/events/{INTRO}")
    lose_first_reply(tab, "**/tools/save_event*")
    result = tab.call("save_event", {"event_id": INTRO})
    assert result["data"] == {"eventId": INTRO, "alreadySaved": False}
    assert tab.posted() == ["tools/save_event"] * 2
    assert site.count("handrail_audit WHERE action = 'save_event'") == 1
