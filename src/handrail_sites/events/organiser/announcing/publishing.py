"""Publishing and cancelling events."""

import hashlib
from collections import Counter
from dataclasses import replace

from handrail import Input, Refusal, Summary
from handrail_sites.events import display, event_store
from handrail_sites.events.browsing.actions import EventChoice
from handrail_sites.events.event import Event, Status
from handrail_sites.events.organiser import shelves
from handrail_sites.events.organiser.access import any_event, is_organiser
from handrail_sites.events.organiser.announcing.editing import apply_and_show, go_to_event
from handrail_sites.events.organiser.changes import Change, apply_changes, who_is_told
from handrail_sites.events.organiser.explaining import what_follows
from handrail_sites.events.site import EventsCall, site

_NAMED = 8  # titles in a summary


class Drafts(Input):
    fingerprint: str = ""  # of those in the summary, so that one added since is not published


@site.consequential(
    tool=False, allow=is_organiser, label="Publish event", done="The event is published."
)
def publish_event(call: EventsCall, choice: EventChoice) -> Summary | dict[str, str]:
    before, after = _with_status(call, choice, "published")
    if before.status == "published":
        return go_to_event(call, before)
    notes = what_follows(call, before, after)
    if before.seats_taken:
        notes.append(who_is_told(call, [(before, after)]))
    title, confirm = call.say("Publish this event?"), call.say("Publish")
    return Summary(title, _lines(call, before), display.sentences(*notes), confirm=confirm)


@publish_event.commit
def make_public(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    return apply_and_show(call, *_with_status(call, choice, "published"))


@site.consequential(
    tool=False, allow=is_organiser, label="Cancel event", done="The event is cancelled."
)
def cancel_event(call: EventsCall, choice: EventChoice) -> Summary | dict[str, str]:
    before, after = _with_status(call, choice, "cancelled")
    if before.status == "cancelled":
        return go_to_event(call, before)
    if before.status == "draft":
        raise Refusal("CONFLICT", "EVENT_NOT_PUBLISHED", "This event is not published.")
    return Summary(
        call.say("Cancel this event?"),
        _lines(call, before),
        display.sentences(*what_follows(call, before, after), who_is_told(call, [(before, after)])),
        confirm=call.say("Cancel the event"),
        decline=call.say("Keep the event"),
    )


@cancel_event.commit
def call_off(call: EventsCall, choice: EventChoice) -> dict[str, str]:
    return apply_and_show(call, *_with_status(call, choice, "cancelled"))


@site.consequential(
    tool=False,
    allow=is_organiser,
    slow=True,
    label="Publish drafts",
    done="The drafts are published.",
)
def publish_drafts(call: EventsCall, given: Drafts) -> Summary:
    changes = _every_draft(call)
    if not changes:
        raise Refusal("CONFLICT", "NO_DRAFTS", "There are no drafts.")
    titles = [event.title for event, _ in changes[:_NAMED]]
    if len(changes) > _NAMED:
        titles.append("…")
    ids = " ".join(event.id for event, _ in changes)
    return Summary(
        call.say("Publish all drafts?"),
        {call.say("Drafts"): len(changes), call.say("Event"): "\n".join(titles)},
        display.sentences(_who_can_register(call, changes), who_is_told(call, changes)),
        confirm=call.say("Publish"),
        resolved=Drafts(fingerprint=hashlib.sha256(ids.encode()).hexdigest()),
    )


@publish_drafts.commit
def make_all_public(call: EventsCall, given: Drafts) -> dict[str, int]:
    changes = _every_draft(call)
    apply_changes(call.db, [], changes, call.now)
    call.about(f"{len(changes)} published")
    call.go("/organiser")
    return {"published": len(changes)}


def _who_can_register(call: EventsCall, changes: list[Change]) -> str:
    states = Counter(after.state(call.now) for _, after in changes)
    shut, later = states["closed"] + states["full"], states["upcoming"]
    if shut:
        public = call.say(
            "Anyone can then see them, but nobody can register for %(count)s of them:"
            " their deadline has passed, or they have no free seat.",
            count=shut,
        )
    elif later:
        public = call.say("Anyone can then see them.")
    else:
        return call.say("Anyone can then see them and register.")
    if not later:
        return public
    return f"{public} " + call.say("Registration opens later for %(count)s of them.", count=later)


def _with_status(call: EventsCall, choice: EventChoice, status: Status) -> Change:
    before = any_event(call, choice.event_id, lock=True)
    return before, replace(before, status=status)


def _every_draft(call: EventsCall) -> list[Change]:
    ids = shelves.on_shelf(call.db, "drafts", call.now)
    locked = event_store.get_many(call.db, ids, lock=True)
    still = (locked[id] for id in ids if id in locked and locked[id].status == "draft")
    return [(event, replace(event, status="published")) for event in still]


def _lines(call: EventsCall, event: Event) -> dict[str, str]:
    return {call.say("Event"): event.title, **display.facts(call, event)}
