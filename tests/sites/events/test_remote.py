"""Events for an assistant: what it can read and prepare, and what it can never learn."""

import json
import re
from datetime import timedelta

import pytest

from support.events import ATTENDEE, CANCEL, FULL, OTHER, PREPARE, outcome, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    change_event,
    make_organiser,
    sign_in,
    sign_in_link,
)
from support.sites import INTRO, InProcess, Link

EVENT = {"event_id": INTRO}
EMAIL = ATTENDEE["email"]


@pytest.fixture
def site(tmp_path):
    with InProcess(tmp_path / "site.db", wait=0) as site:
        yield site
        assert site.problems() == []


def landing(person):
    return person.response.json()["landing"]


def test_the_endpoint_has_the_five_tools_with_explicit_ids_and_no_word_of_a_page(site):
    tools = site.assistant().tools
    required = {name: tool["inputSchema"]["properties"].keys() for name, tool in tools.items()}
    assert list(tools) == ["search_events", "get_event_details", "save_event", PREPARE, CANCEL]
    assert all("event_id" in required[name] for name in list(tools)[1:])
    assert "registration_id" not in required[CANCEL]
    assert not re.search(
        r"\bpage\b|display|uiUpdated", " ".join(t["description"] for t in tools.values())
    )
    assert tools["save_event"]["annotations"]["destructiveHint"] is False


def test_results_have_absolute_urls_and_no_persons_fields(site):
    assistant, url = site.assistant(), f"http://testserver/events/{INTRO}"
    assert (
        assistant.call("search_events", {"query": "WebMCP 入門"})["data"]["events"][0]["url"] == url
    )
    nearest = assistant.call("search_events", {"query": "WebMCP zeppelin"})["data"]["nearest"]
    assert url in [each["url"] for each in nearest]
    details = assistant.call("get_event_details", EVENT)["data"]
    assert (details["url"], details["registrationUrl"]) == (url, f"{url}/register")
    assert not details.keys() & {"saved", "registered"}


def test_with_no_base_url_addresses_name_the_host_that_was_asked(tmp_path):
    with InProcess(tmp_path / "site.db", base_url=None, demo=False) as site:
        add_event(site)
        details = site.assistant().call("get_event_details", {"event_id": MEETUP})["data"]
        assert details["url"] == f"http://testserver/events/{MEETUP}"
        assert "http://testserver/mcp" in site.person().text


@pytest.mark.parametrize("mine", ["saved", "registered"])
def test_mine_needs_a_sign_in(site, mine):
    result = site.assistant().call("search_events", {"mine": mine})
    assert outcome(result) == ("UNAUTHORIZED", "SIGN_IN_REQUIRED")


def test_no_link_is_made_for_an_event_that_cannot_be_had(site):
    add_event(site, "draft", status="draft")
    add_event(site, "cancelled", status="cancelled")
    add_event(site, "past", timedelta(days=-3))
    assistant = site.assistant()
    for tool, event_id, reason in [
        (PREPARE, "unknown", "EVENT_NOT_FOUND"),
        (PREPARE, "draft", "EVENT_NOT_FOUND"),
        (PREPARE, "cancelled", "EVENT_NOT_OPEN"),
        (PREPARE, "past", "EVENT_NOT_OPEN"),
        (PREPARE, FULL, "EVENT_FULL"),
        ("save_event", "draft", "EVENT_NOT_FOUND"),
        (CANCEL, "draft", "EVENT_NOT_FOUND"),
        (CANCEL, "past", "EVENT_NOT_OPEN"),
    ]:
        given = {"event_id": event_id} | (ATTENDEE if tool == PREPARE else {})
        assert assistant.call(tool, given)["reason"] == reason
    assert assistant.call(CANCEL, {})["code"] == "INVALID_INPUT"
    assert site.count("handrail_links") == 0


def test_a_full_event_gives_the_address_of_its_waiting_list(site):
    result = site.assistant().call(PREPARE, ATTENDEE | {"event_id": FULL})
    assert "uiUpdated" not in result["nextAction"]
    person = site.person(result["data"]["waitingListUrl"])
    assert person.submit("join_waiting_list", ATTENDEE)["code"] == "CONFIRMATION_REQUIRED"


def test_an_event_is_saved_by_its_links_button_in_that_browser(site):
    link, person = Link(site.assistant(), "save_event", EVENT), site.person()
    person.open_link(link.url)
    assert "Save this event?" in person.summary.text and "WebMCP 入門工作坊" in person.summary.text
    assert (site.count("saves"), link.status()) == (0, "pending")
    assert person.confirm()["ok"] and landing(person) == "/saved"
    assert "WebMCP 入門工作坊" in person.open("/saved").text
    assert link.status() == "success"


