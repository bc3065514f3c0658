"""One event's details."""

from typing import Any

from pydantic import Field

from handrail import Call, Output
from handrail_sites.events.actions.inputs import EventChoice, public_event
from handrail_sites.events.event import Level, Price, State
from handrail_sites.events.site import site
from handrail_sites.events.store import registrations, saves


class Details(Output):
    id: str
    title: str
    summary: str
    starts_at: str
    ends_at: str
    location: str | None
    venue: str
    price: Price
    fee: str
    level: Level | None
    topics: tuple[str, ...]
    remaining_capacity: int | None
    registration_deadline: str
    state: State
    url: str
    registration_url: str
    saved: bool
    registered: bool
    event: Any = Field(exclude=True)  # for the page


def _where_it_shows(call: Call, choice: EventChoice) -> str | None:
    """A page that is about the event shows it itself. Any other leads to the list."""
    if call.settings.catalog == "route":
        return None
    own = {"event": f"/events/{choice.event_id}", "form": f"/events/{choice.event_id}/register"}
    return own.get(call.state.get("page", ""), "/events")


@site.read(label="Show event", untrusted=True, home=_where_it_shows)
def get_event_details(call: Call, choice: EventChoice) -> Details:
    """Display one event on the page and return its details: times, venue, fee, seats left, and
    whether the person has saved it or registered. Where the schema has no event_id, it is for the
    event on the page. A registration form's page cannot save: from there, search first."""
    event = public_event(call, choice.event_id)
    return Details(
        id=event.id,
        title=event.title,
        summary=event.summary,
        starts_at=event.starts_at.isoformat(),
        ends_at=event.ends_at.isoformat(),
        location=event.location,
        venue=event.venue,
        price=event.price,
        fee=event.fee,
        level=event.level,
        topics=event.topics,
        remaining_capacity=event.seats_left,
        registration_deadline=event.closes_at.isoformat(),
        state=event.state(call.now),
        url=f"/events/{event.id}",
        registration_url=f"/events/{event.id}/register",
        saved=saves.has(call.db, call.person, event.id),
        registered=registrations.holds_any(call.db, call.person, event.id),
        event=event,
    )
