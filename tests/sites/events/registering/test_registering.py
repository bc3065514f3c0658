"""Taking a seat and giving it back, on both databases."""

import re

from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, OTHER, PREPARE, outcome, register
from support.sites import INTRO

DAY = 86_400


def test_an_address_registers_once_and_only_its_registrant_is_told_early(demo):
    first, second = demo.person(), demo.person(f"/events/{INTRO}/register")
    register(first)
    shouting = ATTENDEE | {"email": ATTENDEE["email"].upper()}
    assert first.call(PREPARE, shouting)["reason"] == "DUPLICATE_REGISTRATION"
    assert second.call(PREPARE, shouting)["code"] == "CONFIRMATION_REQUIRED"
    assert second.confirm()["reason"] == "DUPLICATE_REGISTRATION"
    assert demo.seats() == 7


def test_the_last_seat_goes_to_whoever_confirms_first(demo):
    demo.rows("UPDATE events SET capacity = 1 WHERE id = :id", id=INTRO)
    early = demo.person(f"/events/{INTRO}/register")
    early.call(PREPARE, ATTENDEE)
    register(demo.person(), email="quick@example.com")
    assert outcome(early.confirm()) == ("CONFLICT", "EVENT_FULL")
    assert demo.seats() == 0


def test_a_changed_event_stops_the_commit_and_shows_the_new_summary(demo):
    person = demo.person(f"/events/{INTRO}/register")
    person.call(PREPARE, ATTENDEE)
    old = person.summary
    demo.rows("UPDATE events SET price = 'paid', fee = 'NT$900' WHERE id = :id", id=INTRO)

    assert outcome(person.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    new = person.summary
    assert "NT$900" in new.text
    assert person.confirm(old)["reason"] == "CONFIRMATION_INTENT_INVALID"
    assert demo.seats() == 8
    assert person.confirm(new)["ok"]


def test_switching_language_is_no_change_of_summary(demo):
    person = demo.person(f"/events/{INTRO}/register")
    person.call(PREPARE, ATTENDEE)
    person.http.get("/events?lang=zh-TW")
    assert person.confirm()["ok"]


def test_a_spent_declined_forged_or_foreign_intent_gets_one_answer(demo):
    person, stranger = (demo.person(f"/events/{INTRO}/register") for _ in range(2))
    person.call(PREPARE, ATTENDEE)
    declined = person.summary
    assert outcome(person.decline()) == ("ABORTED", "DECLINED_BY_USER")
    person.call(PREPARE, ATTENDEE)
    real = person.summary
    forged = real._replace(form=type(real.form)(real.form.url, "", {"intent": "A" * 43}))

    answers = [stranger.confirm(real), person.confirm(declined), person.confirm(forged)]
    assert demo.seats() == 8
    assert person.confirm(real)["ok"]
    answers.append(person.confirm(real))
    assert answers == [answers[0]] * 4
    assert (person.response.status_code, answers[0]["reason"]) == (
        403,
        "CONFIRMATION_INTENT_INVALID",
    )
    assert demo.seats() == 7
    stored = str(
        [demo.rows(f"SELECT * FROM handrail_{t}") for t in ("intents", "receipts", "audit")]
    )
    assert real.form.hidden["intent"] not in stored
    assert ATTENDEE["email"] not in stored


def test_a_summary_expires(demo, monkeypatch):
    person = demo.person(f"/events/{INTRO}/register")
    person.call(PREPARE, ATTENDEE)
    move_clock(monkeypatch, 601)
    assert outcome(person.confirm()) == ("CONFLICT", "CONFIRMATION_EXPIRED")
    assert demo.seats() == 8


def test_an_event_that_is_over_leaves_the_list_and_takes_no_registration(demo, monkeypatch):
    move_clock(monkeypatch, 16 * DAY)
    person = demo.person()
    assert person.call("search_events", {"query": "WebMCP"})["data"]["total"] == 0
    assert (
        person.open(f"/events/{INTRO}/register").call(PREPARE, ATTENDEE)["reason"]
        == "EVENT_NOT_OPEN"
    )


def test_a_manage_link_cancels_its_own_registration_and_no_other(demo):
    owner = demo.person()
    mine, other = register(owner), register(owner, OTHER)
    link = re.search(r'href="(/manage/[^"]+)"', owner.open("/registrations").response.text)[1]
    holder = demo.person(link)
    assert holder.tools == {}
    assert holder.submit(CANCEL, {"registration_id": other})["reason"] == "REGISTRATION_NOT_FOUND"
    holder.submit(CANCEL)
    assert holder.confirm()["data"]["registrationId"] == mine
    assert (demo.seats(), demo.seats(OTHER)) == (8, 23)
    assert holder.open(link[:-1]).response.status_code == 404
