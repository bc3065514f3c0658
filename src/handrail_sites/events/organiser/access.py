"""Who may use the back office or a door, and what they may then see."""

from collections.abc import Callable
from functools import wraps

from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal
from handrail_sites.events import event_store
from handrail_sites.events.accounts import addresses, returning, volunteering
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, html

Page = Callable[[EventsCall, Request], Response]


def is_organiser(call: EventsCall) -> bool:
    """Asked on every request, so that removing an organiser takes effect at once."""
    return addresses.is_organiser(call.db, call.person)


def volunteers_for(call: EventsCall) -> list[str]:
    """The IDs of the events at whose door the person helps."""
    return volunteering.events_of(call.db, call.person)


def works_a_door(call: EventsCall) -> bool:
    """Any door. Whatever is allowed by this must go on to ask `works_the_door_of`."""
    return is_organiser(call) or bool(volunteers_for(call))


def works_the_door_of(call: EventsCall, event_id: str | None) -> bool:
    return is_organiser(call) or event_id in volunteers_for(call)


def for_organisers(page: Page) -> Page:
    return _only_for(is_organiser, page)


def for_the_door(page: Page) -> Page:
    return _only_for(works_a_door, page)


def locked_page(call: EventsCall) -> Response:
    return html(call, "locked.html", status=403)


def not_permitted() -> Refusal:
    return Refusal("FORBIDDEN", "PERMISSION_DENIED", "Only an organiser can do that.")


def any_event(call: EventsCall, event_id: str, *, lock: bool = False) -> Event:
    """A draft too. The call is then about it."""
    event = event_store.get(call.db, event_id, lock=lock) if event_id.isprintable() else None
    if event is None:
        raise Refusal("NOT_FOUND", "EVENT_NOT_FOUND", "There is no such event.")
    call.about(event.id, event.title)
    return event


def _only_for(is_allowed: Callable[[EventsCall], bool], page: Page) -> Page:
    @wraps(page)
    def guarded(call: EventsCall, request: Request) -> Response:
        if is_allowed(call):
            response = page(call, request)
            returning.forget(call, request, response)
        else:
            response = locked_page(call)
            returning.remember(call, request.scope["path"], response)
        return response

    return guarded