def test_a_registration_leads_to_its_ticket_which_the_assistant_never_gets(site):
    link, person = Link(site.assistant(), PREPARE, EVENT | ATTENDEE), site.person()
    person.open_link(link.url)
    assert site.seats() == 8
    id = person.confirm()["data"]["registrationId"]
    assert site.seats() == 7
    assert ATTENDEE["attendeeName"] in site.person(landing(person)).text
    news = link.news()
    assert news["data"]["status"] == "success"
    assert id not in json.dumps(news) and "/manage/" not in json.dumps(news)


@pytest.mark.parametrize(("tool", "given"), [(PREPARE, EVENT | ATTENDEE), (CANCEL, EVENT)])
def test_preparing_answers_the_same_whoever_is_registered(site, tool, given):
    def answers():
        link = Link(site.assistant(), tool, given)
        text = json.dumps([link.result, link.news()])
        for name in ("continueUrl", "continuation", "expiresAt"):
            text = text.replace(link.result["data"][name], name)
        return text

    before = answers()
    register(site.person())
    assert answers() == before


def test_a_refusal_on_the_links_page_tells_the_assistant_nothing(site):
    holder, other = site.person(), site.person()
    register(holder)
    link = Link(site.assistant(), PREPARE, EVENT | ATTENDEE)
    untouched = link.news()
    assert holder.open_link(link.url)["reason"] == "DUPLICATE_REGISTRATION"
    other.open_link(link.url)
    assert other.confirm()["reason"] == "DUPLICATE_REGISTRATION"
    assert link.news() == untouched


def test_an_event_that_filled_meanwhile_is_refused_on_the_page(site):
    add_event(site, capacity=1)
    link = Link(site.assistant(), PREPARE, ATTENDEE | {"event_id": MEETUP})
    register(site.person(), MEETUP, email="quicker@example.com")
    assert site.person().open_link(link.url)["reason"] == "EVENT_FULL"
    change_event(site, capacity=2)
    assert site.person().open_link(link.url)["code"] == "CONFIRMATION_REQUIRED"


def test_a_cancellation_needs_no_sign_in_in_the_browser_that_registered(site):
    person = site.person()
    register(person, OTHER)
    register(person)
    link = Link(site.assistant(), CANCEL, EVENT)
    person.open_link(link.url)
    assert person.confirm()["ok"] and landing(person) == "/registrations"
    assert (site.seats(), site.seats(OTHER), link.status()) == (8, 23, "success")


def test_a_cancellations_link_gives_a_stranger_nothing_to_cancel(site):
    id = register(site.person())
    by_event = Link(site.assistant(), CANCEL, EVENT)
    assert site.person().open_link(by_event.url)["reason"] == "SIGN_IN_REQUIRED"
    stranger = sign_in(site, "stranger@example.com")
    assert stranger.open_link(by_event.url)["reason"] == "REGISTRATION_NOT_FOUND"
    by_id = Link(site.assistant(), CANCEL, EVENT | {"registration_id": id})
    assert stranger.open_link(by_id.url)["reason"] == "REGISTRATION_NOT_FOUND"
    assert (site.seats(), by_event.status(), by_id.status()) == (7, "pending", "pending")


def test_a_mailed_sign_in_leads_back_to_the_link_in_any_browser(site):
    register(site.person())
    link = Link(site.assistant(), CANCEL, EVENT)
    phone = site.person(f"/sign-in?next={link.path}")
    phone.submit("request_sign_in_link", {"email": "mistyped@example.com"})
    phone.open(landing(phone)).submit("request_sign_in_link", {"email": EMAIL})
    mail_app = site.person(mailbox(site, EMAIL, "Your sign-in link")[0].path("/sign-in/"))
    mail_app.submit("sign_in")
    assert landing(mail_app) == link.path
    mail_app.open_link(link.url)
    assert mail_app.confirm()["ok"] and site.seats() == 8


def test_with_no_mail_server_a_printed_sign_in_leads_back_to_the_link(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        make_organiser(site)
        link = Link(site.assistant(), CANCEL, {"event_id": MEETUP})
        person = site.person(f"/sign-in?next={link.path}")
        assert "open its private link" in person.text
        assert f'href="{link.path}"' in person.response.text
        person.open(sign_in_link(site, ORGANISER)).submit("sign_in")
        assert landing(person) == link.path


@pytest.mark.parametrize(
    "elsewhere",
    ["//other.example/_handrail/links/a", "/_handrail/links/a/../../../my-data", "/my-data"],
)
def test_signing_in_follows_no_unsigned_address_but_a_links(site, elsewhere):
    make_organiser(site)
    person = site.person(f"{sign_in_link(site, ORGANISER)}?next={elsewhere}")
    person.submit("sign_in")
    assert landing(person) == "/organiser"
