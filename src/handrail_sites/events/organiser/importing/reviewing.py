"""An import in words, for the preview and the command: what it does, and what it must ask."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from handrail_sites.events import display
from handrail_sites.events.event import Event, Status
from handrail_sites.events.files.importing import Candidate, ImportPlan, Question
from handrail_sites.events.files.importing.merging import new_event
from handrail_sites.events.organiser import explaining
from handrail_sites.events.organiser.changes import Change, count_told, is_news, who_is_told
from handrail_sites.events.site import EventsCall

_DESCRIBED = [each.name for each in fields(Event) if each.compare and each.name != "seats_taken"]


class Side(NamedTuple):
    """One side of a resemblance."""

    title: str
    facts: str


def gravest_first(changed: Sequence[Change], now: datetime) -> list[Change]:
    """Otherwise in the order given."""

    def gravity(change: Change) -> tuple[bool, ...]:
        before, after = change
        news = is_news(before, after)
        return (
            before.status != after.status and before.status != "draft",
            news and before.seats_taken > 0,
            before.status != after.status,
            before.state(now) != after.state(now),
            news,
        )

    return sorted(changed, key=gravity, reverse=True)


def consequences(call: EventsCall, before: Event, after: Event) -> list[str]:
    change = [(before, after)]
    told = [who_is_told(call, change)] if count_told(call, change) else []
    return [*explaining.what_follows(call, before, after), *told]


def status_changes(call: EventsCall, moves: Mapping[tuple[Status, Status], int]) -> Counter[str]:
    """How many events change their status, by the kind of change."""
    labels = {
        ("published", "draft"): call.say("Taken off the public site"),
        ("cancelled", "draft"): call.say("Taken off the public site"),
        ("published", "cancelled"): call.say("To be cancelled"),
        ("draft", "cancelled"): call.say("To be cancelled"),
        ("cancelled", "published"): call.say("Cancelled, and now going ahead"),
        ("draft", "published"): call.say("Drafts to be published"),
    }
    counts: Counter[str] = Counter()
    for move, count in moves.items():
        if move in labels:
            counts[labels[move]] += count
    return counts


def fingerprint(plan: ImportPlan) -> str:
    """Differs once the plan would change anything else than it did. Registering leaves it alone."""
    digest = sha256(repr(([event.id for event in plan.new], plan.aliases)).encode())
    for before, after in plan.changed:
        pairs = ((getattr(before, name), getattr(after, name)) for name in _DESCRIBED)
        digest.update(repr((before.id, [pair for pair in pairs if pair[0] != pair[1]])).encode())
    return digest.hexdigest()[:16]


def in_the_file(call: EventsCall, question: Question) -> Side:
    row = question.row
    if row.is_whole:
        return on_the_site(call, new_event(row, ""))
    return Side(row.stated.get("title") or row.written_id or row.stated["id"], "")


def on_the_site(call: EventsCall, event: Event) -> Side:
    facts = [display.when(call, event), display.where(call, event)]
    if event.status != "published":
        facts.append(call.say("Draft") if event.status == "draft" else call.say("Cancelled"))
    if event.seats_taken:
        facts.append(call.say("Seats taken: %(count)s", count=event.seats_taken))
    return Side(event.title, " · ".join(filter(None, facts)))


def why_it_resembles(call: EventsCall, candidate: Candidate) -> str:
    if candidate.tie == "series":
        return call.say("It belongs to a series that this one may continue.")
    if candidate.tie == "number" and not candidate.presumed:
        return call.say("It has this row's number, but another title and day.")
    if candidate.tie in ("number", "spelling"):
        return call.say("It has this row's number.")
    if candidate.is_twin:
        return call.say("It has the same title, start and place.")
    return call.say("It is on the same day, and two of title, start and place agree.")
