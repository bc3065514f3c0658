"""The three journeys that the demo's console plays."""

from typing import Any

from handrail import Call


def journeys(call: Call) -> list[dict[str, Any]]:
    decide = {"say": call.say("Your turn: only you can confirm.")}
    event = {"event_id": "$event"}
    find = [
        {"say": call.say("Open the list of events."), "open": "/events"},
        {
            "say": call.say("Search for free beginner events in Taipei."),
            "tool": "search_events",
            "input": {"location": "taipei", "price": "free", "level": "beginner"},
            "keep": {"$event": "events.0.id"},
        },
        {"say": call.say("Show the first one."), "tool": "get_event_details", "input": event},
        {"say": call.say("Save it."), "tool": "save_event", "input": event},
        {"say": call.say("Save it again: nothing changes."), "tool": "save_event", "input": event},
    ]
    register = [
        {"say": call.say("Open the workshop's form."), "open": "/events/evt-webmcp-intro/register"},
        {
            "say": call.say("Fill it in. No seat is taken yet."),
            "tool": "prepare_event_registration",
            "input": {"attendeeName": call.say("Demo attendee"), "email": "attendee@example.com"},
        },
        decide,
    ]
    cancel = [
        {"say": call.say("Open your registrations."), "open": "/registrations"},
        {"say": call.say("Prepare the cancellation."), "tool": "prepare_registration_cancellation"},
        decide,
    ]
    return [
        {"title": call.say("Find and save an event"), "steps": find},
        {"title": call.say("Sign me up"), "steps": register},
        {"title": call.say("Cancel my seat"), "steps": cancel},
    ]
