"""The pages on which a file is uploaded and previewed."""

from dataclasses import fields

from starlette.requests import Request
from starlette.responses import Response

from handrail.hosts.starlette import upload_form
from handrail_sites.events.event import Event
from handrail_sites.events.organiser import uploading
from handrail_sites.events.organiser.changes import who_is_told
from handrail_sites.events.organiser.form import zone_names
from handrail_sites.events.organiser.paging import PAGE
from handrail_sites.events.site import EventsCall, html


def upload_page(call: EventsCall, request: Request) -> Response:
    return html(call, "upload.html", upload_form=upload_form)


def preview_page(call: EventsCall, request: Request) -> Response:
    query = request.query_params
    asked = {name: query[name] for name in uploading.ImportOptions.model_fields if query.get(name)}
    options = asked | request.path_params
    preview = call.read(uploading.preview_import, options).page
    return html(
        call,
        "import_preview.html",
        actions=uploading,
        preview=preview,
        options=options,
        told=preview.plan and who_is_told(call, preview.plan.changed),
        differences=_differences,
        most=PAGE,
        zones=zone_names(),
    )


def _differences(before: Event, after: Event) -> list[str]:
    names = (each.name for each in fields(Event) if each.compare)
    return [name for name in names if getattr(before, name) != getattr(after, name)]
