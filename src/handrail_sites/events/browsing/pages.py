"""One event's page, and the regions that a call redraws."""

from starlette.requests import Request
from starlette.responses import Response

from handrail import Shown, Update, Widgets
from handrail_sites.events import catalogs, display
from handrail_sites.events.browsing import details, frame
from handrail_sites.events.browsing.actions import (
    EventChoice,
    EventDetails,
    SavedEvent,
    get_event_details,
)
from handrail_sites.events.browsing.standing import Standing
from handrail_sites.events.browsing.structured_data import structured_data
from handrail_sites.events.site import EventsCall, templates


def event_page(call: EventsCall, request: Request) -> Response:
    name = request.path_params["event_id"]
    standing = call.read(get_event_details, {"event_id": name}).page
    event = standing.event
    state = {"displayed": event.id, "page": "event"}
    if name != event.id:
        state["slug"] = name  # so that its tool leaves the tab at this address
    own: dict[str, str] = {
        "details": details.for_page(call, standing, in_list=False),
        "waiting": "",
    }
    if standing.waits or event.state(call.now) == "full" or Widgets(call).entered("email"):
        own["waiting"] = templates.render(call, "_event_waiting.html", event=event)
    return frame.shared_page(
        call,
        "event.html",
        catalogs.of_event(call, standing),
        state,
        own,
        event=event,
        version=display.version(call, event),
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
