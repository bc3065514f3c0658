"""A database that a release left behind opens whole, and what its visitors hold still works.

The tests of one database share a server. Each uses people of its own, so any order will do.
"""

import json
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode

import pytest

from . import databases, passkey
from .outside import (
    ORIGIN,
    UPGRADE_TAKES,
    MailServer,
    clock_at,
    demo,
    found_events,
    handrail,
    read_json,
)

INTRO, GIT = "evt-webmcp-intro", "evt-git-basics"


@pytest.fixture(scope="module")
def held(release, kind):
    """What visitors held when the release stopped: cookies, links and unsent requests."""
    return read_json(release / "site" / f"{kind}.json")


@pytest.fixture(scope="module")
def upgraded(release, kind, held, empty_database):
    location = empty_database()
    databases.load(release / "site" / f"{kind}.sql", location)
    columns = databases.columns_by_table(location)
    before = databases.rows(location, columns)
    clock = clock_at(held["stopped_at"] + UPGRADE_TAKES)
    handrail("check", "--db", location, **clock)
    after = databases.rows(location, columns)
    return SimpleNamespace(
        location=location, clock=clock, columns=columns, before=before, after=after
    )


@pytest.fixture(scope="module")
def mail(upgraded):
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def site(upgraded, mail):
    settings = {
        "HANDRAIL_BASE_URL": ORIGIN,
        "HANDRAIL_SMTP_URL": mail.url,
        "HANDRAIL_RATE_LIMIT": "off",
    }
    with demo(upgraded.location, **settings, **upgraded.clock) as server:
        upgraded.started = databases.rows(upgraded.location, upgraded.columns)
        yield server
    # Old and new rows must also add up together.
    handrail("check", "--db", upgraded.location, **upgraded.clock)


def test_every_stored_row_and_value_survives_the_upgrade(upgraded):
    assert {row[0] for row in upgraded.before} == set(upgraded.columns), "a table has no rows"
    assert list(upgraded.before - upgraded.after) == []


def test_starting_the_demo_changes_no_stored_row_but_the_mail_that_it_sends(upgraded, site):
    changed = upgraded.before - upgraded.started
    assert [row for row in changed if not (row[0] == "outbox" and "queued" in row)] == []


def test_a_cookie_still_finds_its_saved_events_and_registrations(site, held):
    person = site.person(f"/events/{INTRO}", held["cookies"])
    event = person.call("get_event_details")["data"]
    assert event["saved"] and event["registered"]
    assert event["title"] in person.open("/saved").text
    assert "attendee@example.com" in person.open("/registrations").text


def test_a_session_that_was_ended_stays_ended(site, held):
    assert site.send(held["ended_session"])["reason"] == "SESSION_EXPIRED"


def test_an_open_summary_can_be_confirmed(site, held):
    assert site.send(held["summaries"]["checkout"])["data"]["total"] == 1740


@pytest.mark.parametrize(
    ("summary", "data"), [("registration", {}), ("cancellation", {"alreadyCancelled": False})]
)
def test_one_whose_words_have_changed_is_shown_anew_and_confirmed(site, held, summary, data):
    """The release named the site's own zone."""
    request = held["summaries"][summary]
    reply = site.http().post(request["url"], headers=request["headers"], content=request["body"])
    assert reply.json()["result"]["reason"] == "SUMMARY_CHANGED"
    intent = reply.json()["confirmation"]["summary"]["intent"]
    body = urlencode(dict(parse_qsl(request["body"])) | {"intent": intent})
    result = site.send(request | {"body": body})
    assert "registrationId" in result["data"] and data.items() <= result["data"].items()


def test_a_spent_intent_stays_spent(site, held):
    assert site.send(held["spent_intent"])["reason"] == "CONFIRMATION_INTENT_INVALID"


@pytest.mark.parametrize("where", ["events", "shop"])
def test_a_used_key_gives_its_first_result_and_refuses_other_input(site, held, where):
    key = held["keys"][where]
    again = site.send(key["same"])
    assert again["ok"], again
    assert again["data"].items() >= key["first"]["data"].items()
    assert site.send(key["other"])["reason"] == "IDEMPOTENCY_KEY_REUSED"


def test_the_signed_tool_addresses_of_an_open_page_still_work(site, held):
    assert site.send(held["bound_read"])["data"]["id"] == GIT
    saved = site.send(held["bound_write"])["data"]
    assert (saved["eventId"], saved["alreadySaved"]) == (GIT, False)


def test_a_mailed_manage_link_cancels_from_another_browser(site, held):
    person = site.person(held["manage"])
    assert "linked@example.com" in person.text
    person.submit("prepare_registration_cancellation")
    assert person.confirm()["data"]["alreadyCancelled"] is False


def test_an_organiser_checks_in_a_ticket(site, held):
    organiser = site.person(held["ticket"], held["organiser"])
    assert "attendee@example.com" in organiser.text
    assert organiser.submit("check_in")["ok"]


def test_a_sign_in_link_signs_in(site, held):
    person = site.person(held["sign_in"])
    assert person.submit("sign_in")["ok"]
    assert "attendee@example.com" in person.open(f"/organiser/events/{INTRO}/attendees").text


def test_an_uploaded_file_still_has_its_preview(site, held):
    assert "Uploaded and waiting" in site.person(held["upload"], held["organiser"]).text


def test_a_waiting_list_offer_can_be_accepted(site, held):
    person = site.person(held["offer"])
    person.submit("accept_offer")
    seat = person.confirm()["data"]
    assert seat["registrationId"]
    assert seat["remainingCapacity"] == 0


def test_queued_mail_is_delivered_with_a_link_that_works(site, mail):
    link = mail.link("queued@example.com", "/manage/")
    assert "queued@example.com" in site.person(link).text


def test_a_customer_keeps_their_orders_and_favorites(site, held):
    person = site.person("/shop/orders", held["customer"])
    assert held["order"] in person.text
    again = person.open("/shop").call("add_to_favorites", {"productId": 134})["data"]
    assert (again["changed"], again["favoritesCount"]) == (False, 1)


def test_a_passkey_is_still_asked_for_and_approves_an_earlier_preview(site, held):
    person = site.person("/shop", held["customer"])
    person.call("confirm_checkout", {"previewId": held["preview"]})
    options = person.response.json()["passkey"]
    assert person.confirm()["reason"] == "PASSKEY_REQUIRED"
    order = person.confirm(passkey=passkey.assertion(options, count=2))["data"]
    assert (order["total"], order["alreadyExecuted"]) == (1740, False)


def test_every_search_still_finds_what_it_found(release, kind, site):
    lines = (release / "site" / f"{kind}-searches.jsonl").read_text("utf-8").splitlines()
    person = site.person("/events")
    lost = [
        (wanted, missing)
        for wanted, ids in map(json.loads, lines)
        if (missing := set(ids) - set(found_events(person, wanted)))
    ]
    assert lines
    assert lost == []
