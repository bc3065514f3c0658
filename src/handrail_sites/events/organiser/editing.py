"""Creating and editing an event. A draft is simply saved; a public event's change is confirmed."""

from handrail import Call, Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event, event_path, is_organiser
from handrail_sites.events.organiser.consequences import who_is_told
from handrail_sites.events.organiser.form import EventEdit, EventForm, described
from handrail_sites.events.schedule import Change, apply_changes
from handrail_sites.events.site import site
from handrail_sites.events.store import waiting
from handrail_sites.events.topics import write_topics


@site.write(tool=False, allow=is_organiser, label="Create event", done="The draft is saved.")
def create_event(call: Call, form: EventForm) -> dict[str, str]:
    event = described(call, form)
    apply_changes(call.db, [event], [], call.now)
    call.about(event.id, event.title)
    return shown(call, event)


@site.write(tool=False, allow=is_organiser, label="Edit draft", done="The draft is saved.")
def save_draft(call: Call, form: EventEdit) -> dict[str, str]:
    before, after = _change(call, form)
    if before.status != "draft":
        raise Refusal(
            "CONFLICT", "EVENT_NOT_DRAFT", "This event has been published. Reload the page."
        )
    return applied(call, before, after)


@site.consequential(
    tool=False, allow=is_organiser, label="Edit event", done="The event is changed."
)
def change_event(call: Call, form: EventEdit) -> Summary | dict[str, str]:
    before, after = _change(call, form)
    old, new = _particulars(call, before), _particulars(call, after)
    lines = {name: f"{old[name]}\n→ {new[name]}" for name in new if old[name] != new[name]}
    if before.summary != after.summary:
        lines[call.say("Description")] = call.say("Rewritten")
    if not lines:
        call.tell(call.say("Nothing was changed."))
        return shown(call, before)
    note = who_is_told(call, [(before, after)])
    if after.state(call.now) == "open" and waiting.first_waiting(call.db, after.id, 1):
        note += " " + call.say("Free seats are offered to the waiting list first.")
    return Summary(
        call.say("Change this event?"),
        {call.say("Event"): before.title, **lines},
        note,
        confirm=call.say("Save changes"),
    )


@change_event.commit
def save_changes(call: Call, form: EventEdit) -> dict[str, str]:
    return applied(call, *_change(call, form))


def applied(call: Call, before: Event, after: Event) -> dict[str, str]:
    apply_changes(call.db, [], [(before, after)], call.now)
    return shown(call, after)


def shown(call: Call, event: Event) -> dict[str, str]:
    call.go(event_path(event.id))
    return {"eventId": event.id}


def _change(call: Call, form: EventEdit) -> Change:
    before = any_event(call, form.event_id, lock=True)
    return before, described(call, form, before)


def _particulars(call: Call, event: Event) -> dict[str, object]:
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
