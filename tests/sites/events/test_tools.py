"""The five tools, and where they are offered, on both databases."""

from handrail_sites.events.site import site
from support.events import ATTENDEE, CANCEL, FULL, PREPARE, outcome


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
