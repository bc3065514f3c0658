"""The three journeys that the demo's console plays."""

from typing import Any

from handrail import Call

Step = dict[str, Any]

_EVENT = {"event_id": "$event"}


def journeys(call: Call) -> list[dict[str, Any]]:
    decide = {"say": call.say("Your turn: only you can confirm.")}
    search, show, save = _find_and_save(call)
    save_again = save | {"say": call.say("Save it again: nothing changes.")}
    return [
        {
            "title": call.say("Find a free beginner event in Taipei, save it and sign me up"),
            "steps": [search, show, save, _register(call), decide],
        },
        {"title": call.say("Cancel my seat"), "steps": [_cancel(call), decide]},
        {"title": call.say("Save an event twice"), "steps": [search, show, save, save_again]},
    ]


def _find_and_save(call: Call) -> list[Step]:
    return [
        {
            "say": call.say("Search for free beginner events in Taipei."),
            "tool": "search_events",
            "input": {"location": "taipei", "price": "free", "level": "beginner"},
            "keep": {"$event": "events.0.id"},
            "page": "/events",
            "otherwise": call.say("No such event is planned."),
        },
        {
            "say": call.say("Show the first one."),
            "tool": "get_event_details",
            "input": _EVENT,
            "page": "/events",
        },
        {
            "say": call.say("Save it."),
            "tool": "save_event",
            "input": _EVENT,
            "page": "/events/$event",
        },
    ]


def _register(call: Call) -> Step:
    # An address registers once for an event, so each visitor gets their own.
    tag = call.sign("demo attendee", call.person)[-6:]
    attendee = {"attendeeName": call.say("Demo attendee"), "email": f"demo-{tag}@example.com"}
    return {
        "say": call.say("Fill in its form. No seat is taken yet."),
        "tool": "prepare_event_registration",
        "input": _EVENT | attendee if call.settings.catalog == "journey" else attendee,
        "page": "/events/$event/register",
        "otherwise": call.say("You have a seat already, or none is left. Try cancelling yours."),
    }


def _cancel(call: Call) -> Step:
    return {
        "say": call.say("Prepare the cancellation."),
        "tool": "prepare_registration_cancellation",
        "page": "/registrations",
        "otherwise": call.say(
            "With no seat, play the first journey. With several, choose one on the page."
        ),
    }
