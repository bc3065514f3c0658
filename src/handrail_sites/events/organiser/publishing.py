"""Publishing and cancelling events, and discarding drafts."""

import hashlib
from dataclasses import replace

from sqlalchemy import Connection, delete, exists, select

from handrail import Input, Refusal, Summary
from handrail_sites.events import display, event_store, tables
from handrail_sites.events.browsing.actions import EventChoice
from handrail_sites.events.event import Event, Status
from handrail_sites.events.organiser import shelves
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.changes import Change, apply_changes, who_is_told
from handrail_sites.events.organiser.editing import apply_and_show, go_to_event
from handrail_sites.events.site import EventsCall, site

_NAMED = 8  # titles in a summary


class Drafts(Input):
    fingerprint: str = ""  # of those in the summary, so that one added since is not published


@site.consequential(
    tool=False, allow=is_organiser, label="Publish event", done="The event is published."
)
def publish_event(call: EventsCall, choice: EventChoice) -> Summary | dict[str, str]:
    before, after = _with_status(call, choice, "published")
    if before.status == "published":
        return go_to_event(call, before)
    note = call.say("Anyone can then see it and register.")
    if before.seats_taken:
        note += " " + who_is_told(call, [(before, after)])
    title, confirm = call.say("Publish this event?"), call.say("Publish")
    return Summary(title, _lines(call, before), note, confirm=confirm)


@publish_event.commit
def make_public(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    return apply_and_show(call, *_with_status(call, choice, "published"))


@site.consequential(
    tool=False, allow=is_organiser, label="Cancel event", done="The event is cancelled."
)
def cancel_event(call: EventsCall, choice: EventChoice) -> Summary | dict[str, str]:
    before, after = _with_status(call, choice, "cancelled")
    if before.status == "cancelled":
        return go_to_event(call, before)
    if before.status == "draft":
        raise Refusal("CONFLICT", "EVENT_NOT_PUBLISHED", "This event is not published.")
    return Summary(
        call.say("Cancel this event?"),
        _lines(call, before),
        who_is_told(call, [(before, after)]),
        confirm=call.say("Cancel the event"),
        decline=call.say("Keep the event"),
    )


@cancel_event.commit
def call_off(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    return apply_and_show(call, *_with_status(call, choice, "cancelled"))


@site.consequential(
    tool=False,
    allow=is_organiser,
    slow=True,
    label="Publish drafts",
    done="The drafts are published.",
)
def publish_drafts(call: EventsCall, given: Drafts) -> Summary:
    changes = _every_draft(call)
    if not changes:
        raise Refusal("CONFLICT", "NO_DRAFTS", "There are no drafts.")
    titles = [event.title for event, _ in changes[:_NAMED]]
    if len(changes) > _NAMED:
        titles.append("…")
    ids = " ".join(event.id for event, _ in changes)
    return Summary(
        call.say("Publish all drafts?"),
        {call.say("Drafts"): len(changes), call.say("Event"): "\n".join(titles)},
        call.say("Anyone can then see them and register.") + " " + who_is_told(call, changes),
        confirm=call.say("Publish"),
        resolved=Drafts(fingerprint=hashlib.sha256(ids.encode()).hexdigest()),
    )


@publish_drafts.commit
def make_all_public(call: EventsCall, given: Drafts) -> dict[str, int]:
    changes = _every_draft(call)
    apply_changes(call.db, [], changes, call.now)
    call.about(f"{len(changes)} published")
    call.go("/organiser")
    return {"published": len(changes)}


@site.consequential(
    tool=False, allow=is_organiser, label="Delete draft", done="The draft is deleted."
)
def delete_draft(call: EventsCall, choice: EventChoice) -> Summary:
    event = any_event(call, choice.event_id, lock=True)
    if event.status != "draft" or _has_history(call.db, event.id):
        raise Refusal(
            "CONFLICT", "EVENT_NOT_DRAFT", "Only a draft that nobody registered for can be deleted."
        )
    title, confirm = call.say("Delete this draft?"), call.say("Delete draft")
    return Summary(title, _lines(call, event), call.say("This cannot be undone."), confirm=confirm)


@delete_draft.commit
def discard(call: EventsCall, choice: EventChoice) -> None:
    """A draft is not in the search index, and nobody has to be told."""
    call.db.execute(delete(tables.saves).filter_by(event_id=choice.event_id))
    call.db.execute(delete(tables.events).filter_by(id=choice.event_id, status="draft"))
    call.go("/organiser?show=drafts")


def _has_history(db: Connection, id: str) -> bool:
    """An import can turn an event that people registered for back into a draft."""
    kinds = (tables.registrations, tables.waiting)
    return any(db.scalar(select(exists().where(table.c.event_id == id))) for table in kinds)


def _with_status(call: EventsCall, choice: EventChoice, status: Status) -> Change:
    before = any_event(call, choice.event_id, lock=True)
    return before, replace(before, status=status)


def _every_draft(call: EventsCall) -> list[Change]:
    ids = shelves.on_shelf(call.db, "drafts", call.now)
    locked = event_store.get_many(call.db, ids, lock=True)
    still = (locked[id] for id in ids if id in locked and locked[id].status == "draft")
    return [(event, replace(event, status="published")) for event in still]


def _lines(call: EventsCall, event: Event) -> dict[str, str]:
    return {call.say("Event"): event.title, **display.facts(call, event)}
