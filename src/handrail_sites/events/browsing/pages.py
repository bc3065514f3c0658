"""One event's page, and the regions that a call redraws."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from handrail import Shown, Update
from handrail_sites.events import catalogs, display, pictures
from handrail_sites.events.browsing.actions import (
    EventChoice,
    EventDetails,
    SavedEvent,
    get_event_details,
    id_for,
)
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, html, templates
from handrail_sites.theme.assistants import absolute

_SCHEMA = "https://schema.org"


def event_page(call: EventsCall, request: Request) -> Response:
    name = request.path_params["event_id"]
    shown = call.read(get_event_details, {"event_id": id_for(call, name)})
    event = shown.page
    state = {"displayed": event.id, "page": "event"}
    if name != event.id:
        state["slug"] = name  # so that its tool leaves the tab at this address
    return html(
        call,
        "event.html",
        tools=catalogs.of_event(call, event.id),
        state=state,
        event=event,
        details=shown.output,
        structured_data=_structured_data(call, event, shown.output.summary),
    )


def show_details(
    call: EventsCall, choice: EventChoice, shown: Shown[EventDetails, Event]
) -> Update:
    details, event = shown.output, shown.page
    if call.state.get("page") == "form":
        return Update({"event": templates.render(call, "_event_facts.html", event=event)})
    in_list = call.state.get("page") != "event"
    facts = {"event": event, "saved": details.saved, "registered": details.registered}
    regions = {"details": templates.render_shared(call, "_details.html", in_list=in_list, **facts)}
    if not in_list:
        return Update(regions)
    return Update(regions, {"event": event.id}, catalogs.of_list(call), {"displayed": event.id})


def show_saved(call: EventsCall, choice: EventChoice, saved: SavedEvent) -> Update:
    button = templates.render_shared(call, "_save.html", event_id=saved.event_id, saved=True)
    return Update({f"save:{saved.event_id}": button})


def _structured_data(call: EventsCall, event: Event, description: str) -> dict[str, Any]:
    """The event as schema.org describes it, for search engines and link previews."""
    url = absolute(call, event.path)
    status = "Cancelled" if event.status == "cancelled" else "Scheduled"
    mode = "Online" if event.location == "online" else "Offline"
    data = {
        "@context": _SCHEMA,
        "@type": "Event",
        "name": event.title,
        "description": description,
        "image": event.cover and absolute(call, pictures.path(event.cover)),
        "organizer": event.host and {"@type": "Organization", "name": event.host},
        "url": url,
        "startDate": event.starts_at.isoformat(),
        "endDate": event.ends_at.isoformat(),
        "eventStatus": f"{_SCHEMA}/Event{status}",
        "eventAttendanceMode": f"{_SCHEMA}/{mode}EventAttendanceMode",
        "location": _location(call, event, url),
        "isAccessibleForFree": event.price == "free",
        "maximumAttendeeCapacity": event.capacity,
        "remainingAttendeeCapacity": event.seats_left,
        "offers": _offer(call, event),
    }
    return {name: value for name, value in data.items() if value not in (None, "")}


def _location(call: EventsCall, event: Event, url: str) -> dict[str, str] | None:
    if event.location == "online":
        return {"@type": "VirtualLocation", "url": url}
    where = display.where(call, event)
    return {"@type": "Place", "name": event.venue or where, "address": where} if where else None


def _offer(call: EventsCall, event: Event) -> dict[str, object]:
    # Before it opens, `validFrom` says from when the seats are to be had.
    availability = "InStock" if event.state(call.now) in ("open", "upcoming") else "SoldOut"
    opening = {"validFrom": event.opens_at.isoformat()} if event.opens_at else {}
    cost = {"price": 0} if event.price == "free" else {"description": display.price(call, event)}
    return {
        "@type": "Offer",
        "url": absolute(call, f"/events/{event.id}/register"),
        "availability": f"{_SCHEMA}/{availability}",
        "validThrough": event.closes_at.isoformat(),
        **opening,
        **cost,
    }
