"""The pages on which an event is written."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import descriptions
from handrail_sites.events import event as limits
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.announcing import editing, form, previewing
from handrail_sites.events.organiser.announcing.merging import fingerprint
from handrail_sites.events.organiser.explaining import confirming_names
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.slugs import MAX_SLUG


def new_page(call: EventsCall, request: Request) -> Response:
    copied = request.query_params.get("copy")
    original = any_event(call, copied) if copied else None
    values = form.filled_in(call, original) | {"slug": ""}
    return _form_page(call, request, original, values, event=None)


def edit_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    seen = fingerprint(event)
    values = form.filled_in(call, event) | {"seen": seen, "note": ""}
    return _form_page(call, request, event, values, event=event, stored=seen)


def _form_page(
    call: EventsCall, request: Request, source: Event | None, values: dict[str, Any], **context: Any
) -> Response:
    """`source` is the event that is edited or copied."""
    typed = previewing.typed(request)
    return html(
        call,
        "event_form.html",
        actions=editing,
        source=source,
        values=values | typed,
        preview=_preview(call, typed["summary"], source) if "summary" in typed else None,
        confirming=confirming_names(call),
        zones=form.zone_names(),
        limits=limits,
        max_note=form.MAX_NOTE,
        max_slug=MAX_SLUG,
        **context,
    )


def _preview(call: EventsCall, typed: str, source: Event | None) -> dict[str, Any]:
    text = typed.replace("\r\n", "\n")[: limits.MAX_SUMMARY]
    format = form.summary_format(text, source)
    problem = form.unsafe_link_problem(call, text) if format == "markdown" else None
    return {"html": descriptions.as_html(text, format), "problem": problem}
