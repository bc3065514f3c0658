"""Creating and editing an event. A draft is simply saved; a public event's change is confirmed."""

from handrail import Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.event import Event, write_topics
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.changes import Change, apply_changes, who_is_told
from handrail_sites.events.organiser.form import EventEdit, EventForm, event_from
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting import places


@site.write(tool=False, allow=is_organiser, label="Create event", done="The draft is saved.")
def create_event(call: EventsCall, form: EventForm) -> dict[str, str]:
    event = event_from(call, form)
    apply_changes(call.db, [event], [], call.now)
    call.about(event.id, event.title)
    return go_to_event(call, event)


@site.write(tool=False, allow=is_organiser, label="Edit draft", done="The draft is saved.")
def save_draft(call: EventsCall, form: EventEdit) -> dict[str, str]:
    before, after = _change(call, form)
    if before.status != "draft":
        raise Refusal(
            "CONFLICT", "EVENT_NOT_DRAFT", "This event has been published. Reload the page."
        )
    return apply_and_show(call, before, after)


@site.consequential(
    tool=False, allow=is_organiser, label="Edit event", done="The event is changed."
)
def change_event(call: EventsCall, form: EventEdit) -> Summary | dict[str, str]:
    before, after = _change(call, form)
    old, new = _particulars(call, before), _particulars(call, after)
    lines = {name: f"{old[name]}\n→ {new[name]}" for name in new if old[name] != new[name]}
    if before.summary != after.summary:
        lines[call.say("Description")] = call.say("Rewritten")
    if not lines:
        call.tell(call.say("Nothing was changed."))
        return go_to_event(call, before)
    note = who_is_told(call, [(before, after)])
    if after.state(call.now) == "open" and places.first_waiting(call.db, after.id, 1):
        note += " " + call.say("Free seats are offered to the waiting list first.")
    return Summary(
        call.say("Change this event?"),
        {call.say("Event"): before.title, **lines},
        note,
        confirm=call.say("Save changes"),
    )


@change_event.commit
def save_changes(call: EventsCall, form: EventEdit) -> dict[str, str]:
    return apply_and_show(call, *_change(call, form))


def apply_and_show(call: EventsCall, before: Event, after: Event) -> dict[str, str]:
    apply_changes(call.db, [], [(before, after)], call.now)
    return go_to_event(call, after)


def go_to_event(call: EventsCall, event: Event) -> dict[str, str]:
    call.go(f"/organiser/events/{event.id}")
    return {"eventId": event.id}


def _change(call: EventsCall, form: EventEdit) -> Change:
    before = any_event(call, form.event_id, lock=True)
    return before, event_from(call, form, before)


def _particulars(call: EventsCall, event: Event) -> dict[str, object]:
    return {
        call.say("Title"): event.title,
        call.say("When"): display.when(call, event),
        call.say("Where"): display.where(call, event) or "—",
        call.say("Fee"): display.price(call, event),
        call.say("Level"): display.names(call, "level").get(event.level or "", "—"),
        call.say("Topics"): write_topics(event.topics) or "—",
        call.say("Seats"): call.say("No limit") if event.capacity is None else event.capacity,
        call.say("Register by"): display.moment(call, event.deadline) if event.deadline else "—",
    }
