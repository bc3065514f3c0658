"""Which of the five tools each page offers, and how `/mcp` offers them to assistants.

With `HANDRAIL_CATALOG=route` a page has only the tools that act on it. `journey` adds those that
lead on from it, so that an agent can finish an errand wherever it starts.
"""

from functools import lru_cache

from handrail import Action, Offer, Remote
from handrail_sites.events.browsing.actions import ask_to_save, get_event_details, save_event
from handrail_sites.events.browsing.standing import Standing
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.actions import can_be_registered, prepare_event_registration
from handrail_sites.events.registering.cancelling import (
    has_not_ended,
    prepare_registration_cancellation,
)
from handrail_sites.events.search.actions import search_events
from handrail_sites.events.site import EventsCall, site

Catalog = tuple[Action | Offer, ...]

ABOUT = (
    "Find events, save them, register for one or cancel a registration. Only the person can "
    "confirm a change, and no tool tells who is registered."
)

remote = Remote(site, name="Events", instructions=ABOUT, sign_in="/sign-in")
remote.add(
    search_events,
    description="Find events that have not ended, soonest first. Filters are optional and never "
    "carry over. Leave mine out: it needs a sign-in, which an assistant does not have. Returns "
    "total, today's date and events. If total is 0, unmatched has the words that found nothing "
    "under these filters, and nearest has suggestions, not matches: ask before acting on one, or "
    "search more widely.",
)
remote.add(
    get_event_details,
    description="Get one event's details: summary, times, venue, fee, seats left and deadline.",
)
remote.add(
    save_event,
    description="Save an event to the person's list. This does not register anyone or hold a seat.",
    check=ask_to_save,
    destructive=False,
)
remote.add(
    prepare_event_registration,
    description="Prepare a registration for an event. No seat is taken or held until the person "
    "confirms. Ask for the name and email address if you do not have them; never make them up, nor "
    "any answer. Questions beside a link are optional: to answer them, call again for a new link. "
    "Only the person can give a consent, once they open the link.",
    check=can_be_registered,
)
remote.add(
    prepare_registration_cancellation.asking("event_id"),
    description="Prepare cancelling the person's registration for an event. Find its event_id "
    "with search_events. You are not told whether they have one: they sign in if need be, and "
    "choose if they have several.",
    check=has_not_ended,
)


def of_list(call: EventsCall, standing: Standing | None = None) -> Catalog:
    search = search_events.as_form() if call.settings.search_tool == "form" else search_events
    onward = _onward(call, prepare_event_registration, standing=standing)
    return search, get_event_details, save_event, *onward


def of_event(call: EventsCall, standing: Standing) -> Catalog:
    details, registration = _bound_to(standing.event.id)
    return details, save_event, *_onward(call, search_events, registration, standing=standing)


def of_registration_form(
    call: EventsCall, event_id: str, standing: Standing | None = None
) -> Catalog:
    details, registration = _bound_to(event_id)
    return registration, *_onward(call, search_events, details, standing=standing)


def of_saved(call: EventsCall) -> Catalog:
    return _onward(call, search_events, get_event_details)


def of_registrations(call: EventsCall, cancellable: int) -> Catalog:
    if call.settings.catalog == "journey":
        return prepare_registration_cancellation, search_events
    fields = ["registration_id"] if cancellable > 1 else []
    return (prepare_registration_cancellation.asking(*fields),)


@lru_cache(maxsize=256)
def _bound_to(event_id: str) -> tuple[Offer, Offer]:
    details = get_event_details.bind(event_id=event_id)
    return details, prepare_event_registration.bind(event_id=event_id)


def _onward(call: EventsCall, *tools: Action | Offer, standing: Standing | None = None) -> Catalog:
    """A `standing` that the caller has read spares a statement."""
    if call.settings.catalog == "route":
        return ()
    if standing:
        can_cancel = standing.can_cancel
    else:
        can_cancel = registrations.has_any_to_cancel(call.db, call.person, call.now)
    return (*tools, prepare_registration_cancellation) if can_cancel else tools
