"""An event as schema.org describes it, for search engines and link previews."""

from typing import Any

from handrail_sites.events import descriptions, display, pictures
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall

_SCHEMA = "https://schema.org"


def structured_data(call: EventsCall, event: Event, origin: str) -> dict[str, Any]:
    url = origin + event.path
    status = "Cancelled" if event.status == "cancelled" else "Scheduled"
    mode = "Online" if event.location == "online" else "Offline"
    data = {
        "@context": _SCHEMA,
        "@type": "Event",
        "name": event.title,
        "description": descriptions.as_text(event.summary, event.summary_format),
        "image": event.cover and origin + pictures.path(event.cover),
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
        "offers": _offer(call, event, origin),
    }
    return {name: value for name, value in data.items() if value not in (None, "")}


def _location(call: EventsCall, event: Event, url: str) -> dict[str, str] | None:
    if event.location == "online":
        return {"@type": "VirtualLocation", "url": url}
    where = display.where(call, event)
    return {"@type": "Place", "name": event.venue or where, "address": where} if where else None


def _offer(call: EventsCall, event: Event, origin: str) -> dict[str, object]:
    # Before it opens, `validFrom` says from when the seats are to be had.
    availability = "InStock" if event.state(call.now) in ("open", "upcoming") else "SoldOut"
    opening = {"validFrom": event.opens_at.isoformat()} if event.opens_at else {}
    cost = {"price": 0} if event.price == "free" else {"description": display.price(call, event)}
    return {
        "@type": "Offer",
        "url": f"{origin}/events/{event.id}/register",
        "availability": f"{_SCHEMA}/{availability}",
        "validThrough": event.closes_at.isoformat(),
        **opening,
        **cost,
    }
