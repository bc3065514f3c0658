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
    found += _long_differences(call, before, after)
    return found or list(_fine_differences(call, before, after))


def what_follows(call: EventsCall, before: Event, after: Event) -> list[str]:
    """Sentences, for the public and for the waiting list. `who_is_told` adds the mail."""
    parts = (_for_the_public, _for_attendees, _for_the_line)
    return [sentence for part in parts for sentence in part(call, before, after)]


def why_nobody_can_register(call: EventsCall, event: Event) -> str | None:
    """Supposing that the event is published."""
    if call.now >= event.ends_at:
        return call.say("Nobody can register, because the event has ended.")
    if call.now > event.closes_at:
        closed = display.moment(call, event.closes_at)
        return call.say("Nobody can register, because registration closed on %(at)s.", at=closed)
    if event.opens_at and call.now < event.opens_at:
        return call.say("Registration opens on %(at)s.", at=display.moment(call, event.opens_at))
    if event.seats_left == 0:
        return call.say("No seat is free, so people can only join the waiting list.")
    return None


def confirming_names(call: EventsCall) -> dict[bool, str]:
    return {False: call.say("Not needed"), True: call.say("Needed within 24 hours")}


def question_types(call: EventsCall) -> dict[str, str]:
    return {
        "text": call.say("Text"),
        "choice": call.say("One choice"),
        "choices": call.say("Several choices"),
        "consent": call.say("Consent"),
    }


def _for_the_public(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    if before.status == after.status:
        if after.status == "published":
            yield from _opening_or_closing(call, before, after)
            if before.slug and before.slug != after.slug:
                yield call.say("Links to the old address go on working.")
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
    old, new = before.state(call.now), after.state(call.now)
    if old == new:
        return
    if new == "closed":
        yield call.say("Registration closes at once.")
    elif old == "closed":
        yield why_nobody_can_register(call, after) or call.say("Registration opens again.")
    elif old == "upcoming":
        yield why_nobody_can_register(call, after) or call.say("Registration opens at once.")
    elif new == "upcoming" and after.opens_at:
        yield call.say(
            "Nobody else can register until %(at)s.", at=display.moment(call, after.opens_at)
        )


def _for_attendees(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    if not before.seats_taken:
        return
    if before.attendee_info != after.attendee_info:
        yield call.say("Tickets show the change to the text for attendees, but it is not mailed.")
    is_limited = after.per_person and (
        not before.per_person or after.per_person < before.per_person
    )
    if is_limited or (after.confirm_address and not before.confirm_address):
        yield call.say("The new rule leaves today's registrations as they are.")


def _for_the_line(call: EventsCall, before: Event, after: Event) -> Iterator[str]:
    line = places.in_line(call.db, before.id)
    if not line:
        return
    if after.status != "published":
        yield call.say("The waiting list closes. People in line: %(count)s.", count=len(line))
        return
    if after.seats_left == 0 or not any(place.status == "waiting" for place in line):
        return
    if after.state(call.now) in ("open", "upcoming"):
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
    opening = display.moment(call, event.opens_at) if event.opens_at else _NOTHING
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
        call.say("Registration opens"): opening,
        call.say("Seats for each person"): str(event.per_person or call.say("No limit")),
        call.say("Confirming addresses"): confirming_names(call)[event.confirm_address],
        call.say("Short address"): event.slug or _NOTHING,
        call.say("Host"): event.host or _NOTHING,
        call.say("Contact"): event.contact or _NOTHING,
    }


def _long_differences(call: EventsCall, before: Event, after: Event) -> Iterator[Difference]:
    texts = {
        call.say("Description"): (before.summary, after.summary),
        call.say("Map link"): (before.map_url, after.map_url),
        call.say("Questions"): (_questions(call, before), _questions(call, after)),
    }
    for label, (old, new) in texts.items():
        if old != new:
            start = _first_difference(old, new) - _LEAD_IN
            start = start if start > 0 and max(len(old), len(new)) > _EXCERPT else 0
            yield Difference(label, _excerpt(old, start), _excerpt(new, start))
    is_added_or_removed = bool(before.summary) != bool(after.summary)
    if before.summary_format != after.summary_format and not is_added_or_removed:
        formats = {"plain": call.say("Plain text"), "markdown": "Markdown"}
        old, new = formats[before.summary_format], formats[after.summary_format]
        yield Difference(call.say("Description's format"), old, new)
    if before.attendee_info != after.attendee_info:
        # Never the words: a difference goes into results, and into the output of commands.
        old = call.say("A text, not shown here") if before.attendee_info else _NOTHING
        new = call.say("A new text, not shown here") if after.attendee_info else _NOTHING
        yield Difference(call.say("For attendees only"), old, new)


def _questions(call: EventsCall, event: Event) -> str:
    lines = []
    for question in event.questions:
        marks = [question_types(call)[question.type], *question.options]
        if question.required:
            marks.append(call.say("Required"))
        lines.append(f"{question.label} ({', '.join(marks)})")
    return "\n".join(lines)


def _fine_differences(call: EventsCall, before: Event, after: Event) -> Iterator[Difference]:
    """Those that the usual wording hides, such as seconds or the fee of a free event."""
    labels = {
        "starts_at": call.say("Starts"),
        "ends_at": call.say("Ends"),
        "deadline": call.say("Register by"),
        "opens_at": call.say("Registration opens"),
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
    if before.questions != after.questions:
        old, new = (", ".join(asked.id for asked in each.questions) for each in (before, after))
        yield Difference(call.say("Questions"), old, new)


def _first_difference(old: str, new: str) -> int:
    shorter = min(len(old), len(new))
    return next((index for index in range(shorter) if old[index] != new[index]), shorter)


def _excerpt(text: str, start: int) -> str:
    end = start + _EXCERPT
    opening = "…" if start else ""
    closing = "…" if len(text) > end else ""
    return opening + text[start:end].replace("\n", " ↵ ") + closing or _NOTHING
