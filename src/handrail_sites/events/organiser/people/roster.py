"""Everyone who registered or waits for an event, and finding some of them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from starlette.requests import Request

from handrail_sites.events.browsing.paging import words_of
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.people.attendees import is_unpaid
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place
from handrail_sites.text import fold, matches

# Spaces and punctuation, and the vowel marks that Arabic and Hebrew may be written without.
_NO_LETTERS = re.compile(r"[\W_]*")

_GROUPS: dict[str, Callable[[EventsCall, Booking], bool]] = {
    "expected": lambda _, each: each.registration.is_active and not each.registration.checked_in_at,
    "arrived": lambda _, each: (
        each.registration.is_active and bool(each.registration.checked_in_at)
    ),
    "unpaid": lambda _, each: is_unpaid(each),
    "unconfirmed": lambda call, each: each.awaits_address(call),
    "cancelled": lambda _, each: not each.registration.is_active,
}
_WAITING = "waiting"
GROUPS = (*_GROUPS, _WAITING)


class Sieve(NamedTuple):
    """Its fields are the list's query parameters. An empty one lets everyone through."""

    q: str = ""
    show: str = ""  # one of `GROUPS`
    like: str = ""  # a registration, for all that its browser made

    @property
    def parameters(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}


def sieve_of(request: Request) -> Sieve:
    show, like = (request.query_params.get(name, "") for name in ("show", "like"))
    return Sieve(words_of(request), show if show in GROUPS else "", like[:200])


class Roster:
    def __init__(self, call: EventsCall, event: Event) -> None:
        self._call, self._event = call, event
        self.registered = registrations.of_event(call.db, event.id)
        self.line = places.in_line(call.db, event.id)

    def counts(self) -> dict[str, int]:
        return {group: len(self._in(group)) for group in GROUPS}

    def find(self, sieve: Sieve) -> list[Registration | Place]:
        """By name. Those who wait with no offer are among them only when looked for."""
        found = self._in(sieve.show)
        if not sieve.parameters:
            found = [each for each in found if each.status != "waiting"]
        if sieve.q:
            found = [each for each in found if _is_found(sieve.q, each)]
        if sieve.like:
            ids = {each.id for each in self.from_the_browser_of(sieve.like)}
            found = [each for each in found if each.id in ids]
        if sieve.show == _WAITING:
            return found  # in the order of the line
        return sorted(found, key=lambda each: (each.status == "cancelled", _filed_under(each)))

    def from_the_browser_of(self, registration_id: str) -> list[Registration]:
        own = [each for each in self.registered if each.origin == "self"]
        people = {each.person for each in own if each.id == registration_id}
        return [each for each in own if each.person in people and each.is_active]

    def _in(self, group: str) -> list[Registration | Place]:
        if not group:
            return [*self.registered, *self.line]
        if group == _WAITING:
            return [*self.line]
        belongs = _GROUPS[group]
        return [each for each in self.registered if belongs(self._call, Booking(each, self._event))]


def _is_found(words: str, person: Registration | Place) -> bool:
    wanted = _run_together(words)
    texts = (person.attendee_name, person.email)
    # At the door a letter or two must be enough, which `matches` alone would not allow.
    if wanted and any(wanted in _run_together(text) for text in texts):
        return True
    return wanted == _run_together(person.id) or matches(words, " ".join(texts))


def _run_together(text: str) -> str:
    return _NO_LETTERS.sub("", fold(text))


def _filed_under(person: Registration | Place) -> str:
    """From the name's first letter on."""
    return _NO_LETTERS.sub("", fold(person.attendee_name), count=1)
