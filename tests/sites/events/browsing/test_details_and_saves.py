"""Showing and saving an event, on both databases."""

import re

from support.events import OTHER, outcome, register
from support.sites import INTRO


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
