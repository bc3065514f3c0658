"""An event as schema.org describes it, for search engines and link previews."""

from typing import Any

from handrail import Call
from handrail_sites.events import display
from handrail_sites.events.event import Event

_SCHEMA = "https://schema.org"


def structured_data(call: Call, event: Event) -> dict[str, Any]:
    url = f"{call.settings.base_url or ''}/events/{event.id}"
    online, where = event.location == "online", display.where(call, event)
    place = {"@type": "Place", "name": event.venue or where, "address": where} if where else None
    status = "EventCancelled" if event.status == "cancelled" else "EventScheduled"
    offer = {
        "@type": "Offer",
        "url": f"{url}/register",
        "availability": f"{_SCHEMA}/{'InStock' if event.state(call.now) == 'open' else 'SoldOut'}",
        "validThrough": event.closes_at.isoformat(),
        **({"price": 0} if event.price == "free" else {"description": display.price(call, event)}),
    }
    data = {
        "@context": _SCHEMA,
        "@type": "Event",
        "name": event.title,
        "description": event.summary,
        "url": url,
        "startDate": event.starts_at.isoformat(),
        "endDate": event.ends_at.isoformat(),
        "eventStatus": f"{_SCHEMA}/{status}",
        "eventAttendanceMode": f"{_SCHEMA}/{'Online' if online else 'Offline'}EventAttendanceMode",
        "location": {"@type": "VirtualLocation", "url": url} if online else place,
        "isAccessibleForFree": event.price == "free",
        "maximumAttendeeCapacity": event.capacity,
        "remainingAttendeeCapacity": event.seats_left,
        "offers": offer,
    }
    return {name: value for name, value in data.items() if value not in (None, "")}
