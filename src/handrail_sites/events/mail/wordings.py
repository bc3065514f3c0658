"""What each mail about an event says, from how things stand. What is no longer true is not said."""

from collections.abc import Callable
from dataclasses import replace

from handrail_sites.events import display
from handrail_sites.events.mail import lapsing, reminders
from handrail_sites.events.mail.change_news import ChangeNews
from handrail_sites.events.mail.outbox import Kind, Mail
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting.places import PlaceWithEvent

# What a mail about an event is about.
BookingOrPlace = Booking | PlaceWithEvent

# The start of the subject, and then the paragraphs.
Wording = list[str] | None


def is_on(call: EventsCall, about: BookingOrPlace) -> bool:
    stands = about.registration.is_active if isinstance(about, Booking) else about.place.is_in_line
    return stands and about.event.status == "published" and call.now < about.event.ends_at


def _confirmation(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if not (isinstance(about, Booking) and is_on(call, about)):
        return None
    registration = about.registration
    if about.awaits_address(call):
        request = [call.say("Confirm your address")]
        if lapsing.can_lapse(registration):
            request.append(
                call.say("Your seat is held for 24 hours. After that it goes to someone else.")
            )
        return request
    sentences = [call.say("Registration confirmed")]
    if registration.origin == "self":
        sentences.append(call.say("You are registered."))
    else:
        sentences.append(call.say("The organiser has registered you for this event."))
    if registration.checked_in_at is None:
        sentences.append(call.say("Show your ticket at the door."))
    else:
        sentences.append(call.say("You are checked in."))
    return sentences + _payment(call, about)


def _cancellation(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    record, event = about
    # One that was held up would come after the new ticket, and seem to cancel that.
    if mail.attempts and registrations.address_is_taken(call.db, event.id, record.email):
        return None
    if mail.detail == "organiser":
        news = call.say("The organiser has cancelled your registration.")
    elif mail.detail == "lapsed":
        news = call.say("Your address was not confirmed in time, so the registration is cancelled.")
    else:
        news = call.say("Your registration is cancelled, and the seat is released.")
    return [call.say("Registration cancelled"), news]


def _change(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if not is_on(call, about):
        return None
    news = ChangeNews.from_detail(mail.detail)
    sentences = {
        "status": call.say("This event is taking place after all."),
        "time": call.say("The time has changed."),
        "place": call.say("The place has changed."),
        "fee": call.say("The fee has changed."),
    }
    was = display.where(
        call, replace(about.event, location=news.old_location, venue=news.old_venue)
    )
    if was not in ("", display.where(call, about.event)):
        sentences["place"] = call.say("The place has changed. It was: %(place)s", place=was)
    changes = [sentences[name] for name in news.parts]
    return [call.say("Event changed"), *changes, call.say("These are the details now.")]


def _called_off(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    if about.event.status == "published":
        return None
    return [call.say("Event cancelled"), call.say("The organiser has cancelled this event.")]


def _reminder(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    left = about.event.starts_at.timestamp() - call.now.timestamp()
    if not (isinstance(about, Booking) and is_on(call, about) and 0 < left <= reminders.AHEAD):
        return None
    news = call.say("This event is coming up. If you cannot come, cancel so that someone else can.")
    return [call.say("Reminder"), news, *_payment(call, about)]


def _joined(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Wording:
    record, _ = about
    if not (is_on(call, about) and record.status == "waiting"):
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
    return [
        call.say("A seat is free"),
        call.say("A seat has come free, and it is your turn."),
        news,
    ]


def _payment(call: EventsCall, booking: Booking) -> list[str]:
    """Or the bank details further down would read as a second request to pay."""
    has_paid = booking.event.price == "paid" and booking.registration.paid_at is not None
    return [call.say("The organiser has received your fee.")] if has_paid else []


WORDINGS: dict[Kind, Callable[[EventsCall, BookingOrPlace, Mail], Wording]] = {
    "confirmation": _confirmation,
    "cancellation": _cancellation,
    "change": _change,
    "called_off": _called_off,
    "reminder": _reminder,
    "joined": _joined,
    "offer": _offer,
}
