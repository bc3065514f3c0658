"""Finding events."""

from datetime import date
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator

from handrail import Input, Output, Refusal, Shown
from handrail_sites.events import event_store, search
from handrail_sites.events.browsing import saves, standing
from handrail_sites.events.event import Event, Level, Price, State
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.vocabulary import location_key
from handrail_sites.theme.assistants import absolute, url_for_caller

PAGE = 12

Mine = Literal["saved", "registered"]


class EventSearch(Input):
    query: str | None = Field(
        None,
        max_length=100,
        description="Words in English or Chinese. Each must be in an event's title, summary, "
        "venue or topics. Put dates in date_from and date_to.",
    )
    location: str | None = Field(
        None, max_length=80, description="A city or online, such as taipei, Kaohsiung or 台北."
    )
    price: Price | None = Field(None, description="Only free events, or only paid ones.")
    level: Level | None = Field(None, description="The experience that the event is meant for.")
    date_from: date | None = Field(None, description="First day, YYYY-MM-DD, in the event's zone.")
    date_to: date | None = Field(None, description="Last day, YYYY-MM-DD, inclusive.")
    mine: Mine | None = Field(
        None, description="Only the events that this person has saved, or is registered for."
    )
    offset: int | None = Field(
        None, ge=0, le=1_000_000, description="To get more: the last result's nextOffset."
    )

    @field_validator("date_to")
    @classmethod
    def _not_before_the_first(cls, last: date | None, given: ValidationInfo) -> date | None:
        first = given.data.get("date_from")
        if first and last and last < first:
            raise ValueError("The last day cannot be before the first.")
        return last


class ListedEvent(Output):
    id: str
    title: str
    starts_at: str
    location: str | None
    price: Price
    fee: str | None = Field(exclude_if=lambda fee: fee is None)  # only if it is paid
    level: Level | None
    state: State
    url: str


class FoundEvents(Output):
    total: int
    today: date
    filters: dict[str, Any]
    events: list[ListedEvent]
    next_offset: int | None = Field(exclude_if=lambda offset: offset is None)
    # Only when nothing matches.
    nearest: list[ListedEvent] | None = Field(None, exclude_if=lambda listed: listed is None)
    unmatched: list[str] | None = Field(None, exclude_if=lambda words: words is None)


class ResultsPage(NamedTuple):
    """The whole events behind a `FoundEvents`, for the page, which has no budget."""

    events: list[Event]
    suggested: list[Event]
    offset: int
    next_offset: int | None


@site.read(label="Search events", untrusted=True, home="/events")
def search_events(call: EventsCall, wanted: EventSearch) -> Shown[FoundEvents, ResultsPage]:
    """Find events that have not ended, soonest first. This leads to the list page, where any event
    can be registered for by its id, or shown and then saved. Filters are optional and never carry
    over. Use mine to learn what the person has saved or is registered for. Returns total, today's
    date and events. If total is 0, unmatched has the words that found nothing under these filters,
    and nearest has suggestions, not matches: ask before acting on one, or search more widely."""
    filters = {name: value for name, value in wanted if value and name != "offset"}
    if wanted.location:
        filters["location"] = location_key(wanted.location)
    offset = wanted.offset or 0
    asked = _for_the_index(call, filters)
    matches = search.find(call.db, asked, now=call.now, offset=offset, limit=PAGE)
    matching = event_store.page_of(call.db, matches.ids)
    found = FoundEvents(
        total=matches.total,
        today=call.now.astimezone(ZoneInfo(call.settings.timezone)).date(),
        filters=filters,
        events=[_listed(call, event) for event in matching],
        next_offset=offset + PAGE if offset + PAGE < matches.total else None,
    )
    suggested = []
    if not matches.total:
        ids, found.unmatched = search.suggest(call.db, asked, now=call.now)
        suggested = event_store.page_of(call.db, ids)
        found.nearest = [_listed(call, event) for event in suggested]
    return Shown(found, ResultsPage(matching, suggested, offset, found.next_offset))


def _for_the_index(call: EventsCall, filters: dict[str, Any]) -> search.Filters:
    public = {name: value for name, value in filters.items() if name != "mine"}
    among = _own_event_ids(call, filters["mine"]) if "mine" in filters else None
    return search.Filters(**public, among=among)


def _own_event_ids(call: EventsCall, mine: Mine) -> frozenset[str]:
    if call.remote:
        own_page = absolute(call, "/saved" if mine == "saved" else "/registrations")
        raise Refusal(
            "UNAUTHORIZED",
            "SIGN_IN_REQUIRED",
            "Only the person can see what they have saved or registered for.",
            f"Search without mine, or tell the person that their own list is at {own_page}",
        )
    if mine == "saved":
        return frozenset(saves.event_ids(call.db, call.person))
    return standing.registered_for(call)


def _listed(call: EventsCall, event: Event) -> ListedEvent:
    return ListedEvent(
        id=event.id,
        title=event.title,
        starts_at=event.starts_at.isoformat(),
        location=event.location,
        price=event.price,
        fee=event.fee if event.price == "paid" else None,
        level=event.level,
        state=event.state(call.now),
        url=url_for_caller(call, event.path),
    )
