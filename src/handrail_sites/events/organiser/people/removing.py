"""Cancelling for attendees: for one, or for many at once."""

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response

from handrail import Input, Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.event import Event
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.people.attendees import AttendeeChoice
from handrail_sites.events.organiser.people.roster import GROUPS, Roster, Sieve, sieve_of
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, locked_booking, seat_is_released
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, html, site
from handrail_sites.events.waiting.offers import offer_seats

AT_ONCE = 1000  # so many ticked boxes still fit a request
_NAMED = 10  # in a summary


class AttendeeSelection(Input):
    event_id: str = Field(max_length=200)
    ticked: list[str] = Field(default_factory=list, max_length=AT_ONCE)
    everyone: bool = False  # who is listed, ticked or not
    quietly: bool = False
    # The list that they were chosen from. Whoever has left it since, by paying say, is spared.
    q: str = Field("", max_length=100)
    show: str = Field("", pattern=f"^({'|'.join(GROUPS)})?$")
    like: str = Field("", max_length=200)


def selecting_page(call: EventsCall, request: Request) -> Response:
    event, sieve = any_event(call, request.path_params["event_id"]), sieve_of(request)
    roster = Roster(call, event)
    found = _active_in(roster, sieve)
    return html(
        call,
        "cancel_many.html",
        event=event,
        sieve=sieve,
        counts=roster.counts(),
        total=len(found),
        found=[Booking(each, event) for each in found[:AT_ONCE]],
        remove=remove_attendees.bind(event_id=event.id, **sieve.parameters),
        unreachable=outbox.refused(call.db),
    )


@site.consequential(
    tool=False, allow=is_organiser, label="Remove attendee", done="The registration is cancelled."
)
def remove_attendee(call: EventsCall, choice: AttendeeChoice) -> Summary | None:
    registration, event = locked_booking(call, choice.registration_id)
    if not registration.is_active:
        return None
    note = seat_is_released(call, event)
    if call.settings.sends_mail and registration.email:
        note = display.sentences(note, call.say("1 person will be told by mail."))
    lines = {
        call.say("Event"): event.title,
        call.say("Name"): registration.attendee_name,
        call.say("Email"): registration.email,
        call.say("Fee"): call.say("Has paid") if registration.paid_at else "",
    }
    return Summary(
        call.say("Cancel this registration?"),
        {label: text for label, text in lines.items() if text},
        note,
        confirm=call.say("Confirm cancellation"),
    )


@remove_attendee.commit
def cancel_for_attendee(call: EventsCall, choice: AttendeeChoice) -> None:
    registration, event = locked_booking(call, choice.registration_id)
    _cancel(call, event, [registration], quietly=False)


@site.consequential(tool=False, allow=is_organiser, label="Remove attendees", slow=True)
def remove_attendees(call: EventsCall, selection: AttendeeSelection) -> Summary:
    event, chosen = _chosen(call, selection)
    names = [each.attendee_name for each in chosen[:_NAMED]]
    if len(chosen) > _NAMED:
        names.append(call.say("And %(count)s more.", count=len(chosen) - _NAMED))
    lines = {
        call.say("Event"): event.title,
        call.say("Registrations"): len(chosen),
        call.say("Names"): "\n".join(names),
        call.say("Checked in"): sum(bool(each.checked_in_at) for each in chosen),
        call.say("Has paid"): sum(bool(each.paid_at) for each in chosen),
    }
    is_mailed = call.settings.sends_mail and not selection.quietly
    told = sum(bool(each.email) for each in chosen) if is_mailed else 0
    shown = {label: value for label, value in lines.items() if value}
    return Summary(
        call.say("Cancel these registrations?"),
        shown | {call.say("Told by mail"): told},
        call.say("Their seats are released. This cannot be undone."),
        confirm=call.say("Confirm cancellation"),
        # So that nobody who registers while the summary is open is cancelled unseen.
        resolved={"ticked": sorted(each.id for each in chosen), "everyone": False},
    )


@remove_attendees.commit
def cancel_for_attendees(call: EventsCall, selection: AttendeeSelection) -> dict[str, int]:
    event, chosen = _chosen(call, selection)
    _cancel(call, event, chosen, quietly=selection.quietly)
    call.tell(call.say("Registrations cancelled: %(count)s.", count=len(chosen)))
    call.go(f"/organiser/events/{event.id}/attendees")
    return {"cancelled": len(chosen)}


def _chosen(call: EventsCall, selection: AttendeeSelection) -> tuple[Event, list[Registration]]:
    event = any_event(call, selection.event_id, lock=True)
    listed = _active_in(Roster(call, event), Sieve(selection.q, selection.show, selection.like))
    ticked = set(selection.ticked)
    chosen = (
        listed[:AT_ONCE] if selection.everyone else [each for each in listed if each.id in ticked]
    )
    if not chosen:
        raise Refusal("INVALID_INPUT", "NOBODY_CHOSEN", "Tick someone who is still on this list.")
    return event, chosen


def _active_in(roster: Roster, sieve: Sieve) -> list[Registration]:
    found = roster.find(sieve)
    return [each for each in found if isinstance(each, Registration) and each.is_active]


def _cancel(call: EventsCall, event: Event, chosen: list[Registration], *, quietly: bool) -> None:
    for registration in chosen:
        registrations.cancel(call.db, registration, call.confirmation, "organiser")
    if not quietly:
        outbox.add(call.db, "cancellation", chosen, call.now, "organiser")
    offer_seats(call.db, event.id, call.now)
