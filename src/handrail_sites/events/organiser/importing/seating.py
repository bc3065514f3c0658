"""Seats for the people that a file lists: who is new, who is there already, and whether all fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, update

from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees import Listed
from handrail_sites.events.files.importing.identity import plain
from handrail_sites.events.files.importing.problems import N_, refusal
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser.people.adding import Line, add_people, needs_a_seat
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import ADDED_PERSON, Registration
from handrail_sites.events.tables import registrations as table
from handrail_sites.events.waiting.places import Place

Reason = Literal["registered", "cancelled", "namesake", "repeated", "shared_address"]

REASONS: dict[Reason, str] = {
    "registered": N_("Registered already."),
    "cancelled": N_("Their registration was cancelled. To seat them again, add them by hand."),
    "namesake": N_(
        "Someone of this name is registered. If that is another person, add them by hand."
    ),
    "repeated": N_("A later row has the same person."),
    "shared_address": N_(
        "An earlier row has this address. Give another, or none, and import again."
    ),
}


class Newcomer(NamedTuple):
    listed: Listed
    identity: str
    place: Place | None  # on the waiting list, which they leave


class LeftOut(NamedTuple):
    listed: Listed
    reason: Reason


@dataclass
class SeatingPlan:
    event: Event
    new: list[Newcomer] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # Registrations that a row stands for, although no import made them: its identity by their ID.
    recognised: dict[str, str] = field(default_factory=dict)

    @property
    def seats_needed(self) -> int:
        return sum(needs_a_seat(each.place) for each in self.new)

    @property
    def with_address(self) -> int:
        return sum(bool(each.listed.email) for each in self.new)

    @property
    def paid(self) -> int:
        return sum(each.listed.paid for each in self.new)

    @property
    def from_the_line(self) -> int:
        return sum(each.place is not None for each in self.new)


def plan_seating(db: Connection, event: Event, people: Sequence[Listed]) -> SeatingPlan:
    """Raises `ImportRefused` unless all fit. It stays true for as long as the event is locked."""
    if event.status == "cancelled":
        raise refusal(N_("This event is cancelled, so nobody can be added to it."))
    plan = SeatingPlan(event)
    identified = _each_once(people, plan)
    stored = registrations.of_event(db, event.id)
    line = Line(db, event.id)
    known = _known(identified, stored, line)
    namesakes = _namesakes(identified, stored, known)
    for identity, listed in identified.items():
        theirs = known.get(identity) or namesakes.get(identity)
        if theirs is None:
            plan.new.append(Newcomer(listed, identity, line.place_of(listed.email)))
            continue
        if identity in namesakes:
            plan.left_out.append(LeftOut(listed, "namesake"))
        else:
            plan.left_out.append(LeftOut(listed, "registered" if theirs.is_active else "cancelled"))
        if theirs.imported_as is None:
            plan.recognised[theirs.id] = identity
    plan.left_out.sort(key=lambda each: each.listed.number)
    if event.seats_left is not None and plan.seats_needed > event.seats_left:
        raise refusal(
            N_(
                "The file has more people than there are seats. Seats needed: %(needed)s. "
                "Seats left: %(left)s. Raise the capacity to %(capacity)s, or shorten the file."
            ),
            needed=plan.seats_needed,
            left=event.seats_left,
            capacity=event.seats_taken + plan.seats_needed,
        )
    return plan


def seat(
    db: Connection,
    plan: SeatingPlan,
    now: datetime,
    *,
    language: str,
    mail: bool,
    confirmation: str | None = None,
) -> None:
    """Call it with the event locked since the plan was made."""
    people = []
    for position, (listed, identity, place) in enumerate(plan.new):
        registration = Registration(
            id=registrations.new_id(),
            event_id=plan.event.id,
            person=ADDED_PERSON,
            attendee_name=listed.name,
            email=listed.email,
            language=language,
            created_at=now.timestamp() + position / 1e6,  # which keeps the file's order
            made_by=confirmation,
            origin="import",
            imported_as=identity,
            paid_at=now.timestamp() if listed.paid else None,
            answers=listed.answers,
        )
        people.append((registration, place))
    added = add_people(db, plan.event, people)
    if plan.recognised:
        marking = (
            update(table).filter_by(id=bindparam("known")).values(imported_as=bindparam("row"))
        )
        db.execute(marking, [{"known": id, "row": row} for id, row in plan.recognised.items()])
    if mail:
        outbox.add(db, "confirmation", added, now)


def _each_once(people: Sequence[Listed], plan: SeatingPlan) -> dict[str, Listed]:
    """By identity: the address, or else the name and which of its bearers in the file this is."""
    identified: dict[str, Listed] = {}
    bearers: Counter[str] = Counter()
    for listed in people:
        name = plain(listed.name)
        if not listed.email:
            bearers[name] += 1
        who = email_key(listed.email) or f"{name}\0{bearers[name]}"
        identity = sha256(f"{plan.event.id}\0{who}".encode()).hexdigest()[:32]
        earlier = identified.get(identity)
        if earlier is None:
            identified[identity] = listed
        elif plain(earlier.name) == name:
            # Someone who fills in a form again is correcting their answers.
            plan.left_out.append(LeftOut(earlier, "repeated"))
            identified[identity] = listed._replace(paid=listed.paid or earlier.paid)
        else:
            plan.left_out.append(LeftOut(listed, "shared_address"))
    return identified


def _known(
    identified: dict[str, Listed], stored: list[Registration], line: Line
) -> dict[str, Registration]:
    """The registrations that surely are the rows', by the rows' identities."""
    # One that lapsed says nothing of what its holder wants. An active one wins over the rest.
    counted = [each for each in stored if each.ended_as != "lapsed"]
    counted.sort(key=lambda each: each.is_active)
    by_id = {each.id: each for each in counted}
    by_identity = {each.imported_as: each for each in counted}
    by_address = {
        email_key(each.email): each
        for each in counted
        # Whoever cancelled and then joined the list wants a seat after all.
        if each.email and (each.is_active or not line.place_of(each.email))
    }
    known = {}
    for identity, listed in identified.items():
        found = (
            by_address.get(email_key(listed.email)),
            by_identity.get(identity),
            by_id.get(listed.registration_id),
        )
        theirs = [each for each in found if each]
        if theirs:
            known[identity] = max(theirs, key=lambda each: each.is_active)
    return known


def _namesakes(
    identified: dict[str, Listed], stored: list[Registration], known: dict[str, Registration]
) -> dict[str, Registration]:
    """Where a row or a registration has no address, the name is all there is to go by."""
    claimed = {each.id for each in known.values()}
    by_name = defaultdict(list)
    for each in stored:
        if each.is_active and each.id not in claimed:
            by_name[plain(each.attendee_name)].append(each)
    found = {}
    for identity, listed in identified.items():
        bearers = [] if identity in known else by_name[plain(listed.name)]
        theirs = next((each for each in bearers if not (each.email and listed.email)), None)
        if theirs:
            bearers.remove(theirs)
            found[identity] = theirs
    return found
