"""What a mail does to its reader's calendar: it puts the event in, or takes it out."""

from dataclasses import replace
from typing import Literal, NamedTuple

from handrail_sites.events import branding
from handrail_sites.events.files.exporting import Publisher, as_calendar, as_cancellation
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.site import EventsCall


class MailedEntry(NamedTuple):
    method: Literal["PUBLISH", "CANCEL"]
    content: bytes


def entry_for(call: EventsCall, booking: Booking) -> MailedEntry | None:
    registration, event = booking
    ever = registrations.of_address(call.db, event.id, registration.email)
    attends = any(each.is_active for each in ever)
    if attends and not registration.is_active:
        return None  # they registered again before this mail left, and the entry must stay

    # A calendar ignores an entry that is no newer than the one it has. So each cancellation by
    # this address counts as a revision, and so does each registration after the first.
    cancellations = sum(not each.is_active for each in ever)
    event = replace(event, revision=event.revision + cancellations + len(ever) - 1)
    publisher = Publisher.of(call.settings, call.language)
    publisher = publisher._replace(name=branding.stored(call.db).name or publisher.name)
    if attends and event.status == "published":
        return MailedEntry("PUBLISH", as_calendar([event], publisher, call.now))
    return MailedEntry("CANCEL", as_cancellation(event, registration.email, publisher, call.now))
