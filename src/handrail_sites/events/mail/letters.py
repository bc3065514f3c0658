"""What each mail says, from how things stand when it is sent. What is no longer true is not."""

from collections.abc import Callable
from dataclasses import dataclass, field

from handrail import Call
from handrail_sites.events import display
from handrail_sites.events.bookings import Booking, Standing, booking, standing
from handrail_sites.events.event import Event
from handrail_sites.events.store import addresses, registrations, waiting
from handrail_sites.events.store.outbox import Kind, Mail


@dataclass
class Letter:
    subject: str
    paragraphs: list[str]
    links: dict[str, str]  # paths by label; the first is the one to press
    facts: dict[str, str] = field(default_factory=dict)
    calendar: Event | None = None
    ticket: str = ""  # the path that its QR code holds
    footnote: str = ""


def sign_in_letter(call: Call, mail: Mail) -> Letter | None:
    """It makes the link, so it needs a transaction that writes."""
    too_late = call.now.timestamp() - mail.created_at > addresses.LINK_LIFETIME
    if too_late or not addresses.is_known(call.db, mail.email):
        return None
    return Letter(
        call.say("Your sign-in link"),
        [call.say("This link works once, within an hour, on any device. Do not forward it.")],
        {call.say("Sign in"): addresses.new_link(call.db, mail.email, call.now, mail.about)},
        footnote=call.say("If you did not ask for it, you can ignore this mail."),
    )


def event_letter(call: Call, mail: Mail) -> Letter | None:
    held: Booking | Standing
    if registration := registrations.get(call.db, mail.about):
        held = booking(call, registration)
    elif place := waiting.get(call.db, mail.about):
        held = standing(call, place)
    else:
        return None
    wording = _WORDINGS[mail.kind](call, held, mail)
    if wording is None:
        return None
    subject, *paragraphs = wording
    event = held.event
    facts = {call.say("Event"): event.title, **display.facts(call, event)}
    letter = Letter(
        call.say("%(news)s: %(title)s", news=subject, title=event.title),
        paragraphs,
        {call.say("Event page"): f"/events/{event.id}"},
        facts | {call.say("Name"): held[0].attendee_name},
    )
    if isinstance(held, Standing):
        if held.place.is_in_line:
            label = (
                call.say("Accept or decline") if mail.kind == "offer" else call.say("Your place")
            )
            letter.links = {label: held.manage_path(call), **letter.links}
    elif held.registration.is_active:
        letter.calendar = event
        if _is_on(call, held):
            letter.ticket = held.ticket_path(call)
            letter.links = {
                call.say("Ticket and cancellation"): held.manage_path(call),
                **letter.links,
            }
    if len(letter.links) > 1:
        letter.footnote = call.say(
            "The first link is private: whoever has it can cancel. If this was not meant for "
            "you, please use it to do so."
        )
    return letter


# Each gives the start of the subject, and then the paragraphs.
Wording = list[str] | None


def _confirmation(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if not _is_on(call, held):
        return None
    return [call.say("Registration confirmed"), call.say("Show your ticket at the door.")]


def _cancellation(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if mail.detail == "organiser":
        news = call.say("The organiser has cancelled your registration.")
    else:
        news = call.say("Your registration is cancelled, and the seat is released.")
    return [call.say("Registration cancelled"), news]


def _change(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if not _is_on(call, held):
        return None
    sentences = {
        "status": call.say("This event is taking place after all."),
        "time": call.say("The time has changed."),
        "place": call.say("The place has changed."),
        "fee": call.say("The fee has changed."),
    }
    changes = [sentences[name] for name in mail.detail.split()]
    return [call.say("Event changed"), *changes, call.say("These are the details now.")]


def _called_off(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if held.event.status == "published":
        return None
    return [call.say("Event cancelled"), call.say("The organiser has cancelled this event.")]


def _reminder(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if not _is_on(call, held) or call.now >= held.event.starts_at:
        return None
    news = call.say("This event is coming up. If you cannot come, cancel so that someone else can.")
    return [call.say("Reminder"), news]


def _joined(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if not (_is_on(call, held) and held[0].status == "waiting"):
        return None
    news = call.say("You have no seat yet. We will write when one is held for you.")
    return [call.say("On the waiting list"), news]


def _offer(call: Call, held: Booking | Standing, mail: Mail) -> Wording:
    if not (isinstance(held, Standing) and held.place.holds_a_seat(call.now)):
        return None
    news = call.say(
        "It is held for you until %(time)s. After that it goes to the next in line.",
        time=held.held_until(call),
    )
    return [call.say("A seat is free"), news]


def _is_on(call: Call, held: Booking | Standing) -> bool:
    stands = held.registration.is_active if isinstance(held, Booking) else held.place.is_in_line
    return stands and held.event.status == "published" and call.now < held.event.ends_at


_WORDINGS: dict[Kind, Callable[[Call, Booking | Standing, Mail], Wording]] = {
    "confirmation": _confirmation,
    "cancellation": _cancellation,
    "change": _change,
    "called_off": _called_off,
    "reminder": _reminder,
    "joined": _joined,
    "offer": _offer,
}
