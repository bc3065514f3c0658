"""Steps that many tests of Events begin with."""

from support.sites import INTRO

OTHER = "evt-agent-testing"
FULL = "evt-semantic-html"
HOSTILE = "evt-malicious-copy"
ATTENDEE = {"attendeeName": "Test Attendee", "email": "attendee@example.com"}
PREPARE, CANCEL = "prepare_event_registration", "prepare_registration_cancellation"


def register(person, event_id=INTRO, **attendee):
    """Through the test client. Returns the registration's ID."""
    person.open(f"/events/{event_id}/register").call(PREPARE, ATTENDEE | attendee)
    return person.confirm()["data"]["registrationId"]


def register_in_browser(site, tab, event_id=INTRO):
    tab.open(f"{site.url}/events/{event_id}/register").call(PREPARE, ATTENDEE)
    registration_id = tab.decide("confirm")["data"]["registrationId"]
    tab.dialog.wait_for(state="detached")
    return registration_id


def outcome(result):
    return result["code"], result.get("reason")
