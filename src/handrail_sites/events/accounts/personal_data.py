"""A person's data: what they made in this browser, and what bears an address they signed in with.

The download and the deletion both read it through `_data_of`, so they agree.
"""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import func, select
from starlette.requests import Request
from starlette.responses import Response

from handrail import Summary
from handrail.hosts.starlette import renew_session
from handrail.ledgers.sqlalchemy import entries_of
from handrail_sites.events import event_store, tables
from handrail_sites.events.accounts import addresses, retention, volunteering
from handrail_sites.events.browsing import saves
from handrail_sites.events.browsing.paging import page_of
from handrail_sites.events.event import Event
from handrail_sites.events.mail import outbox
from handrail_sites.events.registering import own, registrations
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.registering.own import own_bookings
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, download, html, site
from handrail_sites.events.waiting import own as own_places
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.offers import offer_seats
from handrail_sites.events.waiting.places import Place, PlaceWithEvent

_SAVED = select(func.count()).select_from(tables.saves)


class PersonalData(NamedTuple):
    addresses: list[str]
    bookings: list[Booking]
    places: list[PlaceWithEvent]
    saved: list[str]

    @property
    def event_ids(self) -> set[str]:
        return {event.id for _, event in (*self.bookings, *self.places)}


def data_page(call: EventsCall, request: Request) -> Response:
    return html(
        call,
        "my_data.html",
        bookings=own.EVERY.count(call),
        places=own_places.EVERY.count(call),
        saved=call.db.scalar(_SAVED.filter_by(person=call.person)),
        answered_bookings=page_of(call, request, own.WITH_ANSWERS.page, "offset"),
        answered_places=page_of(call, request, own_places.WITH_ANSWERS.page, "waiting"),
        delete_my_data=delete_my_data,
    )


def data_file(call: EventsCall, request: Request) -> Response:
    """With no private links, since the file may be passed on."""
    data = _data_of(call)
    seats = []
    for registration, event in data.bookings:
        seats.append(
            {
                "registrationId": registration.id,
                **_facts(registration, event),
                "checkedInAt": _time(registration.checked_in_at),
                "paidAt": _time(registration.paid_at),
                "origin": registration.origin,
                "addressUnconfirmed": registration.unconfirmed,
            }
        )
    activity = []
    for entry in entries_of(call.db, call.person):
        told = {name: getattr(entry, name) for name in ("action", "step", "via", "code", "target")}
        activity.append({"at": _time(entry.at), **told})
    listed = {
        "signedInAs": addresses.signed_in_with(call.db, call.person),
        "organiser": addresses.is_organiser(call.db, call.person),
        "volunteersFor": volunteering.events_of(call.db, call.person),
        "registrations": seats,
        "waitingLists": [_facts(place, event) for place, event in data.places],
        "savedEvents": data.saved,
        "activity": activity,
    }
    content = json.dumps(listed, ensure_ascii=False, indent=2).encode()
    return download(content, "application/json", "my-data.json")


@site.consequential(tool=False, slow=True, label="Delete my data", done="Your data is deleted.")
def delete_my_data(call: EventsCall) -> Summary:
    data = _locked(call)
    seats = [
        f"{each.event.title} · {each.registration.attendee_name}"
        for each in data.bookings
        if each.can_be_cancelled(call)
    ]
    lines: dict[str, object] = {
        call.say("Signed in as"): "\n".join(addresses.signed_in_with(call.db, call.person)),
        call.say("Registered"): len(data.bookings),
        call.say("Seats released"): "\n".join(seats),
        call.say("Waiting lists"): len(data.places),
        call.say("Saved events"): len(data.saved),
    }
    if addresses.is_organiser(call.db, call.person):
        lines[call.say("Organiser")] = call.say("You stop being an organiser. The events stay.")
    if volunteering.events_of(call.db, call.person):
        lines[call.say("At the door")] = call.say("You stop being a door volunteer.")
    lines[call.say("What stays")] = _what_stays(call, data)
    return Summary(
        call.say("Delete your data?"),
        {label: value for label, value in lines.items() if value},
        call.say(
            "This cannot be undone. Registrations that you made for others in this browser go "
            "too, and nobody is sent mail about it."
        ),
        confirm=call.say("Delete my data"),
    )


@delete_my_data.commit
def erase(call: EventsCall) -> None:
    """Leaves no name, address or answer of the person's, and no seat lost or given out of turn.

    The events are locked first, so that nothing is added to what was listed. The person's places
    go before any seat is offered, or one could be offered to them. The session ends last.
    """
    data, db = _locked(call), call.db
    own_registrations = [each.registration for each in data.bookings]
    ids = [each.id for each in own_registrations]
    their_places = {each.place for each in data.places} | set(places.that_became(db, ids))
    # By what the mail was about, since a typed address may have mail that is its owner's alone.
    outbox.erase(db, [call.person, *ids, *(place.id for place in their_places)], data.addresses)
    places.erase(db, their_places)
    registrations.erase(db, own_registrations)
    addresses.erase(db, call.person, data.addresses)
    retention.erase_with_session(db, call.person)
    for event_id in sorted(data.event_ids):
        offer_seats(db, event_id, call.now)
    call.forget()
    renew_session(call, keep_person=False)
    call.go("/events")


def _what_stays(call: EventsCall, data: PersonalData) -> str:
    """Another browser that used the address may be someone else's, so its own data is its own."""
    if data.addresses:
        return call.say(
            "What another browser holds of its own: its saved events, its activity, and the "
            "registrations and waiting-list places that it made with other addresses. "
            "Delete those in that browser."
        )
    return call.say(
        "Everything that was done in another browser, even with your address. Delete it there, or "
        "sign in first to delete the registrations and waiting-list places with your address."
    )


def _data_of(call: EventsCall) -> PersonalData:
    return PersonalData(
        addresses.proven_by(call.db, call.person),
        own_bookings(call),
        places.own(call),
        saves.event_ids(call.db, call.person),
    )


def _locked(call: EventsCall) -> PersonalData:
    locked: set[str] = set()
    # Someone else may register one of these addresses for another event meanwhile.
    while True:
        data = _data_of(call)
        if data.event_ids <= locked:
            return data
        locked |= event_store.get_many(call.db, data.event_ids, lock=True).keys()


def _facts(record: Registration | Place, event: Event) -> dict[str, Any]:
    return {
        "eventId": event.id,
        "title": event.title,
        "startsAt": event.starts_at.isoformat(),
        "attendeeName": record.attendee_name,
        "email": record.email,
        "language": record.language,
        "status": record.status,
        "createdAt": _time(record.created_at),
        "answers": [answer._asdict() for answer in record.answers],
    }


def _time(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
