"""One event's page, and the regions that a call redraws."""

from starlette.requests import Request
from starlette.responses import Response

from handrail import Shown, Update
from handrail_sites.events import catalogs, display
from handrail_sites.events.browsing import details
from handrail_sites.events.browsing.actions import (
    EventChoice,
    EventDetails,
    SavedEvent,
    get_event_details,
)
from handrail_sites.events.browsing.standing import Standing
from handrail_sites.events.browsing.structured_data import structured_data
from handrail_sites.events.site import EventsCall, html


def event_page(call: EventsCall, request: Request) -> Response:
    name = request.path_params["event_id"]
    standing = call.read(get_event_details, {"event_id": name}).page
    event = standing.event
    state = {"displayed": event.id, "page": "event"}
    if name != event.id:
        state["slug"] = name  # so that its tool leaves the tab at this address
    return html(
        call,
        "event.html",
        tools=catalogs.of_event(call, standing),
        state=state,
        event=event,
        standing=standing,
        details=details.for_page(call, standing, in_list=False),
        structured_data=structured_data,
    )


def show_details(
    call: EventsCall, choice: EventChoice, shown: Shown[EventDetails, Standing]
) -> Update:
    standing, event = shown.page, shown.page.event
    if call.state.get("page") == "form":
        return Update({"event": display.part(call, "_event_facts.html", event)})
    in_list = call.state.get("page") != "event"
    regions = {"details": details.for_view(call, standing, in_list=in_list)}
    if not in_list:
        return Update(regions)
    tools = catalogs.of_list(call, standing)
    return Update(regions, {"event": event.id}, tools, {"displayed": event.id})


def show_saved(call: EventsCall, choice: EventChoice, saved: SavedEvent) -> Update:
    return Update({f"save:{saved.event_id}": details.save_button(call, saved.event_id, saved=True)})
