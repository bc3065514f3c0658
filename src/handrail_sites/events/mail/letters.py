"""What each mail says, from how things stand when it is sent. What is no longer true is not."""

from collections.abc import Callable
from dataclasses import dataclass, field

from handrail_sites.events import display
from handrail_sites.events.accounts import addresses
from handrail_sites.events.mail import reminders
from handrail_sites.events.mail.entries import MailedEntry, entry_for
from handrail_sites.events.mail.outbox import Kind, Mail
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, booking
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import PlaceWithEvent

# What a mail about an event is about.
BookingOrPlace = Booking | PlaceWithEvent


@dataclass
class Letter:
    subject: str
    paragraphs: list[str]
    links: dict[str, str]  # paths by label; the first is the one to press
    facts: dict[str, str] = field(default_factory=dict)
    calendar: MailedEntry | None = None
    ticket: str = ""  # the path that its QR code holds
    footnote: str = ""


def link_is_wanted(call: EventsCall, mail: Mail) -> bool:
    too_late = call.now.timestamp() - mail.created_at > addresses.LINK_LIFETIME
    return not too_late and addresses.is_known(call.db, mail.email)


def sign_in_letter(call: EventsCall, mail: Mail) -> Letter | None:
    """It makes the link, so it needs a transaction that writes."""
    if not link_is_wanted(call, mail):
        return None
    path = addresses.new_link(call.db, mail.email, call.now, mail.about)
    return Letter(
        call.say("Your sign-in link"),
        [call.say("This link works once, within an hour, on any device. Do not forward it.")],
        {call.say("Sign in"): path + mail.detail},
        footnote=call.say("If you did not ask for it, you can ignore this mail."),
    )


def event_letter(call: EventsCall, mail: Mail) -> Letter | None:
    about = _booking_or_place(call, mail.about)
    if about is None or (mail.attempts and call.now >= about.event.ends_at):
        return None
    wording = _WORDINGS[mail.kind](call, about, mail)
    if wording is None:
        return None
    news, *paragraphs = wording
    record, event = about
    facts = {call.say("Event"): event.title, **display.facts(call, event)}
    letter = Letter(
        call.say("%(news)s: %(title)s", news=news, title=event.title),
        paragraphs,
        {call.say("Event page"): f"/events/{event.id}"},
        facts | {call.say("Name"): record.attendee_name},
    )
    if isinstance(about, Booking):
        letter.calendar = entry_for(call, about)
        if _is_on(call, about):
            letter.ticket = about.ticket_path(call)
            _lead_with_private_link(call, letter, call.say("Ticket and cancellation"), about)
    elif about.place.is_in_line:
        label = call.say("Accept or decline") if mail.kind == "offer" else call.say("Your place")
        _lead_with_private_link(call, letter, label, about)
    return letter


def _booking_or_place(call: EventsCall, id: str) -> BookingOrPlace | None:
    registration = registrations.get(call.db, id)
    if registration:
        return booking(call, registration)
    place = places.get(call.db, id)
    return places.with_event(call, place) if place else None


def _lead_with_private_link(
    call: EventsCall, letter: Letter, label: str, about: BookingOrPlace
) -> None:
    letter.links = {label: about.manage_path(call), **letter.links}
    letter.footnote = call.say(
        "The first link is private: whoever has it can cancel. If this was not meant for "
        "you, please use it to do so."
    )


# Each gives the start of the subject, and then the paragraphs.
Wording = list[str] | None


def _confirmation(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if not _is_on(call, about):
        return None
    return [call.say("Registration confirmed"), call.say("Show your ticket at the door.")]


def _cancellation(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    record, event = about
    # One that was held up would come after the new ticket, and seem to cancel that.
    if mail.attempts and registrations.address_is_taken(call.db, event.id, record.email):
        return None
    if mail.detail == "organiser":
        news = call.say("The organiser has cancelled your registration.")
    else:
        news = call.say("Your registration is cancelled, and the seat is released.")
    return [call.say("Registration cancelled"), news]


def _change(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if not _is_on(call, about):
        return None
    sentences = {
        "status": call.say("This event is taking place after all."),
        "time": call.say("The time has changed."),
        "place": call.say("The place has changed."),
        "fee": call.say("The fee has changed."),
    }
    changes = [sentences[name] for name in mail.detail.split()]
    return [call.say("Event changed"), *changes, call.say("These are the details now.")]


def _called_off(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if about.event.status == "published":
        return None
    return [call.say("Event cancelled"), call.say("The organiser has cancelled this event.")]


def _reminder(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    left = about.event.starts_at.timestamp() - call.now.timestamp()
    if not _is_on(call, about) or not 0 < left <= reminders.AHEAD:
        return None
    news = call.say("This event is coming up. If you cannot come, cancel so that someone else can.")
    return [call.say("Reminder"), news]


def _joined(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    record, _ = about
    if not (_is_on(call, about) and record.status == "waiting"):
        return None
    news = call.say("You have no seat yet. We will write when one is held for you.")
    return [call.say("On the waiting list"), news]


def _offer(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if not (isinstance(about, PlaceWithEvent) and about.holds_a_seat(call)):
        return None
    news = call.say(
        "It is held for you until %(time)s. After that it goes to the next in line.",
        time=about.held_until(call),
    )
    return [call.say("A seat is free"), news]


def _is_on(call: EventsCall, about: BookingOrPlace) -> bool:
    stands = about.registration.is_active if isinstance(about, Booking) else about.place.is_in_line
    return stands and about.event.status == "published" and call.now < about.event.ends_at


_WORDINGS: dict[Kind, Callable[[EventsCall, BookingOrPlace, Mail], Wording]] = {
    "confirmation": _confirmation,
    "cancellation": _cancellation,
    "change": _change,
    "called_off": _called_off,
    "reminder": _reminder,
    "joined": _joined,
    "offer": _offer,
}
