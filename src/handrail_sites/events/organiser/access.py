"""Who may use the back office, and what they may then see."""

from collections.abc import Callable
from functools import wraps

from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal
from handrail_sites.events import event_store
from handrail_sites.events.accounts import addresses, returning
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, html

Page = Callable[[EventsCall, Request], Response]


def is_organiser(call: EventsCall) -> bool:
    """Asked on every request, so that removing an organiser takes effect at once."""
    return addresses.is_organiser(call.db, call.person)


def for_organisers(page: Page) -> Page:
    @wraps(page)
    def guarded(call: EventsCall, request: Request) -> Response:
        if is_organiser(call):
            response = page(call, request)
            returning.forget(call, request, response)
        else:
            response = html(call, "locked.html", status=403)
            returning.remember(call, request.scope["path"], response)
        return response

    return guarded


def any_event(call: EventsCall, event_id: str, *, lock: bool = False) -> Event:
    """A draft too. The call is then about it."""
    event = event_store.get(call.db, event_id, lock=lock) if event_id.isprintable() else None
    if event is None:
        raise Refusal("NOT_FOUND", "EVENT_NOT_FOUND", "There is no such event.")
    call.about(event.id, event.title)
    return event
