"""The five tools' contract, on both databases."""

import json
import re

from handrail_sites.events.site import site
from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, FULL, OTHER, PREPARE, outcome, register
from support.sites import INTRO

DAY = 86_400


def test_the_product_catalog_is_these_five_tools():
    five = {
        "search_events",
        "get_event_details",
        "save_event",
        "prepare_event_registration",
        "prepare_registration_cancellation",
    }
    assert set(site.catalog) == five
    assert {action.name for action in site.actions.values() if action.tool} == five


def test_a_route_offers_its_own_tools_even_when_they_must_refuse(demo):
    person = demo.person("/")
    assert person.tools["search_events"]["annotations"] == {
        "readOnlyHint": True,
        "untrustedContentHint": True,
    }
    assert person.open("/nowhere").tools == {}
    assert person.response.status_code == 404

    person.open(f"/events/{FULL}/register")
    assert person.tools[PREPARE]["inputSchema"]["required"] == ["attendeeName", "email"]
    assert outcome(person.call(PREPARE, ATTENDEE)) == ("CONFLICT", "EVENT_FULL")
    assert outcome(person.open("/registrations").call(CANCEL)) == (
        "NOT_FOUND",
        "REGISTRATION_NOT_FOUND",
    )


def test_paging_within_the_budget_reaches_every_event_once_in_order(demo):
    person, starts, offset = demo.person(), {}, 0
    while offset is not None:
        result = person.call("search_events", {"offset": offset})
        assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":"))) <= 1500
        assert not starts.keys() & {event["id"] for event in result["data"]["events"]}
        starts |= {event["id"]: event["startsAt"] for event in result["data"]["events"]}
        offset = result["data"].get("nextOffset")
    assert len(starts) == result["data"]["total"] == demo.count("events")
    assert list(starts.values()) == sorted(starts.values())


def test_search_takes_what_people_type_and_inherits_nothing(demo):
    person = demo.person()
    for query in ("ｗｅｂｍｃｐ", " 臺北  免费 入门 ", "MCP taipei"):
        assert [
            e["id"] for e in person.call("search_events", {"query": query})["data"]["events"]
        ] == [INTRO]
    assert person.call("search_events", {"query": '100% "nothing'})["data"]["total"] == 0
    unfiltered = person.call("search_events", {"query": "", "price": None, "location": " "})["data"]
    assert (unfiltered["filters"], unfiltered["total"]) == ({}, demo.count("events"))


def test_details_are_this_persons_and_in_the_events_own_time(demo):
    person = demo.person(f"/events/{INTRO}")
    person.call("save_event", {"event_id": INTRO})
    register(person)
    mine = person.open(f"/events/{INTRO}").call("get_event_details")["data"]
    theirs = demo.person(f"/events/{INTRO}").call("get_event_details")["data"]
    assert mine == theirs | {"saved": True, "registered": True} != theirs
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT14:00:00\+08:00", mine["startsAt"])
    assert (mine["remainingCapacity"], mine["state"]) == (7, "open")


def test_a_draft_reads_like_an_event_that_never_existed(demo):
    demo.rows("UPDATE events SET status = 'draft' WHERE id = :id", id=OTHER)
    person = demo.person()
    draft, unknown = (person.call("get_event_details", {"event_id": id}) for id in (OTHER, "nope"))
    assert draft == unknown
    assert outcome(draft) == ("NOT_FOUND", "EVENT_NOT_FOUND")
    assert person.open(f"/events/{OTHER}").response.status_code == 404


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


def test_a_key_makes_a_write_happen_once_for_one_person_and_input(demo):
    person, stranger = (demo.person(f"/events/{INTRO}") for _ in range(2))
    first = person.call("save_event", {"event_id": INTRO}, key="k")
    person.open(f"/events/{INTRO}").submit("unsave_event")

    assert person.call("save_event", {"event_id": INTRO}, key="k") == first
    assert demo.count("saves") == 0
    assert (
        person.call("save_event", {"event_id": OTHER}, key="k")["reason"]
        == "IDEMPOTENCY_KEY_REUSED"
    )
    assert stranger.call("save_event", {"event_id": INTRO}, key="k") == first
    assert person.open(f"/events/{OTHER}").call("save_event", {"event_id": OTHER}, key="k")["ok"]
    assert demo.count("saves") == 2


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
