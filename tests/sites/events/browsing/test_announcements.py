"""An event's public page, the list of past events, and the demo's samples."""

import json
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from handrail_sites.events import question_rules
from support.clock import move_clock
from support.events import FULL, HOSTILE, OTHER, register
from support.organising import MEETUP, add_event, change_event, stored_event
from support.sites import INTRO, InProcess

MARKDOWN = {"summary": "**Bring** a [laptop](https://example.org/a)", "summary_format": "markdown"}
AS_TEXT = "Bring a laptop (https://example.org/a)"


def meta(person, name):
    found = re.search(f'"{name}" (?:content|href)="([^"]*)"', person.response.text)
    return found and found[1]


def structured(person):
    return json.loads(re.search(r'ld\+json">(.*?)</script>', person.response.text, re.DOTALL)[1])


def listed(person):
    return re.findall(r'data-event-id="([^"]+)"', person.response.text)


def test_people_get_markdown_and_agents_and_previews_get_plain_text(site):
    more = {"host": "Harbour Coders", "contact": "hi@example.org", "map_url": "https://a.example/"}
    add_event(site, **MARKDOWN, **more)
    person = site.person(f"/events/{MEETUP}")
    for part in ("<strong>Bring</strong>", '"mailto:hi@example.org"', '"https://a.example/"'):
        assert part in person.response.text
    assert meta(person, "og:description").endswith(AS_TEXT)
    assert structured(person)["description"] == AS_TEXT
    details = person.call("get_event_details")["data"]
    assert (details["summary"], details["host"]) == (AS_TEXT, "Harbour Coders")
    assert person.call("search_events", {"query": "harbour laptop"})["data"]["total"] == 1


def test_a_plain_description_keeps_its_stars_and_gains_links(site):
    add_event(site, summary="**Not bold** https://example.org/a")
    person = site.person(f"/events/{MEETUP}")
    assert '**Not bold** <a href="https://example.org/a">' in person.response.text
    assert (meta(person, "og:image"), meta(person, "twitter:card")) == (None, "summary")
    assert not {"host", "opensAt"} & person.call("get_event_details")["data"].keys()


def test_the_cover_is_the_link_preview_at_an_address_that_needs_no_session(site):
    person = site.person(f"/events/{INTRO}")
    address = meta(person, "og:image")
    assert address == structured(person)["image"]
    assert address.startswith("http://testserver/")
    assert meta(person, "twitter:card") == "summary_large_image"
    person.http.cookies.clear()
    assert person.http.get(address).headers["content-type"] == "image/jpeg"


def test_the_id_and_every_slug_lead_to_the_event_and_its_tools_stay_there(demo):
    add_event(demo, slug="first")
    change_event(demo, slug="second")
    for name in (MEETUP, "first", "second"):
        person = demo.person(f"/events/{name}")
        assert meta(person, "canonical") == "http://testserver/events/second"
        assert person.call("get_event_details")["data"]["url"] == "/events/second"
        assert person.path == f"/events/{name}"
        assert person.call("save_event", {"event_id": MEETUP})["ok"]
        assert "Monthly meetup" in person.http.get(f"/events/{name}/calendar.ics").text
    assert 'href="/events/second"' in person.open("/saved").response.text

    change_event(demo, status="draft")
    for path in ("/events/second", "/events/second/calendar.ics", "/events/third"):
        response = demo.person(path).response
        assert (response.status_code, MEETUP in response.text) == (404, False)


def test_the_page_says_when_registration_opens_and_then_offers_it(site, monkeypatch):
    opens = (datetime.now(ZoneInfo("Asia/Taipei")) + timedelta(days=2)).replace(microsecond=0)
    add_event(site, opens_at=opens)
    person, link = site.person(f"/events/{MEETUP}"), f'href="/events/{MEETUP}/register"'
    assert f'<time datetime="{opens.isoformat()}">' in person.response.text
    assert structured(person)["offers"]["validFrom"] == opens.isoformat()
    assert link not in person.response.text
    details = person.call("get_event_details")["data"]
    assert (details["state"], details["opensAt"]) == ("upcoming", opens.isoformat())

    move_clock(monkeypatch, 3 * 86_400)
    page = person.open(f"/events/{MEETUP}").response.text
    assert link in page and "Registration opens" not in page


def test_the_text_for_attendees_is_in_no_public_page_search_or_result(site):
    add_event(site, attendee_info="The password is quokka")
    person = site.person()
    register(person, MEETUP)
    paths = [f"/events/{MEETUP}", f"/events?event={MEETUP}", "/events?query=meetup", "/events.ics"]
    seen = [person.http.get(path).text for path in paths]
    seen.append(person.open("/events").call("get_event_details", {"event_id": MEETUP}))
    seen.append(site.assistant().call("get_event_details", {"event_id": MEETUP}))
    assert all("Monthly meetup" in str(each) and "quokka" not in str(each) for each in seen)
    assert person.call("search_events", {"query": "quokka"})["data"]["total"] == 0


def test_a_time_names_its_zone_only_if_that_is_not_the_sites(tmp_path):
    for zone, after in ("Asia/Taipei", ""), ("Europe/Berlin", " (Taipei time, UTC+08:00)"):
        with InProcess(tmp_path / "site.db", timezone=zone) as site:
            page = site.person(f"/events/{INTRO}").response.text
        assert f"14:00–17:00</span>{after}</time>" in page


def test_past_events_are_those_that_took_place_latest_first(database_url):
    with InProcess(database_url, demo=False) as site:
        assert "No past events yet" in site.person("/past").text
        for week in range(1, 27):
            add_event(site, f"held-{week}", timedelta(weeks=-15 * week))
        add_event(site, "running", timedelta(hours=-1))
        add_event(site, "coming")
        for status in ("draft", "cancelled"):
            add_event(site, status, timedelta(days=-1), status=status)

        person = site.person("/past?offset=nonsense")
        first = listed(person)
        person.open(re.search(r'href="([^"]+)" rel="next"', person.response.text)[1])
        assert first + listed(person) == [f"held-{week}" for week in range(1, 27)]
        assert 'rel="next"' not in person.response.text


def test_the_samples_show_each_feature_and_the_fixed_ones_ask_nothing(site):
    samples = {id: stored_event(site, id) for (id,) in site.rows("SELECT id FROM events")}
    for field in ("cover", "slug", "map_url", "host", "opens_at", "attendee_info", "questions"):
        assert any(getattr(each, field) for each in samples.values()), field
    assert not any(question_rules.problem(each.questions) for each in samples.values())
    fixed = [samples[id] for id in (INTRO, FULL, OTHER, HOSTILE)]
    assert [each.seats_left for each in fixed] == [8, 0, 24, 30]
    assert not any(each.questions or each.opens_at for each in fixed)
    assert len(listed(site.person("/past"))) == 3
