"""Creating and editing an event. A draft is simply saved; a public event's change is confirmed."""

from handrail import Refusal, Summary
from handrail_sites.events import display, event_store
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.announcing.form import (
    EventEdit,
    NewEvent,
    copy_from,
    event_from,
)
from handrail_sites.events.organiser.announcing.merging import merge
from handrail_sites.events.organiser.changes import apply_changes, is_news, who_is_told
from handrail_sites.events.organiser.explaining import differences, what_follows
from handrail_sites.events.site import EventsCall, site


@site.write(tool=False, allow=is_organiser, label="Create event", done="The draft is saved.")
def create_event(call: EventsCall, form: NewEvent) -> dict[str, str]:
    # Locked, so that its cover is not forgotten before the copy has it.
    original = event_store.get(call.db, form.copy_of, lock=True) if form.copy_of else None
    event = copy_from(call, form, original) if original else event_from(call, form)
    if form.copy_of and not original:
        call.tell(call.say("The draft is saved, with no cover or questions: the original is gone."))
    apply_changes(call.db, [event], [], call.now)
    call.about(event.id, event.title)
    return go_to_event(call, event)


@site.write(tool=False, allow=is_organiser, label="Edit draft", done="The draft is saved.")
def save_draft(call: EventsCall, form: EventEdit) -> dict[str, str]:
    before = any_event(call, form.event_id, lock=True)
    if before.status != "draft":
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_DRAFT",
            "Not saved: this event has been published meanwhile. Open it in another tab, and copy "
            "your changes there.",
        )
    after = merge(call, form, before).event
    if not differences(call, before, after):
        return go_to_event(call, before)
    return apply_and_show(call, before, after)


@site.consequential(
    tool=False, allow=is_organiser, label="Edit event", done="The event is changed."
)
def change_event(call: EventsCall, form: EventEdit) -> Summary | dict[str, str]:
    before = any_event(call, form.event_id, lock=True)
    after, overruled = merge(call, form, before)
    lines = {label: f"{old}\n→ {new}" for label, old, new in differences(call, before, after)}
    if form.note and not is_news(before, after):
        raise Refusal(
            "INVALID_INPUT",
            "INVALID_FIELD",
            "A note goes only with a change of time, place or fee. Clear it, and write to the "
            "attendees from the event's overview instead.",
            data={"field": "note"},
        )
    if form.note:
        lines[call.say("Note to attendees")] = form.note
    if not lines:
        call.tell(call.say("Nothing was changed."))
        return go_to_event(call, before)
    notes = [*what_follows(call, before, after), who_is_told(call, [(before, after)])]
    # Someone else may have done that since the form was opened.
    if before.status == "cancelled":
        notes.insert(0, call.say("This event is cancelled."))
    elif before.status == "draft":
        notes.insert(0, call.say("This event is not published."))
    if overruled:
        parts = ", ".join(each.label for each in overruled)
        notes.insert(0, call.say("This replaces someone else's change to: %(parts)s.", parts=parts))
    return Summary(
        call.say("Change this event?"),
        {call.say("Event"): before.title, **lines},
        display.sentences(*notes),
        confirm=call.say("Save changes"),
    )


@change_event.commit
def save_changes(call: EventsCall, form: EventEdit) -> dict[str, str]:
    before = any_event(call, form.event_id, lock=True)
    return apply_and_show(call, before, merge(call, form, before).event, form.note)


def apply_and_show(call: EventsCall, before: Event, after: Event, note: str = "") -> dict[str, str]:
    apply_changes(call.db, [], [(before, after)], call.now, note=note)
    return go_to_event(call, after)


def go_to_event(call: EventsCall, event: Event) -> dict[str, str]:
    call.go(f"/organiser/events/{event.id}")
    return {"eventId": event.id}
