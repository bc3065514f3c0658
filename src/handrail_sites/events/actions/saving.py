"""Saving an event, and the person's Undo."""

from handrail import Call, Output, Refusal
from handrail_sites.events.actions.inputs import EventChoice, public_event
from handrail_sites.events.site import site
from handrail_sites.events.store import saves


class Saved(Output):
    event_id: str
    already_saved: bool


@site.write(label="Save event", done="Added to your saved events.")
def save_event(call: Call, choice: EventChoice) -> Saved:
    """Save an event to the person's list. The page must be displaying that event's details: if it
    is not, call get_event_details first. This does not register anyone or hold a seat. Saving it
    again changes nothing, and only the person can undo it."""
    if call.state.get("displayed") != choice.event_id:
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_DISPLAYED",
            "The page is not displaying that event, so it was not saved.",
            "Save only the event that get_event_details has displayed on this page.",
        )
    event = public_event(call, choice.event_id)
    is_new = saves.add(call.db, call.person, event.id, call.now)
    if not is_new:
        call.tell(call.say("This event was saved already."))
    return Saved(event_id=event.id, already_saved=not is_new)


@site.write(tool=False, label="Undo save", done="Removed from your saved events.")
def unsave_event(call: Call, choice: EventChoice) -> dict[str, object]:
    event = public_event(call, choice.event_id)
    changed = saves.remove(call.db, call.person, event.id)
    if not changed:
        call.tell(call.say("This event was no longer among your saved events."))
    return {"eventId": event.id, "changed": changed}
