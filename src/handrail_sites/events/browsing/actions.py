"""Showing one event, saving it, and the person's Undo."""

from pydantic import Field

from handrail import Input, Output, Refusal, Shown, Summary
from handrail_sites.events import descriptions, display, event_store, slugs
from handrail_sites.events.browsing import saves, standing
from handrail_sites.events.browsing.standing import Standing
from handrail_sites.events.event import Event, Level, Price, State
from handrail_sites.events.site import EventsCall, site
from handrail_sites.theme.assistants import url_for_caller


class EventChoice(Input):
    event_id: str = Field(
        min_length=1, max_length=200, description="The event's id, as a result gave it."
    )


class EventDetails(Output):
    id: str
    title: str
    summary: str
    starts_at: str
    ends_at: str
    location: str | None
    venue: str
    host: str = Field(exclude_if=lambda host: not host)
    price: Price
    fee: str
    level: Level | None
    topics: tuple[str, ...]
    remaining_capacity: int | None
    opens_at: str | None = Field(exclude_if=lambda time: time is None)
    registration_deadline: str
    state: State
    url: str
    registration_url: str
    # The person's own, so an assistant gets neither.
    saved: bool | None = Field(None, exclude_if=lambda saved: saved is None)
    registered: bool | None = Field(None, exclude_if=lambda registered: registered is None)


class SavedEvent(Output):
    event_id: str
    already_saved: bool


def public_event(call: EventsCall, event_id: str, *, lock: bool = False) -> Event:
    """The event, which the call is then about. A draft reads like one that does not exist."""
    event = event_store.get(call.db, event_id, lock=lock) if event_id.isprintable() else None
    if event is None or event.status == "draft":
        raise _no_such_event()
    call.about(event.id, event.title)
    return event


def public_standing(call: EventsCall, name: str) -> Standing:
    """The same, with where the person stands. A page's address may give only a slug."""
    found = standing.with_event(call, name)
    if found is None or found.event.status == "draft":
        raise _no_such_event()
    call.about(found.event.id, found.event.title)
    return found


def _no_such_event() -> Refusal:
    return Refusal(
        "NOT_FOUND",
        "EVENT_NOT_FOUND",
        "There is no such event.",
        "Use an id that this site gave you; do not guess one.",
    )


def id_for(call: EventsCall, name: str) -> str:
    """An address may name an event by a slug. Any other name is left for `public_event`."""
    event = slugs.event_of(call.db, name)
    return event.id if event else name


def _where_it_shows(call: EventsCall, choice: EventChoice) -> str | None:
    """A page that is about the event shows it itself. Any other leads to the list."""
    if call.settings.catalog == "route":
        return None
    name = call.state.get("slug", choice.event_id)
    own = {"event": f"/events/{name}", "form": f"/events/{choice.event_id}/register"}
    return own.get(call.state.get("page", ""), "/events")


@site.read(label="Show event", untrusted=True, home=_where_it_shows)
def get_event_details(call: EventsCall, choice: EventChoice) -> Shown[EventDetails, Standing]:
    """Display one event on the page and return its details: times, venue, fee, seats left, and
    whether the person has saved it or registered. Where the schema has no event_id, it is for the
    event on the page. A registration form's page cannot save: from there, search first."""
    theirs = public_standing(call, choice.event_id)
    event = theirs.event
    details = EventDetails(
        id=event.id,
        title=event.title,
        summary=descriptions.as_text(event.summary, event.summary_format),
        starts_at=event.starts_at.isoformat(),
        ends_at=event.ends_at.isoformat(),
        location=event.location,
        venue=event.venue,
        host=event.host,
        price=event.price,
        fee=event.fee,
        level=event.level,
        topics=event.topics,
        remaining_capacity=event.seats_left,
        opens_at=event.opens_at.isoformat() if event.opens_at else None,
        registration_deadline=event.closes_at.isoformat(),
        state=event.state(call.now),
        url=url_for_caller(call, event.path),
        registration_url=url_for_caller(call, f"/events/{event.id}/register"),
        saved=None if call.remote else theirs.saved,
        registered=None if call.remote else theirs.registered,
    )
    return Shown(details, theirs)


@site.write(label="Save event", done="Added to your saved events.")
def save_event(call: EventsCall, choice: EventChoice) -> SavedEvent:
    """Save an event to the person's list. The page must be displaying that event's details: if it
    is not, call get_event_details first. This does not register anyone or hold a seat. Saving it
    again changes nothing, and only the person can undo it."""
    if call.remote:
        call.go("/saved")  # its link has shown the event, in `ask_to_save`'s words
    elif call.state.get("displayed") != choice.event_id:
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_DISPLAYED",
            "The page is not displaying that event, so it was not saved.",
            "Save only the event that get_event_details has displayed on this page.",
        )
    event = public_event(call, choice.event_id)
    is_new = saves.add(call.db, call.person, event.id, call.now)
    if not is_new:
        if not saves.has(call.db, call.person, event.id):
            public_event(call, event.id)  # refuses one that was deleted meanwhile
        call.changed_nothing()
        call.tell(call.say("This event was saved already."))
    return SavedEvent(event_id=event.id, already_saved=not is_new)


def ask_to_save(call: EventsCall, choice: EventChoice) -> Summary:
    """What the person reads when they open an assistant's link."""
    event = public_event(call, choice.event_id)
    return Summary(
        call.say("Save this event?"),
        {call.say("Event"): event.title, **display.facts(call, event)},
        call.say("This does not register you or hold a seat."),
        confirm=call.say("Save event"),
    )


@site.write(tool=False, label="Undo save", done="Removed from your saved events.")
def unsave_event(call: EventsCall, choice: EventChoice) -> dict[str, object]:
    event = public_event(call, choice.event_id)
    changed = saves.remove(call.db, call.person, event.id)
    if not changed:
        call.changed_nothing()
        call.tell(call.say("This event was no longer among your saved events."))
    return {"eventId": event.id, "changed": changed}
