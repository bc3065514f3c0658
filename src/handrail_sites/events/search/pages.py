"""The list of events, which is a search, and the regions of it that a search redraws."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal, Shown, Update
from handrail_sites.events import catalogs, display
from handrail_sites.events.browsing import details, frame
from handrail_sites.events.browsing.actions import get_event_details
from handrail_sites.events.search.actions import (
    PAGE,
    EventSearch,
    FoundEvents,
    ResultsPage,
    search_events,
)
from handrail_sites.events.site import EventsCall, templates


def list_page(call: EventsCall, request: Request) -> Response:
    # An address collects parameters of other people's, such as utm_source.
    query = request.query_params
    asked = {name: query[name] for name in EventSearch.model_fields if query.get(name)}
    shown, refusal, standing = None, None, None
    try:
        shown = call.read(search_events, asked)
    except Refusal as error:
        refusal = error
    if "event" in query:
        with suppress(Refusal):
            standing = call.read(get_event_details, {"event_id": query["event"]}).page
    filters = shown.output.filters if shown else asked
    # The focus brings the form's answer into view, and has a screen reader say it.
    answers_form = bool(filters) and standing is None
    if shown:
        form = _form(call, filters)
        results = _results(call, shown.output, shown.page, answers_form=answers_form)
    else:
        assert refusal is not None
        form, results = _refused(call, refusal, asked, answers_form=answers_form)
    displayed = details.for_page(call, standing, in_list=True) if standing else ""
    return frame.shared_page(
        call,
        "events.html",
        catalogs.of_list(call, standing),
        state={"displayed": standing.event.id} if standing else {},
        own={"form": form, "details": displayed, "results": results},
        status=200 if shown else 400,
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
    regions = {"results": _results(call, shown.output, page), "details": Markup()}
    if call.settings.search_tool == "script":
        regions["search"] = _form(call, shown.output.filters)
    cleared = dict.fromkeys([*EventSearch.model_fields, "event"])
    params = cleared | shown.output.filters | {"offset": page.offset or None}
    return Update(regions, params, catalogs.of_list(call))


def _form(call: EventsCall, filters: dict[str, Any], refused_field: str | None = "") -> Markup:
    return templates.render_cached(
        call,
        "_search.html",
        search_events=search_events,
        filters=tuple(filters.items()),
        refused_field=refused_field,
    )


def _results(
    call: EventsCall, found: FoundEvents, page: ResultsPage, *, answers_form: bool = False
) -> Markup:
    """The search is always run. Only the rendering of an equal answer is shared."""

    def page_at(offset: int) -> str:
        return "/events?" + urlencode({**found.filters, "offset": offset})

    return templates.render_cached(
        call,
        "_results.html",
        total=found.total,
        filters=tuple(found.filters.items()),
        unmatched=tuple(found.unmatched or ()),
        events=tuple(page.events),
        suggested=tuple(page.suggested),
        versions=tuple(display.version(call, event) for event in page.events + page.suggested),
        previous=page_at(max(0, page.offset - PAGE)) if page.offset else None,
        next=page_at(page.next_offset) if page.next_offset else None,
        answers_form=answers_form,
    )


def _refused(
    call: EventsCall, refusal: Refusal, asked: dict[str, str], *, answers_form: bool
) -> tuple[Markup, Markup]:
    """The form, with the field marked, and what stands in place of results."""
    field = (refusal.data or {}).get("field")
    why = templates.render(
        call,
        "_refused.html",
        filters=asked,
        error=call.explain(refusal),
        refused_field=field,
        answers_form=answers_form,
    )
    return _form(call, asked, field), why
