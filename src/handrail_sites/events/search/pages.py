"""The list of events, which is a search, and the regions of it that a search redraws."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal, Shown, Update
from handrail_sites.events import catalogs
from handrail_sites.events.browsing.actions import get_event_details
from handrail_sites.events.search.actions import (
    PAGE,
    EventSearch,
    FoundEvents,
    ResultsPage,
    search_events,
)
from handrail_sites.events.site import EventsCall, html, templates


def list_page(call: EventsCall, request: Request) -> Response:
    # An address collects parameters of other people's, such as utm_source.
    query = request.query_params
    asked = {name: query[name] for name in EventSearch.model_fields if query.get(name)}
    try:
        shown = call.read(search_events, asked)
        results = _results(shown.output, shown.page)
    except Refusal as refusal:
        results = _refused(call, refusal, asked)
    details = None
    if "event" in query:
        with suppress(Refusal):
            details = call.read(get_event_details, {"event_id": query["event"]})
    return html(
        call,
        "events.html",
        status=200 if results["found"] else 400,
        tools=catalogs.of_list(call),
        state={"displayed": details.page.id} if details else {},
        details=details,
        search_events=search_events,
        **results,
    )


def show_results(
    call: EventsCall, wanted: EventSearch, shown: Shown[FoundEvents, ResultsPage]
) -> Update:
    # The person sees the very list that the agent does, which the budget may have shortened.
    page = shown.page._replace(
        events=shown.page.events[: len(call.data["events"])],
        suggested=shown.page.suggested[: len(call.data.get("nearest", ()))],
        next_offset=call.data.get("nextOffset"),
    )
    results = _results(shown.output, page)
    regions = {"results": templates.render(call, "_results.html", **results), "details": Markup()}
    if call.settings.search_tool == "script":
        form = templates.render(call, "_search.html", search_events=search_events, **results)
        regions["search"] = form
    cleared = dict.fromkeys([*EventSearch.model_fields, "event"])
    params = cleared | shown.output.filters | {"offset": page.offset or None}
    return Update(regions, params, catalogs.of_list(call))


def _results(found: FoundEvents, page: ResultsPage) -> dict[str, Any]:
    def page_at(offset: int) -> str:
        return "/events?" + urlencode({**found.filters, "offset": offset})

    return {
        "found": found,
        "page": page,
        "filters": found.filters,
        "previous": page_at(max(0, page.offset - PAGE)) if page.offset else None,
        "next": page_at(page.next_offset) if page.next_offset else None,
    }


def _refused(call: EventsCall, refusal: Refusal, asked: dict[str, str]) -> dict[str, Any]:
    field = (refusal.data or {}).get("field")
    return {"found": None, "filters": asked, "error": call.explain(refusal), "refused_field": field}
