"""Which of the five tools each page offers.

With `HANDRAIL_CATALOG=route` a page has only the tools that act on it. `journey` adds those that
lead on from it, so that an agent can finish an errand wherever it starts.
"""

from handrail import Action, Offer
from handrail_sites.events.browsing.actions import get_event_details, save_event
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.actions import prepare_event_registration
from handrail_sites.events.registering.cancelling import prepare_registration_cancellation
from handrail_sites.events.search.actions import search_events
from handrail_sites.events.site import EventsCall

Catalog = tuple[Action | Offer, ...]


def of_list(call: EventsCall) -> Catalog:
    search = search_events.as_form() if call.settings.search_tool == "form" else search_events
    return search, get_event_details, save_event, *_onward(call, prepare_event_registration)


def of_event(call: EventsCall, event_id: str) -> Catalog:
    details = get_event_details.bind(event_id=event_id)
    registration = prepare_event_registration.bind(event_id=event_id)
    return details, save_event, *_onward(call, search_events, registration)


def of_registration_form(call: EventsCall, event_id: str) -> Catalog:
    details = get_event_details.bind(event_id=event_id)
    registration = prepare_event_registration.bind(event_id=event_id)
    return registration, *_onward(call, search_events, details)


def of_saved(call: EventsCall) -> Catalog:
    return _onward(call, search_events, get_event_details)


def of_registrations(call: EventsCall, cancellable: int) -> Catalog:
    if call.settings.catalog == "journey":
        return prepare_registration_cancellation, search_events
    fields = ["registration_id"] if cancellable > 1 else []
    return (prepare_registration_cancellation.asking(*fields),)


def _onward(call: EventsCall, *tools: Action | Offer) -> Catalog:
    if call.settings.catalog == "route":
        return ()
    if registrations.has_any_to_cancel(call.db, call.person, call.now):
        return *tools, prepare_registration_cancellation
    return tools
