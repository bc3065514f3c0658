"""The list of events, one event's page, and the saved list."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from handrail import Call, Refusal, Update
from handrail_sites.events.actions.inputs import EventChoice
from handrail_sites.events.actions.saving import Saved, save_event, unsave_event
from handrail_sites.events.actions.searching import PAGE, Found, Search, search_events
from handrail_sites.events.actions.showing import Details, get_event_details
from handrail_sites.events.pages import catalogs
from handrail_sites.events.pages.html import html
from handrail_sites.events.pages.previews import structured_data
from handrail_sites.events.site import templates
from handrail_sites.events.store import events, saves

templates.environment.globals.update(
    search_events=search_events, save_event=save_event, unsave_event=unsave_event
)


def list_page(call: Call, request: Request) -> Response:
    # An address collects parameters of other people's, such as utm_source.
    query = request.query_params
    asked = {name: query[name] for name in Search.model_fields if query.get(name)}
    details, found, error, refused_field = None, None, None, None
    try:
        found = call.read(search_events, asked)
    except Refusal as refusal:
        error, refused_field = call.explain(refusal), (refusal.data or {}).get("field")
    if "event" in query:
        with suppress(Refusal):
            details = call.read(get_event_details, {"event_id": query["event"]})
    return html(
        call,
        "events.html",
        status=400 if error else 200,
        tools=catalogs.of_list(call),
        state={"displayed": details.id} if details else {},
        details=details,
        error=error,
        refused_field=refused_field,
        **_results(found) if found else {"found": None, "filters": asked},
    )


def event_page(call: Call, request: Request) -> Response:
    details = call.read(get_event_details, {"event_id": request.path_params["event_id"]})
    return html(
        call,
        "event.html",
        tools=catalogs.of_event(call, details.id),
        state={"displayed": details.id, "page": "event"},
        details=details,
        structured_data=structured_data(call, details.event),
    )


def saved_page(call: Call, request: Request) -> Response:
    saved = events.get_many(call.db, saves.event_ids(call.db, call.person)).values()
    public = [event for event in saved if event.status != "draft"]
    public.sort(key=lambda event: event.starts_at.timestamp())
    return html(call, "saved.html", tools=catalogs.of_saved(call), events=public)


@search_events.view
def show_results(call: Call, wanted: Search, found: Found) -> Update:
    # The person sees the very list that the agent does, which the budget may have shortened.
    found.page, found.next_offset = (
        found.page[: len(call.data["events"])],
        call.data.get("nextOffset"),
    )
    found.suggested = found.suggested[: len(call.data.get("nearest", ()))]
    context = _results(found)
    regions = {"results": templates.render(call, "_results.html", **context), "details": Markup()}
    if call.settings.search_tool == "script":
        regions["search"] = templates.render(call, "_search.html", **context)
    params = dict.fromkeys([*Search.model_fields, "event"]) | found.filters
    return Update(regions, params | {"offset": found.offset or None}, catalogs.of_list(call))


@get_event_details.view
def show_details(call: Call, choice: EventChoice, details: Details) -> Update:
    if call.state.get("page") == "form":
        return Update({"event": templates.render(call, "_event_facts.html", event=details.event)})
    in_list = call.state.get("page") != "event"
    facts = {"event": details.event, "saved": details.saved, "registered": details.registered}
    regions = {"details": templates.render_shared(call, "_details.html", in_list=in_list, **facts)}
    if not in_list:
        return Update(regions)
    return Update(regions, {"event": details.id}, catalogs.of_list(call), {"displayed": details.id})


@save_event.view
def show_saved(call: Call, choice: EventChoice, saved: Saved) -> Update:
    button = templates.render_shared(call, "_save.html", event_id=saved.event_id, saved=True)
    return Update({f"save:{saved.event_id}": button})


def _results(found: Found) -> dict[str, Any]:
    def page_at(offset: int) -> str:
        return "/events?" + urlencode({**found.filters, "offset": offset})

    return {
        "found": found,
        "filters": found.filters,
        "previous": page_at(max(0, found.offset - PAGE)) if found.offset else None,
        "next": page_at(found.next_offset) if found.next_offset else None,
    }
