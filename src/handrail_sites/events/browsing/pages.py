"""One event's page and the saved list, and the regions of them that a call redraws."""

from starlette.requests import Request
from starlette.responses import Response

from handrail import Shown, Update
from handrail_sites.events import catalogs, event_store
from handrail_sites.events.browsing import saves
from handrail_sites.events.browsing.actions import Details, EventChoice, Saved, get_event_details
from handrail_sites.events.browsing.structured_data import structured_data
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, html, templates


def event_page(call: EventsCall, request: Request) -> Response:
    shown = call.read(get_event_details, {"event_id": request.path_params["event_id"]})
    event = shown.page
    return html(
        call,
        "event.html",
        tools=catalogs.of_event(call, event.id),
        state={"displayed": event.id, "page": "event"},
        event=event,
        details=shown.output,
        structured_data=structured_data(call, event),
    )


def saved_page(call: EventsCall, request: Request) -> Response:
    saved = event_store.get_many(call.db, saves.event_ids(call.db, call.person)).values()
    public = [event for event in saved if event.status != "draft"]
    public.sort(key=lambda event: event.starts_at.timestamp())
    return html(call, "saved.html", tools=catalogs.of_saved(call), events=public)


def show_details(call: EventsCall, choice: EventChoice, shown: Shown[Details, Event]) -> Update:
    details, event = shown.output, shown.page
    if call.state.get("page") == "form":
        return Update({"event": templates.render(call, "_event_facts.html", event=event)})
    in_list = call.state.get("page") != "event"
    facts = {"event": event, "saved": details.saved, "registered": details.registered}
    regions = {"details": templates.render_shared(call, "_details.html", in_list=in_list, **facts)}
    if not in_list:
        return Update(regions)
    return Update(regions, {"event": event.id}, catalogs.of_list(call), {"displayed": event.id})


def show_saved(call: EventsCall, choice: EventChoice, saved: Saved) -> Update:
    button = templates.render_shared(call, "_save.html", event_id=saved.event_id, saved=True)
    return Update({f"save:{saved.event_id}": button})
