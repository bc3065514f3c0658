"""What each route offers, with `HANDRAIL_CATALOG` at `journey` and at `route`."""

import pytest

from support.events import ATTENDEE, CANCEL, FULL, OTHER, PREPARE, outcome, register
from support.sites import INTRO, InProcess

SEARCH, DETAILS, SAVE = "search_events", "get_event_details", "save_event"
EVENT, FORM = f"/events/{INTRO}", f"/events/{INTRO}/register"
WHO = list(ATTENDEE)

# Each tool's required fields.
ROUTE = {
    "/events": {SEARCH: [], DETAILS: ["event_id"], SAVE: ["event_id"]},
    EVENT: {DETAILS: [], SAVE: ["event_id"]},
    FORM: {PREPARE: WHO},
    "/registrations": {CANCEL: []},
    "/saved": {},
    "/my-data": {},
}
JOURNEY = ROUTE | {
    "/events": ROUTE["/events"] | {PREPARE: ["event_id", *WHO]},
    EVENT: ROUTE[EVENT] | {SEARCH: [], PREPARE: WHO},
    FORM: ROUTE[FORM] | {SEARCH: [], DETAILS: []},
    "/registrations": {CANCEL: [], SEARCH: []},
    "/saved": {SEARCH: [], DETAILS: ["event_id"]},
}


@pytest.fixture
def by_route(tmp_path):
    with InProcess(tmp_path / "site.db", catalog="route") as site:
        yield site


def required(person):
    return {name: tool["inputSchema"].get("required", []) for name, tool in person.tools.items()}


def offered(person):
    return {path: required(person.open(path)) for path in ROUTE}


def test_route_keeps_each_pages_own_tools(by_route):
    person = by_route.person()
    assert offered(person) == ROUTE
    register(person)
    assert offered(person) == ROUTE
    register(person, OTHER)
    assert offered(person) == ROUTE | {"/registrations": {CANCEL: ["registration_id"]}}
    assert person.open("/registrations").call(CANCEL, {"registration_id": ""})["data"]["candidates"]


def test_route_refuses_a_bound_event_id_even_if_it_is_the_pages_own(by_route):
    person, own = by_route.person(EVENT), {"event_id": INTRO}
    assert person.call(DETAILS, own)["reason"] == "INVALID_FIELD"
    assert person.open(FORM).call(PREPARE, own | ATTENDEE)["reason"] == "INVALID_FIELD"


def test_journey_offers_cancellation_everywhere_while_there_is_something_to_cancel(
    demo,
):
    person = demo.person()
    assert offered(person) == JOURNEY
    register(person)
    register(person, OTHER)
    with_cancel = {path: tools and tools | {CANCEL: []} for path, tools in JOURNEY.items()}
    assert offered(person) == with_cancel
    assert offered(demo.person()) == JOURNEY

    person.open("/events").call(SEARCH)
    assert list(person.tools[CANCEL]["inputSchema"]["properties"]) == [
        "registration_id",
        "event_id",
    ]
    person.call(CANCEL, {"event_id": OTHER})
    person.confirm()
    assert offered(person) == with_cancel
    ((ends_at,),) = demo.rows("SELECT ends_at FROM events WHERE id = :id", id=INTRO)
    demo.rows("UPDATE events SET ends_at = :at WHERE id = :id", at=ends_at - 400 * 86_400, id=INTRO)
    assert offered(person) == JOURNEY


@pytest.mark.parametrize("start", ["/events", EVENT, FORM, "/registrations", "/saved"])
def test_every_route_leads_to_a_saved_event_and_a_summary_in_four_calls(site, start):
    person, chosen = site.person(start), {"event_id": OTHER}
    assert person.call(SEARCH, {"query": "Agent"})["ok"]
    assert person.call(DETAILS, chosen)["ok"] and person.call(SAVE, chosen)["ok"]
    assert person.call(PREPARE, chosen | ATTENDEE)["code"] == "CONFIRMATION_REQUIRED"
    assert (person.path, site.seats(OTHER)) == (f"/events/{OTHER}/register", 24)
    assert person.confirm()["data"]["remainingCapacity"] == 23


def test_a_pending_result_says_what_is_being_decided(site):
    person = site.person()
    details = person.call(DETAILS, {"event_id": OTHER})["data"]
    about = {name: details[name] for name in ("title", "startsAt", "price", "fee")}
    pending = {"status": "pending", "eventId": OTHER, **about}
    assert details["fee"].startswith("NT$")

    assert person.call(PREPARE, {"event_id": OTHER, **ATTENDEE})["data"] == pending
    assert person.tools[PREPARE]["annotations"]["untrustedContentHint"]
    person.confirm()
    assert person.open("/saved").call(CANCEL)["data"] == pending


def test_an_event_id_narrows_a_cancellation_and_never_widens_it(site):
    person = site.person()
    own, other = register(person), register(person, OTHER)
    friend = register(person, attendeeName="Second Attendee", email="second@example.com")
    register(site.person(), "evt-malicious-copy")

    ambiguous = person.open("/events").call(CANCEL, {"event_id": INTRO})
    names = {
        each["registrationId"]: each["attendeeName"] for each in ambiguous["data"]["candidates"]
    }
    assert names == {own: "Test Attendee", friend: "Second Attendee"}
    assert (person.path, person.summary) == ("/registrations", None)

    theirs, unknown = (person.call(CANCEL, {"event_id": id}) for id in ("evt-malicious-copy", "x"))
    assert theirs == unknown
    assert outcome(theirs) == ("NOT_FOUND", "REGISTRATION_NOT_FOUND")
    assert person.call(CANCEL, {"event_id": OTHER, "registration_id": own})["code"] == "NOT_FOUND"

    person.call(CANCEL, {"event_id": OTHER})
    assert person.confirm()["data"]["registrationId"] == other


def test_with_nothing_to_cancel_the_result_says_so(site):
    assert site.person("/registrations").call(CANCEL)["message"] == "There is nothing to cancel."


def test_other_refusals_than_a_full_event_leave_the_tab_where_it_is(site):
    person = site.person()
    assert person.call(PREPARE, {"event_id": "evt-unknown", **ATTENDEE})["code"] == "NOT_FOUND"
    assert person.call(PREPARE, {"event_id": INTRO, **ATTENDEE, "email": "x"})["ok"] is False
    assert person.path == "/events"
    assert person.call(PREPARE, {"event_id": FULL, **ATTENDEE})["reason"] == "EVENT_FULL"
    assert person.path == f"/events/{FULL}/register"
