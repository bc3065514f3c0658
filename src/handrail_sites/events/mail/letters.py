"""A mail from the outbox as a letter: put together when it is sent, if it is still true."""

from dataclasses import dataclass, field

from sqlalchemy import exists, select

from handrail_sites.events import branding, display, event_store
from handrail_sites.events.accounts import addresses
from handrail_sites.events.event import Event
from handrail_sites.events.mail import confirming, messages
from handrail_sites.events.mail.change_news import ChangeNews
from handrail_sites.events.mail.entries import MailedEntry, entry_for
from handrail_sites.events.mail.messages import WrittenMessage
from handrail_sites.events.mail.outbox import Mail
from handrail_sites.events.mail.wordings import WORDINGS, BookingOrPlace, is_on
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, booking
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import events, organisers, volunteers
from handrail_sites.events.waiting import places


@dataclass
class Letter:
    """Its parts, in the order in which they are read."""

    subject: str
    greeting: str
    paragraphs: list[str] = field(default_factory=list)
    markdown: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)  # the organiser's plain text, by heading
    ticket: str = ""  # the path that its QR code holds
    links: dict[str, str] = field(default_factory=dict)  # paths by label; the first is to press
    footnote: str = ""
    calendar: MailedEntry | None = None
    contact: str = ""  # the event's, which gets the replies if it is an address


def letter_for(call: EventsCall, mail: Mail) -> Letter | None:
    """A sign-in letter makes its link, so that one needs a transaction that writes."""
    if mail.kind == "sign_in":
        return _sign_in_letter(call, mail)
    if mail.kind == "test":
        return _test_letter(call, mail)
    about = _booking_or_place(call, mail.about)
    if about is None:
        return None
    if mail.kind == "message":
        return _message_letter(call, about, mail)
    return _event_letter(call, about, mail)


def link_is_wanted(call: EventsCall, mail: Mail) -> bool:
    too_late = call.now.timestamp() - mail.created_at > addresses.LINK_LIFETIME
    return not too_late and addresses.is_known(call.db, mail.email)


def _sign_in_letter(call: EventsCall, mail: Mail) -> Letter | None:
    if not link_is_wanted(call, mail):
        return None
    path = addresses.new_link(call.db, mail.email, call.now, mail.about)
    roles = _roles(call, mail.email)
    return Letter(
        call.say("Your sign-in link"),
        call.say("Hello,"),
        [
            *roles,
            call.say("This link works once, within an hour, on any device. Do not forward it."),
        ],
        links={call.say("Sign in"): path + mail.detail},
        footnote=call.say("If it has expired, its page offers a new one.")
        if roles
        else call.say("If you did not ask for it, you can ignore this mail."),
    )


def _roles(call: EventsCall, key: str) -> list[str]:
    """Someone who has just been given one did not ask for the link, and must hear why it came."""
    if call.db.scalar(select(exists().where(organisers.c.email_key == key))):
        return [call.say("You are an organiser of %(site)s.", site=branding.of(call).name)]
    theirs = select(events.c.title).join(volunteers).where(volunteers.c.email_key == key)
    coming = theirs.where(events.c.ends_at > int(call.now.timestamp())).order_by(events.c.starts_at)
    return [
        call.say("You are helping at the door of %(title)s.", title=title)
        for title in call.db.scalars(coming)
    ]


def _message_letter(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Letter | None:
    record, event = about
    message = messages.get(call.db, mail.detail)
    if message is None or not messages.belongs(record, message.audience, event):
        return None
    return _as_written(call, message, event, record.attendee_name)


def _test_letter(call: EventsCall, mail: Mail) -> Letter | None:
    message = messages.get(call.db, mail.detail)
    if message is None:
        return None
    event = event_store.existing(call.db, message.event_id)
    letter = _as_written(call, message, event, call.say("(the attendee's name)"))
    letter.subject = call.say("[Test] %(subject)s", subject=letter.subject)
    return letter


def _as_written(call: EventsCall, message: WrittenMessage, event: Event, name: str) -> Letter:
    """With no ticket and no private link, since people pass such a mail on."""
    return Letter(
        message.subject,
        call.say("Hello %(name)s,", name=name),
        markdown=message.body,
        links={} if event.status == "draft" else {call.say("Event page"): event.path},
        footnote=call.say("You get this because you signed up for %(title)s.", title=event.title),
        contact=event.contact,
    )


def _event_letter(call: EventsCall, about: BookingOrPlace, mail: Mail) -> Letter | None:
    record, event = about
    if mail.attempts and call.now >= event.ends_at:
        return None
    wording = WORDINGS[mail.kind](call, about, mail)
    if wording is None:
        return None
    news, *paragraphs = wording
    facts = {call.say("Event"): event.title, **display.facts(call, event)}
    letter = Letter(
        call.say("%(news)s: %(title)s", news=news, title=event.title),
        call.say("Hello %(name)s,", name=record.attendee_name),
        paragraphs,
        facts=facts | {call.say("Name"): record.attendee_name},
        notes=_notes(call, about, mail),
        links={call.say("Event page"): event.path},
        contact=event.contact,
    )
    if not isinstance(about, Booking):
        if about.place.is_in_line:
            is_offer = mail.kind == "offer"
            label = call.say("Accept or decline") if is_offer else call.say("Your place")
            _lead_with_private_link(call, letter, label, about)
    elif is_on(call, about) and about.awaits_address(call):
        _ask_to_confirm(call, letter, about)
    else:
        letter.calendar = entry_for(call, about)
        if is_on(call, about):
            letter.ticket = about.ticket_path(call)
            _lead_with_private_link(call, letter, call.say("Ticket and cancellation"), about)
    return letter


def _booking_or_place(call: EventsCall, id: str) -> BookingOrPlace | None:
    registration = registrations.get(call.db, id)
    if registration:
        return booking(call, registration)
    place = places.get(call.db, id)
    return places.with_event(call, place) if place else None


def _notes(call: EventsCall, about: BookingOrPlace, mail: Mail) -> dict[str, str]:
    heading = text = ""
    if mail.kind in ("change", "called_off"):
        heading, text = call.say("From the organiser"), ChangeNews.from_detail(mail.detail).note
    elif mail.kind in ("confirmation", "reminder") and isinstance(about, Booking):
        heading, text = call.say("For attendees only"), about.attendee_info(call)
    return {heading: text} if text else {}


def _ask_to_confirm(call: EventsCall, letter: Letter, about: Booking) -> None:
    letter.paragraphs.insert(0, call.say("Please confirm this address. Your ticket then follows."))
    path = confirming.link_path(call, about.registration)
    letter.links = {call.say("Confirm my address"): path, **letter.links}
    letter.footnote = call.say(
        "The first link is private. If you did not register, you can ignore this mail."
    )


def _lead_with_private_link(
    call: EventsCall, letter: Letter, label: str, about: BookingOrPlace
) -> None:
    letter.links = {label: about.manage_path(call), **letter.links}
    letter.footnote = call.say(
        "The first link is private: whoever has it can cancel. If this was not meant for "
        "you, please use it to do so."
    )
