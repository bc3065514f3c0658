"""The back office's pages."""

from dataclasses import fields
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode
from zoneinfo import available_timezones

from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal
from handrail.hosts.starlette import upload_form
from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser import attendees, editing, publishing, shelves, uploading
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.changes import who_is_told
from handrail_sites.events.organiser.form import filled_in
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import booking
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, download, html
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import PlaceWithEvent
from handrail_sites.text import fold, matches

PAGE = 50
_DOOR_OPENS = timedelta(hours=12)  # before the start; earlier, a ticket is probably the wrong one


class Paging(NamedTuple):
    offset: int
    previous: str | None
    next: str | None


def events_page(call: EventsCall, request: Request) -> Response:
    words = _words(request)
    counts = shelves.counts(call.db, call.now, words)
    asked = request.query_params.get("show")
    shelf: shelves.Shelf = next((each for each in counts if each == asked), "upcoming")
    paging = _paging(request, counts[shelf])
    ids = shelves.on_shelf(call.db, shelf, call.now, words, paging.offset, PAGE)
    return html(
        call,
        "shelves.html",
        actions=publishing,
        shelf=shelf,
        counts=counts,
        words=words,
        paging=paging,
        events=event_store.in_order(call.db, ids),
        lines=places.lengths(call.db),
        delayed=outbox.count_delayed(call.db),
    )


def event_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    line = [PlaceWithEvent(place, event) for place in places.in_line(call.db, event.id)]
    active = [each for each in registrations.of_event(call.db, event.id) if each.is_active]
    return html(
        call, "overview.html", actions=publishing, event=event, active=active, line=line, most=PAGE
    )


def new_page(call: EventsCall, request: Request) -> Response:
    original = request.query_params.get("copy")
    values = filled_in(call, any_event(call, original) if original else None)
    return _form_page(call, event=None, copied=bool(original), values=values)


def edit_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    return _form_page(call, event=event, copied=False, values=filled_in(call, event))


def attendees_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    words = _words(request)
    everyone = registrations.of_event(call.db, event.id)
    found = [each for each in everyone if not words or _is_found(words, each)]
    found.sort(key=lambda each: (not each.is_active, each.attendee_name.casefold()))
    paging = _paging(request, len(found))
    return html(
        call,
        "attendees.html",
        actions=attendees,
        event=event,
        words=words,
        active=[each for each in everyone if each.is_active],
        found=found[paging.offset :][:PAGE],
        paging=paging,
        unreachable=outbox.refused(call.db),
    )


def attendees_file(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    content = attendees.as_spreadsheet(call.db, event)
    return download(content, "text/csv", f"{event.id}-attendees.csv")


def ticket_page(call: EventsCall, request: Request) -> Response:
    id = call.unsign("ticket", request.path_params["code"])
    registration = registrations.get(call.db, id) if id else None
    if registration is None:
        raise Refusal("NOT_FOUND", "REGISTRATION_NOT_FOUND", "This is not a valid ticket.")
    held = booking(call, registration)
    is_now = held.event.starts_at - _DOOR_OPENS <= call.now <= held.event.ends_at
    return html(call, "check_in.html", actions=attendees, booking=held, is_now=is_now)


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
        zones=_zones(),
    )


def _form_page(call: EventsCall, **context: Any) -> Response:
    return html(call, "event_form.html", actions=editing, zones=_zones(), **context)


def _words(request: Request) -> str:
    typed = " ".join(request.query_params.get("q", "")[:100].split())
    return "".join(filter(str.isprintable, typed))


def _is_found(words: str, registration: Registration) -> bool:
    text = f"{registration.attendee_name} {registration.email}"
    # At the door a letter or two must be enough, which `matches` alone would not allow.
    return words == registration.id or fold(words) in fold(text) or matches(words, text)


def _paging(request: Request, total: int) -> Paging:
    asked = request.query_params.get("offset", "")[:9]
    offset = int(asked) if asked.isdecimal() and int(asked) < total else 0

    def link(offset: int) -> str:
        return "?" + urlencode({**request.query_params, "offset": offset})

    previous = link(max(offset - PAGE, 0)) if offset else None
    following = link(offset + PAGE) if offset + PAGE < total else None
    return Paging(offset, previous, following)


def _differences(before: Event, after: Event) -> list[str]:
    return [f.name for f in fields(Event) if getattr(before, f.name) != getattr(after, f.name)]


@cache
def _zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)
