"""The event form's description, short address, text for attendees and note."""

import logging
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import inspect

from handrail import Refusal
from handrail_sites.events import slugs
from handrail_sites.events.organiser.announcing.previewing import MAX_BODY
from handrail_sites.events.questions import EventQuestion
from support.announcing import PAGE, edit, preview
from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    Controls,
    add_event,
    change_event,
    organiser,
    stored_event,
    volunteer,
)

RELEASED = {"title": "Spring meetup", "starts_at": "2099-03-08T14:00", "timezone": "Asia/Taipei"}
SECRET = "Door code 4711-tea"
ANNOUNCED = {
    "slug": "spring",
    "map_url": "https://maps.example/1",
    "host": "The club",
    "contact": "club@example.com",
    "attendee_info": SECRET,
    "opens_at": datetime.now(UTC).replace(microsecond=0) + timedelta(days=1),
    "per_person": 3,
    "confirm_address": True,
    "questions": (EventQuestion("why", "Why?"),),
}


def created(site, boss, form):
    return stored_event(site, boss.submit("create_event", form)["data"]["eventId"])


def test_a_new_event_is_markdown_and_gives_each_person_ten_seats_unless_that_is_cleared(site):
    boss = organiser(site, "/organiser/new")
    assert Controls(boss).values["per_person"] == "10"
    event = created(site, boss, RELEASED | {"summary": "**Tea**"})
    assert (event.summary_format, event.per_person) == ("markdown", 10)
    assert created(site, boss, RELEASED | {"per_person": ""}).per_person is None


def test_a_stored_description_stays_plain_until_its_text_is_edited(site):
    add_event(site, summary="\n1 * 2 [x](javascript:y)\r\n")
    boss = organiser(site)
    edit(boss, title="Renamed", summary="1 * 2 [x](javascript:y)")
    assert boss.confirm()["ok"] and stored_event(site).summary_format == "plain"
    assert 'The link to "javascript:y"' in edit(boss, summary="[x](javascript:y)")["message"]
    edit(boss, summary="**Tea**")
    assert "Plain text → Markdown" in boss.summary.text
    assert boss.confirm()["ok"] and stored_event(site).summary_format == "markdown"


@pytest.mark.parametrize("hidden", [{}, {"seen": ""}], ids=["with hidden fields", "without"])
def test_a_post_that_lacks_the_later_fields_leaves_them_alone(site, hidden):
    add_event(site, status="draft", **ANNOUNCED)
    assert organiser(site, f"{PAGE}/edit").submit("save_draft", RELEASED | hidden)["ok"]
    event = stored_event(site)
    assert event.title == RELEASED["title"] and event == replace(event, **ANNOUNCED)


def test_each_later_field_can_be_emptied(site):
    add_event(site, status="draft", **ANNOUNCED)
    texts = dict.fromkeys(("map_url", "host", "contact", "attendee_info"), "")
    others = dict.fromkeys(("slug", "opens_at", "per_person"))
    assert edit(organiser(site), **texts, **dict.fromkeys(others, ""), confirm_address="false")[
        "ok"
    ]
    event = stored_event(site)
    assert event == replace(event, **texts, **others, confirm_address=False)


def test_a_copy_has_everything_but_the_short_address(site):
    add_event(site, status="draft", summary="1 * 2 * 3", **ANNOUNCED)
    boss = organiser(site, f"/organiser/new?copy={MEETUP}")
    copy, original = created(site, boss, Controls(boss).values), stored_event(site)
    opening = original.opens_at.replace(second=0)
    assert copy == replace(original, id=copy.id, slug=None, opens_at=opening)


def test_a_short_address_that_was_shared_goes_on_leading_to_its_event_alone(demo):
    add_event(demo, status="draft", slug="first")
    boss = organiser(demo)
    assert edit(boss, slug="second")["ok"]
    with demo.database.transaction(writes=False) as db:
        assert {slugs.event_of(db, name).id for name in (MEETUP, "First", "second")} == {MEETUP}
        assert slugs.event_of(db, "third") is None and slugs.event_of(db, "\0") is None
    refused = boss.open("/organiser/new").submit("create_event", RELEASED | {"slug": "first"})
    assert refused["data"] == {"field": "slug"} and "had it before" in refused["message"]
    # As the loser of a race would, which was checked before the winner was stored.
    with pytest.raises(Refusal):
        add_event(demo, "other", slug="first")
    assert stored_event(demo, "other") is None and edit(boss, slug="first")["ok"]

    boss.open(PAGE).submit("delete_draft")
    assert boss.confirm()["ok"]
    assert created(demo, boss.open("/organiser/new"), RELEASED | {"slug": "first"}).slug == "first"


def test_the_text_for_attendees_is_in_no_summary_result_log_or_ledger(site, caplog):
    caplog.set_level(logging.INFO)
    add_event(site)
    boss = organiser(site, f"{PAGE}/edit")
    assert "Anyone who can register can read this." in boss.text
    typed = Controls(boss).values | {"attendee_info": SECRET}
    change_event(site, attendee_info=f"Old {SECRET}")
    clash = boss.submit("change_event", typed)
    assert outcome(clash) == ("CONFLICT", "EDIT_CLASH") and SECRET not in boss.response.text
    edit(boss, attendee_info=SECRET)
    assert "For attendees only" in boss.summary.text and SECRET not in boss.response.text
    assert boss.confirm()["ok"] and stored_event(site).attendee_info == SECRET
    tables = inspect(site.database.engine).get_table_names()
    holding = [name for name in tables if SECRET in str(site.rows(f"SELECT * FROM {name}"))]
    assert holding == ["events"] and SECRET not in caplog.text


def test_a_note_is_mailed_with_a_change_of_room_and_refused_where_no_mail_would_carry_it(site):
    add_event(site, venue="Room 1")
    register(site.person(), MEETUP)
    boss, note = organiser(site), "Take the lift on the left."
    assert edit(boss, title="Renamed", note=note)["data"] == {"field": "note"}
    edit(boss, venue="Room 2", note=note)
    assert note in boss.summary.text and boss.confirm()["ok"]
    assert note in mailbox(site, ATTENDEE["email"], "Event changed")[0].text


def test_a_preview_is_only_for_an_organisers_own_form_and_stores_nothing(site):
    before = add_event(site, attendee_info=SECRET)
    boss, typed = organiser(site), {"summary": "**Tea** [x](javascript:y)"}
    for path in ("/organiser/new", f"/organiser/new?copy={MEETUP}", f"{PAGE}/edit"):
        shown = preview(boss, path, typed).text
        assert "<strong>Tea</strong> x" in shown and "is not allowed" in shown
        refused = [preview(each, path, typed) for each in (site.person(), volunteer(site))]
        refused.append(preview(boss, path, typed, origin="https://elsewhere.example"))
        assert [(each.status_code, SECRET in each.text) for each in refused] == [(403, False)] * 3
    assert preview(boss, "/organiser/new", {"summary": "x" * MAX_BODY}).status_code == 413
    assert stored_event(site) == before
