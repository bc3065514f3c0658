"""An event's cover picture."""

from dataclasses import replace
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from handrail import uploaded_file
from handrail_sites.events import pictures
from handrail_sites.events.browsing.actions import EventChoice
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.changes import apply_changes
from handrail_sites.events.site import EventsCall, html, site


@site.write(
    tool=False,
    allow=is_organiser,
    slow=True,
    max_upload=pictures.MAX_BYTES,
    read_upload=partial(pictures.read, kind="cover"),
    label="Set cover",
    done="The cover is saved.",
)
def set_cover(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    event = any_event(call, choice.event_id, lock=True)
    return _replace_cover(call, event, pictures.store(call.db, uploaded_file(call).value))


@site.write(tool=False, allow=is_organiser, label="Remove cover", done="The cover is removed.")
def remove_cover(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    return _replace_cover(call, any_event(call, choice.event_id, lock=True), None)


def cover_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    picture = event.cover and pictures.path(event.cover)
    return html(
        call,
        "event_cover.html",
        event=event,
        picture=picture,
        set_cover=set_cover,
        remove_cover=remove_cover,
    )


def _replace_cover(call: EventsCall, event: Event, cover: str | None) -> dict[str, str]:
    apply_changes(call.db, [], [(event, replace(event, cover=cover))], call.now)
    pictures.forget_if_unused(call.db, event.cover)
    call.go(f"/organiser/events/{event.id}/cover")
    return {"eventId": event.id}
