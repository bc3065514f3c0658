"""A change in words, for summaries and previews: what differs, and what follows from it."""

from collections.abc import Iterator
from typing import NamedTuple

from handrail_sites.events import display
from handrail_sites.events.event import Event, write_topics
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting import places

_NOTHING = "—"
_EXCERPT = 120  # characters of a description
_LEAD_IN = 30  # of those, before the first that differs


class Difference(NamedTuple):
    label: str
    old: str
    new: str


def differences(call: EventsCall, before: Event, after: Event) -> list[Difference]:
    """Empty only if nothing that an organiser can change differs."""
    old, new = _particulars(call, before), _particulars(call, after)
    found = [Difference(label, old[label], new[label]) for label in new if old[label] != new[label]]
    if before.summary != after.summary:
        start = max(_first_difference(before.summary, after.summary) - _LEAD_IN, 0)
        excerpts = (_excerpt(each.summary, start) for each in (before, after))
        found.append(Difference(call.say("Description"), *excerpts))
    return found or list(_fine_differences(call, before, after))


def what_follows(call: EventsCall, before: Event, after: Event) -> list[str]:
    """Sentences, for the public and for the waiting list. `who_is_told` adds the mail."""
    return [*_for_the_public(call, before, after), *_for_the_line(call, before, after)]


def why_nobody_can_register(call: EventsCall, event: Event) -> str | None:
    """Supposing that the event is published."""
    if call.now >= event.ends_at:
        return call.say("Nobody can register, because the event has ended.")
    if call.now > event.closes_at:
        closed = display.moment(call, event.closes_at)
        return call.say("Nobody can register, because registration closed on %(at)s.", at=closed)
    if event.seats_left == 0:
        return call.say("No seat is free, so people can only join the waiting list.")
    return None


def _for_the_public(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    if before.status == after.status:
        if after.status == "published":
            yield from _opening_or_closing(call, before, after)
    elif after.status == "published":
        if before.status == "cancelled":
            yield call.say("The event was cancelled, and now goes ahead after all.")
        obstacle = why_nobody_can_register(call, after)
        if obstacle is None:
            yield call.say("Anyone can then see it and register.")
        else:
            yield call.say("Anyone can then see it.")
            yield obstacle
    else:
        if after.status == "draft":
            yield call.say("The event leaves the public site, and nobody can register.")
        else:
            yield call.say("The event is shown as cancelled, and nobody can register.")
        if before.seats_taken:
            yield call.say("Registrations are kept, in case it is published again.")


def _opening_or_closing(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    was_closed, is_closed = (each.state(call.now) == "closed" for each in (before, after))
    if is_closed and not was_closed:
        yield call.say("Registration closes at once.")
    elif was_closed and not is_closed:
        yield why_nobody_can_register(call, after) or call.say("Registration opens again.")


def _for_the_line(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    line = places.in_line(call.db, before.id)
    if not line:
        return
    if after.status != "published":
        yield call.say("The waiting list closes. People in line: %(count)s.", count=len(line))
        return
    if after.seats_left == 0 or not any(place.status == "waiting" for place in line):
        return
    if after.state(call.now) == "open":
        yield call.say("Free seats are offered to the waiting list first.")
    elif call.now >= after.ends_at:
        yield call.say("The waiting list is offered no seat, because the event has ended.")
    else:
        yield call.say(
            "The waiting list is offered no seat, because registration closed on %(at)s."
            " Set a later deadline to offer them.",
            at=display.moment(call, after.closes_at),
        )


def _particulars(call: EventsCall, event: Event) -> dict[str, str]:
    statuses = {
        "draft": call.say("Draft"),
        "published": call.say("Published"),
        "cancelled": call.say("Cancelled"),
    }
    seats = call.say("No limit") if event.capacity is None else str(event.capacity)
    deadline = display.moment(call, event.deadline) if event.deadline else _NOTHING
    return {
        call.say("Status"): statuses[event.status],
        call.say("Title"): event.title,
        call.say("When"): display.when(call, event),
        call.say("Where"): display.where(call, event) or _NOTHING,
        call.say("Fee"): display.price(call, event),
        call.say("Level"): display.names(call, "level").get(event.level or "", _NOTHING),
        call.say("Topics"): write_topics(event.topics) or _NOTHING,
        call.say("Seats"): seats,
        call.say("Register by"): deadline,
    }


def _fine_differences(call: EventsCall, before: Event, after: Event) -> Iterator[Difference]:
    """Those that the usual wording hides, such as seconds or the fee of a free event."""
    labels = {
        "starts_at": call.say("Starts"),
        "ends_at": call.say("Ends"),
        "deadline": call.say("Register by"),
        "timezone": call.say("Time zone"),
        "location": call.say("Place"),
        "venue": call.say("Venue"),
        "price": call.say("Price"),
        "fee": call.say("Amount"),
    }
    for name, label in labels.items():
        old, new = (str(getattr(each, name) or _NOTHING) for each in (before, after))
        if old != new:
            yield Difference(label, old, new)


def _first_difference(old: str, new: str) -> int:
    shorter = min(len(old), len(new))
    return next((index for index in range(shorter) if old[index] != new[index]), shorter)


def _excerpt(text: str, start: int) -> str:
    end = start + _EXCERPT
    opening = "…" if start else ""
    closing = "…" if len(text) > end else ""
    return opening + text[start:end].replace("\n", " ↵ ") + closing or _NOTHING
