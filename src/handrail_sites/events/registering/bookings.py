"""A registration as its holder has it: with its event, its private link and its ticket."""

from typing import NamedTuple

from markupsafe import Markup

from handrail import Refusal
from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.registering import qr_codes, registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall


class Booking(NamedTuple):
    registration: Registration
    event: Event

    def can_be_cancelled(self, call: EventsCall) -> bool:
        return self.registration.is_active and call.now < self.event.ends_at

    def awaits_address(self, call: EventsCall) -> bool:
        """Whether it is cancelled unless its address is confirmed. Only mail can ask for that."""
        is_demanded = self.event.confirm_address and call.settings.sends_mail
        return is_demanded and self.registration.is_active and self.registration.unconfirmed

    def owes_fee(self) -> bool:
        """As far as the site knows: the organiser collects it, and marks it as paid."""
        is_on = self.registration.is_active and self.event.status == "published"
        return is_on and self.event.price == "paid" and self.registration.paid_at is None

    def attendee_info(self, call: EventsCall) -> str:
        """The only way by which an event's text for attendees reaches anyone but an organiser."""
        is_on = self.registration.is_active and self.event.status == "published"
        return self.event.attendee_info if is_on and not self.awaits_address(call) else ""

    def manage_path(self, call: EventsCall) -> str:
        return manage_path(call, self.registration.id)

    def ticket_path(self, call: EventsCall) -> str:
        # Signed for its own purpose: a ticket is shown to strangers, and must not let them cancel.
        return f"/organiser/tickets/{call.sign('ticket', self.registration.id)}"

    def ticket(self, call: EventsCall) -> Markup:
        return qr_codes.as_svg((call.settings.base_url or "") + self.ticket_path(call))


def manage_path(call: EventsCall, registration_id: str) -> str:
    return f"/manage/{call.sign('manage', registration_id)}"


def booking(call: EventsCall, registration: Registration) -> Booking:
    return Booking(registration, event_store.existing(call.db, registration.event_id))


def locked_booking(call: EventsCall, id: str) -> Booking:
    """Anyone's, as it is once its event is locked. The call is then about it."""
    registration = registrations.get(call.db, id, lock=True)
    if registration is None:
        raise no_such_registration()
    found = booking(call, registration)
    call.about(id, found.event.title)
    return found


def seat_is_released(call: EventsCall, event: Event) -> str:
    """For the summary of giving a seat up."""
    if event.status == "published" and event.state(call.now) != "closed":
        return call.say("The seat is released, and someone else can take it.")
    return call.say("The seat is released, but registration is closed, so nobody can take it.")


def no_such_registration() -> Refusal:
    return Refusal(
        "NOT_FOUND",
        "REGISTRATION_NOT_FOUND",
        "No such registration was found.",
        "Tell the person that there is no such registration to cancel; do not guess an id.",
    )


def broken_link() -> Refusal:
    return Refusal(
        "NOT_FOUND",
        "REGISTRATION_NOT_FOUND",
        "This link leads to no registration. Check that you copied all of it.",
    )


def ticket_png(url: str) -> bytes:
    """It opens the organiser's check-in page, and is of no use to anyone else."""
    return qr_codes.as_png(url)
