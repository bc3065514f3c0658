"""Searching among the person's own events."""

from support.events import CANCEL, OTHER, register
from support.sites import INTRO


def save(person, event_id):
    assert person.open(f"/events/{event_id}").call("save_event", {"event_id": event_id})["ok"]


def search(person, **filters):
    return person.open("/events").call("search_events", filters)["data"]


def ids(person, **filters):
    return [event["id"] for event in search(person, **filters)["events"]]


def test_saved_events_are_this_persons_and_combine_with_other_filters(demo):
    person = demo.person()
    assert ids(person, mine="saved") == []
    save(person, OTHER)
    save(person, INTRO)

    assert ids(person, mine="saved") == [INTRO, OTHER]
    assert ids(person, mine="saved", offset=1) == ids(person, mine="saved", price="paid") == [OTHER]
    assert ids(person, mine="saved", query="工作坊") == [INTRO]
    assert ids(person, mine="saved", date_to="2001-01-01") == []
    assert search(person, mine="saved")["filters"] == {"mine": "saved"}
    assert ids(person, mine="registered") == ids(demo.person(), mine="saved") == []

    page = person.open("/events?mine=saved").response.text
    assert page.count("data-event-id=") == 2
    assert '<option value="saved" selected>' in page


def test_registered_events_are_listed_once_and_only_while_active(demo):
    person = demo.person()
    register(person, INTRO)
    register(person, INTRO, email="friend@example.com")
    cancelled = register(person, OTHER)
    assert ids(person, mine="registered") == [INTRO, OTHER]

    person.open("/registrations").call(CANCEL, {"registration_id": cancelled})
    person.confirm()
    assert ids(person, mine="registered") == [INTRO]
    assert ids(demo.person(), mine="registered") == []


def test_only_a_paid_event_is_listed_with_a_fee(site):
    free, paid = (
        search(site.person(), query=query)["events"][0] for query in ("WebMCP", "Agent 測試")
    )
    assert "fee" not in free
    assert paid["fee"] == "NT$800"
