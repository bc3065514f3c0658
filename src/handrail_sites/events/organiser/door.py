"""The pages for the door: a scanned ticket, and the list in which to find someone by name."""

import re
from datetime import datetime, timedelta

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import display
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser import attendees
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.paging import PAGE, paging_of, words_of
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import booking
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place, PlaceWithEvent
from handrail_sites.text import fold, matches

_DOOR_OPENS = timedelta(hours=12)  # before the start; earlier, a ticket is probably the wrong one
_WELCOME = timedelta(seconds=30)  # after that, a tab that is reloaded shows a used ticket too
# Spaces and punctuation, and the vowel marks that Arabic and Hebrew may be written without.
_NO_LETTERS = re.compile(r"[\W_]*")


def ticket_page(call: EventsCall, request: Request) -> Response:
    """Only the page that follows the button is green. Any scan of a used ticket is a warning."""
    id = call.unsign("ticket", request.path_params["code"])
    registration = registrations.get(call.db, id) if id else None
    if registration is None:
        return html(call, "no_ticket.html", status=404)
    held = booking(call, registration)
    used_on, is_welcome = None, False
    if registration.checked_in_at is not None:
        used = datetime.fromtimestamp(registration.checked_in_at, held.event.starts_at.tzinfo)
        used_on = display.moment(call, used)
        follows_button = request.query_params.get("admitted") == str(registration.checked_in_at)
        is_welcome = follows_button and call.now - used < _WELCOME
    return html(
        call,
        "check_in.html",
        actions=attendees,
        booking=held,
        is_now=held.event.starts_at - _DOOR_OPENS <= call.now <= held.event.ends_at,
        used_on=used_on,
        is_welcome=is_welcome,
    )


def attendees_page(call: EventsCall, request: Request) -> Response:
    """Those who hold an offer are always listed, and the rest of the line when searched for."""
    event = any_event(call, request.path_params["event_id"])
    words = words_of(request)
    registered = registrations.of_event(call.db, event.id)
    line = places.in_line(call.db, event.id)
    everyone: list[Registration | Place] = [*registered, *line]
    if words:
        found = [each for each in everyone if _is_found(words, each)]
    else:
        found = [each for each in everyone if each.status != "waiting"]
    found.sort(key=lambda each: (each.status == "cancelled", _filed_under(each.attendee_name)))
    paging = paging_of(request, len(found))
    return html(
        call,
        "attendees.html",
        actions=attendees,
        event=event,
        words=words,
        active=[each for each in registered if each.is_active],
        found=found[paging.offset :][:PAGE],
        line={place.id: PlaceWithEvent(place, event) for place in line},
        paging=paging,
        unreachable=outbox.refused(call.db),
    )


def _is_found(words: str, person: Registration | Place) -> bool:
    wanted = _run_together(words)
    texts = (person.attendee_name, person.email)
    # At the door a letter or two must be enough, which `matches` alone would not allow.
    if wanted and any(wanted in _run_together(text) for text in texts):
        return True
    return wanted == _run_together(person.id) or matches(words, " ".join(texts))


def _run_together(text: str) -> str:
    return _NO_LETTERS.sub("", fold(text))


def _filed_under(name: str) -> str:
    """From its first letter on."""
    return _NO_LETTERS.sub("", fold(name), count=1)
