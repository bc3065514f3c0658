"""Deleting an event that nobody ever registered or waited for."""

from sqlalchemy import Connection, delete, exists, func, select

from handrail import Refusal, Summary
from handrail_sites.events import display, pictures, search, tables
from handrail_sites.events.browsing.actions import EventChoice
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.site import EventsCall, site


@site.consequential(
    tool=False, allow=is_organiser, label="Delete draft", done="The draft is deleted."
)
def delete_draft(call: EventsCall, choice: EventChoice) -> Summary:
    event = any_event(call, choice.event_id, lock=True)
    if event.status != "draft" or has_history(call.db, event.id):
        raise Refusal(
            "CONFLICT", "EVENT_NOT_DRAFT", "Only a draft that nobody registered for can be deleted."
        )
    return _summary(call, event, call.say("Delete this draft?"), call.say("Delete draft"))


@delete_draft.commit
def discard(call: EventsCall, choice: EventChoice) -> None:
    _erase(call.db, choice.event_id)
    call.go("/organiser?show=drafts")


@site.consequential(
    tool=False, allow=is_organiser, label="Delete event", done="The event is deleted."
)
def delete_event(call: EventsCall, choice: EventChoice) -> Summary:
    event = any_event(call, choice.event_id, lock=True)
    if has_history(call.db, event.id):
        raise Refusal(
            "CONFLICT",
            "EVENT_HAS_ATTENDEES",
            "Someone has registered or waited for this event, so it can only be cancelled.",
        )
    return _summary(call, event, call.say("Delete this event?"), call.say("Delete event"))


@delete_event.commit
def remove(call: EventsCall, choice: EventChoice) -> None:
    _erase(call.db, choice.event_id)
    call.go("/organiser")


def has_history(db: Connection, id: str) -> bool:
    """A cancelled registration counts too: it is its owner's record, and theirs to delete."""
    kinds = (tables.registrations, tables.waiting)
    return any(db.scalar(select(exists().where(table.c.event_id == id))) for table in kinds)


def _summary(call: EventsCall, event: Event, title: str, confirm: str) -> Summary:
    notes = []
    if event.status != "draft":
        notes.append(call.say("Its page disappears, and links to it stop working."))
    savers = call.db.scalar(select(func.count()).where(tables.saves.c.event_id == event.id))
    if savers:
        notes.append(call.say("People who saved it are not told: %(count)s.", count=savers))
    notes.append(call.say("This cannot be undone."))
    lines = {call.say("Event"): event.title, **display.facts(call, event)}
    return Summary(title, lines, display.sentences(*notes), confirm=confirm)


def _erase(db: Connection, id: str) -> None:
    # An event's usual lock lets people go on saving it. This one waits for them.
    cover = db.scalar(select(tables.events.c.cover).filter_by(id=id).with_for_update())
    search.forget(db, id)
    db.execute(delete(tables.saves).filter_by(event_id=id))
    db.execute(delete(tables.uploads).filter_by(event_id=id))
    db.execute(delete(tables.events).filter_by(id=id))
    pictures.forget_if_unused(db, cover)
