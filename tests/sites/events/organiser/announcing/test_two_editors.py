"""Two organisers with one event's form open."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from support.events import outcome
from support.organising import (
    MEETUP,
    ORGANISER,
    Controls,
    add_event,
    change_event,
    make_organiser,
    organiser,
    sign_in_link,
    stored_event,
)

EDIT = f"/organiser/events/{MEETUP}/edit"
CLASH = ("CONFLICT", "EDIT_CLASH")
START = datetime(2099, 3, 8, 14, tzinfo=ZoneInfo("Asia/Taipei"))
TIMES = {"starts_at": START, "ends_at": START.replace(hour=16)}
# One change to each part of the form, and what it makes of the event.
CHANGES = [
    ({"title": "Renamed"}, {"title": "Renamed"}),
    ({"summary": "One\r\nTwo"}, {"summary": "One\nTwo", "summary_format": "markdown"}),
    ({"topics": ""}, {"topics": ()}),
    ({"level": "advanced"}, {"level": "advanced"}),
    ({"ends_at": "2099-03-08T17:00"}, {"ends_at": START.replace(hour=17)}),
    ({"location": "線上"}, {"location": "online"}),
    ({"venue": "Room 2"}, {"venue": "Room 2"}),
    ({"capacity": "9"}, {"capacity": 9}),
    ({"deadline": "2099-03-08T09:00"}, {"deadline": START.replace(hour=9)}),
    ({"price": "paid", "fee": "€5"}, {"price": "paid", "fee": "€5"}),
    ({"slug": "Jazz Night"}, {"slug": "jazz-night"}),
    ({"map_url": "https://maps.example/1"}, {"map_url": "https://maps.example/1"}),
    ({"host": " The  club"}, {"host": "The club"}),
    ({"contact": "club@example.com"}, {"contact": "club@example.com"}),
    ({"attendee_info": "Wi-Fi:\r\ntea"}, {"attendee_info": "Wi-Fi:\ntea"}),
    ({"opens_at": "2099-03-08T08:00"}, {"opens_at": START.replace(hour=8)}),
    ({"per_person": "2"}, {"per_person": 2}),
    ({"confirm_address": "true"}, {"confirm_address": True}),
]


def save(boss, **changes):
    """Send the form as it was opened, with these changes, and confirm if asked."""
    action = "save_draft" if "forms/save_draft" in boss.form_page else "change_event"
    result = boss.submit(action, boss.controls | changes)
    return boss.confirm() if boss.summary else result


def editor(site, path=EDIT):
    boss = organiser(site, path)
    boss.form_page, boss.controls = boss.response.text, Controls(boss).values
    return boss


@pytest.mark.parametrize(("status", "order"), [("draft", 1), ("published", -1)])
def test_each_saves_only_what_they_changed(demo, status, order):
    untidy = {"summary": "\n Old\r\ntext\x0b ", "venue": "The  Hall", "location": "new-taipei"}
    wanted = add_event(demo, status=status, topics=("Jazz",), **TIMES, **untidy)
    boss = editor(demo, f"{EDIT}?lang=zh-TW")
    for typed, changed in CHANGES[::order]:
        assert save(boss, **typed)["ok"]
        wanted = replace(wanted, **changed)
        assert stored_event(demo) == wanted


def test_a_clash_shows_both_values_and_saves_nothing(site):
    add_event(site, **TIMES)
    first, second = editor(site), editor(site)
    save(first, title="Hers", summary="茶" * 19_000 + "green", ends_at="2099-03-08T15:00")
    before = stored_event(site)
    mine = {"title": "His", "summary": "茶" * 19_000 + "black", "starts_at": "2099-03-08T15:30"}
    refused = save(second, venue="Room 2", **mine)
    assert outcome(refused) == CLASH and stored_event(site) == before
    for words in ("Theirs: Hers\nYours: His", "茶green", "茶black", "14:00–15:00", "15:30–16:00"):
        assert words in refused["message"]
    assert "Room 2" not in refused["message"]


def test_the_same_change_by_both_is_no_clash(site):
    add_event(site)
    first, second = editor(site), editor(site)
    assert save(first, title="Agreed")["ok"] and save(second, title="Agreed", capacity=3)["ok"]


def test_a_change_under_an_open_summary_is_kept_or_else_asked_about(site):
    add_event(site)
    boss = editor(site)
    boss.submit("change_event", boss.controls | {"title": "Mine"})
    change_event(site, venue="Room 2")
    assert boss.confirm()["ok"] and stored_event(site).venue == "Room 2"
    boss.submit("change_event", boss.controls | {"capacity": 5})
    change_event(site, capacity=6)
    assert outcome(boss.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    assert "6 → 5 This replaces someone else's change to: Seats." in boss.summary.text
    assert stored_event(site).capacity == 6
    assert boss.confirm()["ok"] and stored_event(site).capacity == 5


@pytest.mark.parametrize(
    ("status", "said"), [("cancelled", "is cancelled"), ("draft", "is not published")]
)
def test_the_summary_says_that_the_event_was_called_off_meanwhile(site, status, said):
    add_event(site)
    boss = editor(site)
    change_event(site, status=status)
    boss.submit("change_event", boss.controls | {"venue": "Room 2"})
    assert f"This event {said}." in boss.summary.text
    assert boss.confirm()["ok"] and stored_event(site).status == status


def test_a_post_of_the_released_fields_states_the_event_and_keeps_its_topics(site):
    add_event(site, topics=("Jazz",), venue="The Hall", status="draft")
    boss = editor(site)
    del boss.controls["topics"]
    assert save(boss, seen="", title="Renamed", venue="")["ok"]
    event = stored_event(site)
    assert (event.title, event.venue, event.topics) == ("Renamed", "", ("Jazz",))


def open_form(live, new_tab, scripts):
    make_organiser(live)
    page = new_tab(java_script_enabled=scripts).open(live.url + EDIT).page
    page.goto(live.url + sign_in_link(live, ORGANISER))
    page.locator("main").get_by_role("button", name="Sign in").click()
    page.get_by_label("Title").fill("Mine")
    page.get_by_label("Description").fill("My long text")
    return page


@pytest.mark.parametrize(("scripts", "side"), [(True, "mine"), (False, "theirs")])
def test_a_clash_keeps_the_typing_and_a_choice_covers_only_what_was_shown(
    live, new_tab, scripts, side
):
    add_event(live, status="draft")
    page = open_form(live, new_tab, scripts)
    choice, button = page.get_by_label("Where you both"), page.get_by_text("Save draft")
    expect(choice).to_be_hidden()
    for theirs in ("Second", "Third"):
        change_event(live, title=theirs, venue="Room 2")
        button.click()
        expect(page.locator(".clash")).to_contain_text(f"Theirs: {theirs}")
        expect(page.get_by_label("Title")).to_have_value("Mine")
        choice.select_option(label=f"Keep {side}")
    button.click()
    page.wait_for_url(f"**/events/{MEETUP}")
    event = stored_event(live)
    assert event.title == {"mine": "Mine", "theirs": "Third"}[side]
    assert (event.summary, event.venue) == ("My long text", "Room 2")


def test_not_now_without_javascript_keeps_the_typing_and_the_others_change(live, new_tab):
    add_event(live)
    page = open_form(live, new_tab, scripts=False)
    page.get_by_text("Review changes").click()
    change_event(live, venue="Room 2")
    page.locator("button[value=decline]").click()
    page.get_by_text("Review changes").click()
    page.locator("button[value=confirm]").click()
    page.wait_for_url(f"**/events/{MEETUP}")
    assert (stored_event(live).title, stored_event(live).venue) == ("Mine", "Room 2")


def test_a_draft_published_under_its_form_is_saved_by_review_and_undoes_nothing(live, new_tab):
    add_event(live, status="draft")
    page = open_form(live, new_tab, scripts=False)
    change_event(live, status="published", venue="Room 2")
    page.get_by_text("Save draft").click()
    page.get_by_role("button", name="Review changes").click()
    page.locator("button[value=confirm]").click()
    page.wait_for_url(f"**/events/{MEETUP}")
    assert (stored_event(live).title, stored_event(live).venue) == ("Mine", "Room 2")
