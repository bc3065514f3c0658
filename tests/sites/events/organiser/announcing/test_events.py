"""Creating, copying, editing, publishing and cancelling."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import MEETUP, Controls, add_event, join, organiser, stored_event
from support.sites import InProcess

BERLIN = ZoneInfo("Europe/Berlin")
YEAR = datetime.now(BERLIN).year + 2
FORM = {"title": "Spring meetup", "starts_at": f"{YEAR}-03-08T14:00", "timezone": "Asia/Taipei"}
PAGE = f"/organiser/events/{MEETUP}"


def edit(boss, action="change_event", **changes):
    return boss.submit(action, Controls(boss.open(f"{PAGE}/edit")).values | changes)


def test_a_new_event_is_a_draft_until_publishing_is_confirmed(demo):
    boss = organiser(demo, "/organiser/new")
    id = boss.submit("create_event", FORM | {"location": "台北", "capacity": 30})["data"]["eventId"]
    boss.open(f"/organiser/events/{id}").submit("publish_event")
    assert demo.person(f"/events/{id}").response.status_code == 404
    assert boss.confirm()["ok"]
    (found,) = demo.person().call("search_events", {"query": "spring meetup"})["data"]["events"]
    assert (found["id"], found["location"]) == (id, "taipei")
    assert stored_event(demo, id).ends_at.isoformat() == f"{YEAR}-03-08T16:00:00+08:00"


def test_topics_are_confirmed_kept_by_other_edits_and_copied(site):
    add_event(site)
    boss = organiser(site)
    edit(boss, topics="Jazz、資安, jazz")
    assert "Jazz, 資安" in boss.summary.text
    boss.confirm()
    edit(boss, title="Renamed")
    boss.confirm()
    assert stored_event(site, MEETUP).topics == ("Jazz", "資安")
    assert Controls(boss.open(f"/organiser/new?copy={MEETUP}")).values["topics"] == "Jazz, 資安"


def test_a_mistake_in_the_form_is_named_by_its_field_and_saves_nothing(site):
    boss, before = organiser(site, "/organiser/new"), site.count("events")
    for field, mistake in (
        ("title", {"title": " \x01"}),
        ("ends_at", {"ends_at": f"{YEAR}-03-08T13:00"}),
        ("starts_at", {"starts_at": "2031-03-30T02:30", "timezone": "Europe/Berlin"}),
        ("starts_at", {"starts_at": "9999-12-31T23:00"}),
        ("deadline", {"deadline": "soon"}),
        ("timezone", {"timezone": "../Mars"}),
        ("capacity", {"capacity": "-1"}),
        ("topics", {"topics": "x" * 101}),
        ("fee", {"fee": "NT$300"}),
        ("summary", {"summary": "[Slides](javascript:alert(1))"}),
        ("map_url", {"map_url": "javascript:alert(1)"}),
        ("slug", {"slug": "a/b"}),
        ("slug", {"slug": "evt-webmcp-intro"}),
        ("opens_at", {"opens_at": f"{YEAR}-03-08T15:00"}),
        ("per_person", {"per_person": "0"}),
        ("attendee_info", {"attendee_info": "x" * 2001}),
    ):
        refused = boss.submit("create_event", FORM | mistake)
        assert (refused["reason"], refused["data"]) == ("INVALID_FIELD", {"field": field})
    assert site.count("events") == before


@pytest.mark.parametrize(
    "times",
    [
        {"starts_at": (2, 30, 0), "ends_at": (4, 0, 0), "deadline": (1, 59, 59)},
        {"starts_at": (0, 0, 0), "ends_at": (23, 59, 59)},
    ],
    ids=["in the hour that repeats", "all day"],
)
def test_the_form_saves_and_copies_an_event_exactly_as_it_was(site, times):
    moments = {k: datetime(2031, 10, 26, *v, tzinfo=BERLIN, fold=1) for k, v in times.items()}
    words = {"summary": "One\n\n<b>two</b>", "location": "new-taipei", "venue": 'The "Hall"'}
    terms = {"price": "paid", "fee": "€5", "level": "advanced", "capacity": 0, "status": "draft"}
    all_day = "deadline" not in times
    add_event(site, timezone=BERLIN.key, all_day=all_day, **moments, **words, **terms)
    boss, before = organiser(site), stored_event(site)
    assert edit(boss, "save_draft")["ok"]
    assert repr(stored_event(site)) == repr(before)

    values = Controls(boss.open(f"/organiser/new?copy={MEETUP}")).values
    later = {"starts_at": "2032-01-05T10:00", "ends_at": "", "deadline": ""}
    copy = stored_event(site, boss.submit("create_event", values | later)["data"]["eventId"])
    dated = {name: getattr(copy, name) for name in ("id", *later)}
    assert copy == replace(before, **dated) and copy.id != MEETUP
    assert f"{copy.ends_at:%H:%M}" == ("23:59" if all_day else "12:00")


def test_moving_an_event_says_how_many_will_be_told_and_tells_them(demo):
    event = add_event(demo, capacity=1)
    register(demo.person(), MEETUP)
    join(demo.person(), "waiting@example.com")
    boss, start = organiser(demo), event.starts_at + timedelta(days=7)
    edit(boss, starts_at=f"{start:%Y-%m-%dT%H:%M}", ends_at="")
    assert "2 people will be told by mail." in boss.summary.text
    assert stored_event(demo).starts_at == event.starts_at
    assert boss.confirm()["ok"] and stored_event(demo).starts_at == start
    for address in (ATTENDEE["email"], "waiting@example.com"):
        assert "The time has changed." in mailbox(demo, address, "Event changed")[0].text


def test_cancelling_shows_the_count_again_if_it_grew_and_can_be_taken_back(site):
    add_event(site)
    boss = organiser(site, PAGE)
    boss.submit("cancel_event")
    assert "Nobody needs to be told." in boss.summary.text
    register(site.person(), MEETUP)
    assert outcome(boss.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    assert "1 person will be told by mail." in boss.summary.text
    assert boss.confirm()["ok"]
    (letter,) = mailbox(site, ATTENDEE["email"], "Event cancelled")
    assert "STATUS:CANCELLED" in letter.part("text/calendar")

    boss.open(PAGE).submit("publish_event")
    assert boss.confirm()["ok"]
    assert "taking place after all" in mailbox(site, ATTENDEE["email"], "Event changed")[0].text


def test_with_no_mail_server_the_summary_says_that_nobody_is_mailed(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        register(site.person(), MEETUP)
        boss = organiser(site, PAGE)
        boss.submit("cancel_event")
        assert "People affected: 1. This site sends no mail" in boss.summary.text


def test_the_capacity_never_drops_below_the_seats_taken_even_at_the_last_moment(site):
    add_event(site, capacity=5)
    register(site.person(), MEETUP)
    boss = organiser(site)
    assert edit(boss, capacity=0)["data"] == {"field": "capacity"}
    edit(boss, capacity=1)
    register(site.person(), MEETUP, email="second@example.com")
    assert boss.confirm()["data"] == {"field": "capacity"}
    assert stored_event(site).capacity == 5


def test_a_stale_draft_form_cannot_change_a_published_event_unconfirmed(site):
    add_event(site, status="draft")
    stale, boss = organiser(site, f"{PAGE}/edit"), organiser(site, PAGE)
    boss.submit("publish_event")
    boss.confirm()
    assert outcome(stale.submit("save_draft", FORM)) == ("CONFLICT", "EVENT_NOT_DRAFT")


def test_publishing_all_drafts_publishes_only_those_that_were_summarised(demo):
    for id in ("one", "two"):
        add_event(demo, id, status="draft")
    boss = organiser(demo, "/organiser?show=drafts")
    boss.submit("publish_drafts")
    other = organiser(demo, "/organiser/events/two")
    other.submit("delete_draft")
    assert other.confirm()["ok"] and stored_event(demo, "two") is None
    add_event(demo, "twin", status="draft")
    assert outcome(boss.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    assert boss.confirm()["data"] == {"published": 2}


def test_the_list_is_searched_by_title_and_paged(demo):
    for number in range(52):
        add_event(demo, f"e{number}", timedelta(days=-60 + number), title=f"100% Old {number:02}")
    boss = organiser(demo, "/organiser?show=past&q=old+100%25")
    assert "Old 51" in boss.text and "Old 01" not in boss.text and "Next page" in boss.text
    assert "Old 01" in boss.open("/organiser?show=past&offset=50").text
    assert "No events match" in boss.open("/organiser?show=past&q=_%00&offset=x").text
