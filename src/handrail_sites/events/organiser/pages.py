"""The back office's list of events, and each event's overview."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import event_store
from handrail_sites.events.browsing.paging import PAGE, paging_of, words_of
from handrail_sites.events.mail import backlog, outbox
from handrail_sites.events.organiser import other_origins, shelves, sign_ups
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.announcing import deleting, publishing
from handrail_sites.events.registering import registrations
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import PlaceWithEvent


def events_page(call: EventsCall, request: Request) -> Response:
    words = words_of(request)
    counts = shelves.counts(call.db, call.now, words)
    asked = request.query_params.get("show")
    shelf: shelves.Shelf = next((each for each in counts if each == asked), "upcoming")
    paging = paging_of(request, counts[shelf])
    ids = shelves.on_shelf(call.db, shelf, call.now, words, paging.offset, PAGE)
    return html(
        call,
        "shelves.html",
        actions=publishing,
        shelf=shelf,
        counts=counts,
        words=words,
        paging=paging,
        events=event_store.in_order(call.db, ids),
        origins=other_origins.latest(call.db, call.settings.base_url),
        lines=places.lengths(call.db),
        delayed=outbox.count_delayed(call.db),
        failed=backlog.counts(call.db)["failed"],
    )


def event_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    line = [PlaceWithEvent(place, event) for place in places.in_line(call.db, event.id)]
    active = [each for each in registrations.of_event(call.db, event.id) if each.is_active]
    return html(
        call,
        "overview.html",
        actions=publishing,
        deleting=None if deleting.has_history(call.db, event.id) else deleting,
        event=event,
        active=active,
        sign_ups=sign_ups.by_day(event, active, call.now),
        line=line,
        most=PAGE,
    )
