"""One attendee's page: correcting their name or address, and sending their ticket again."""

from pydantic import Field
from sqlalchemy import delete, exists, select, update
from starlette.requests import Request
from starlette.responses import Response

from handrail import Refusal
from handrail_sites.events import tables
from handrail_sites.events.accounts.addresses import Email, email_key
from handrail_sites.events.mail import backlog, outbox
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.organiser.changes import is_on
from handrail_sites.events.organiser.people import attendees
from handrail_sites.events.organiser.people.adding import Line, require_free_address
from handrail_sites.events.organiser.people.attendees import AttendeeChoice, require_active
from handrail_sites.events.organiser.people.removing import remove_attendee
from handrail_sites.events.organiser.people.roster import Roster
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.actions import Name
from handrail_sites.events.registering.bookings import (
    Booking,
    booking,
    locked_booking,
    no_such_registration,
)
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, html, site
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.offers import offer_seats

_MAIL = tables.outbox.c


class Correction(AttendeeChoice):
    attendee_name: Name = Field(alias="attendeeName")
    email: Email | None = None


def attendee_page(call: EventsCall, request: Request) -> Response:
    id = request.path_params["registration_id"]
    registration = registrations.get(call.db, id) if id.isprintable() else None
    if registration is None:
        raise no_such_registration()
    held = booking(call, registration)
    return html(
        call,
        "attendee.html",
        actions=attendees,
        correct_attendee=correct_attendee,
        send_ticket=send_ticket if _can_be_mailed(call, held) else None,
        remove_attendee=remove_attendee,
        booking=held,
        alike=len(Roster(call, held.event).from_the_browser_of(id)),
        unreachable=outbox.refused(call.db),
    )


@site.write(tool=False, allow=is_organiser, label="Correct attendee", done="The details are saved.")
def correct_attendee(call: EventsCall, correction: Correction) -> None:
    held = locked_booking(call, correction.registration_id)
    require_active(held)
    before = held.registration
    after = before._replace(attendee_name=correction.attendee_name, email=correction.email or "")
    has_moved = email_key(after.email) != email_key(before.email)
    if has_moved:
        require_free_address(call.db, after.event_id, after.email)
    _store(call, after)
    if not has_moved:
        return
    # The organiser's word for an address needs no confirming.
    seat = update(tables.registrations).filter_by(id=after.id)
    call.db.execute(seat.values(unconfirmed=0, lapses_at=None))
    place = Line(call.db, after.event_id).place_of(after.email)
    if place:
        places.end(call.db, place, "closed")
        offer_seats(call.db, after.event_id, call.now)
    _redirect_mail(call, after)
    if _can_be_mailed(call, held._replace(registration=after)):
        _queue_ticket(call, after)
        call.tell(call.say("The details are saved, and the ticket goes to the new address."))


@site.write(tool=False, allow=is_organiser, label="Send ticket again")
def send_ticket(call: EventsCall, choice: AttendeeChoice) -> None:
    held = locked_booking(call, choice.registration_id)
    require_active(held)
    if not call.settings.sends_mail:
        raise Refusal("CONFLICT", "MAIL_NOT_CONFIGURED", "This site sends no mail.")
    if not held.registration.email:
        raise Refusal("CONFLICT", "NO_ADDRESS", "This attendee has no address. Add one first.")
    if not _can_be_mailed(call, held):
        raise Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event is over or not published.")
    _queue_ticket(call, held.registration)
    call.tell(call.say("The mail is on its way."))


def _can_be_mailed(call: EventsCall, held: Booking) -> bool:
    registration, event = held
    has_a_ticket = registration.is_active and is_on(event, call.now)
    return has_a_ticket and call.settings.sends_mail and bool(registration.email)


def _store(call: EventsCall, corrected: Registration) -> None:
    """Also in the place that it came from, so that the wrong address is kept nowhere."""
    details = {
        "attendee_name": corrected.attendee_name,
        "email": corrected.email,
        "email_key": email_key(corrected.email),
    }
    call.db.execute(update(tables.registrations).filter_by(id=corrected.id).values(details))
    call.db.execute(update(tables.waiting).filter_by(registration_id=corrected.id).values(details))


def _redirect_mail(call: EventsCall, corrected: Registration) -> None:
    """What still waits, or was refused, goes to the new address."""
    unsent = (_MAIL.about == corrected.id) & (_MAIL.status != "sent")
    if not corrected.email:
        call.db.execute(delete(tables.outbox).where(unsent))
        return
    address = {"email": corrected.email, "email_key": email_key(corrected.email)}
    moved = update(tables.outbox).where(unsent).values(address).returning(_MAIL.id, _MAIL.status)
    for id, pile in call.db.execute(moved).all():
        backlog.send_again(call.db, pile, call.now.timestamp(), id)


def _queue_ticket(call: EventsCall, registration: Registration) -> None:
    """Unless one is waiting. One that is under way was written already, perhaps to another."""
    is_free = _MAIL.claimed_until.is_(None) | (_MAIL.claimed_until <= call.now.timestamp())
    theirs = (_MAIL.about == registration.id) & (_MAIL.kind == "confirmation")
    if not call.db.scalar(select(exists().where(theirs, _MAIL.status == "queued", is_free))):
        outbox.add(call.db, "confirmation", [registration], call.now)
