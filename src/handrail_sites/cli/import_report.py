"""What `handrail events import` prints of a plan, and of rows that resemble an event."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from handrail.hosts.starlette import Host
from handrail_sites.cli.data import open_database
from handrail_sites.events.files.importing import ImportPlan, Question, Similar
from handrail_sites.events.organiser import explaining
from handrail_sites.events.organiser.changes import Change, count_told
from handrail_sites.events.organiser.importing import reviewing
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import EventsCall, site

_MOST_NEW = 20
_MOST = 1000  # changes, or questions
_INDENT = " " * 9


def listing(location: str, plan: ImportPlan) -> Iterator[str]:
    if plan.changed:
        with _english(location) as call:
            yield from _changes(call, plan.changed)
    for event in plan.new[:_MOST_NEW]:
        yield f"new      {event.starts_at.isoformat()}  {event.title}"
    if len(plan.new) > _MOST_NEW:
        yield f"and {len(plan.new) - _MOST_NEW} more new"


def resemblances(location: str, open: Sequence[Question], similar: Similar | None) -> Iterator[str]:
    with _english(location) as call:
        for question in open[:_MOST]:
            yield f"  row {question.row.number}: {_side(reviewing.in_the_file(call, question))}"
            for candidate in question.candidates:
                other = _side(reviewing.on_the_site(call, candidate.event))
                yield f"    resembles event {candidate.event.id}: {other}"
                yield f"      {reviewing.why_it_resembles(call, candidate)}"
            if question.crowded:
                yield "    and resembles further events"
    if len(open) > _MOST:
        yield f"  These are the first {_MOST} of {len(open)} such rows."
    if similar:
        yield (
            f"--similar {similar} cannot settle these rows, because more than one pairing fits. "
            "Give each the ID of the event meant, or upload the file in the back office."
        )
        return
    yield "--similar update overwrites those events, which keep their links and registrations."
    yield "--similar add makes new events and leaves those alone."
    if any(question.is_renumbered for question in open):
        yield "A row that was only renumbered keeps its event either way."
    yield "To answer row by row, upload the file in the back office."


def _changes(call: EventsCall, changed: Sequence[Change]) -> Iterator[str]:
    for before, after in reviewing.gravest_first(changed, call.now)[:_MOST]:
        yield f"changed  {before.starts_at.isoformat()}  {before.title}"
        for label, old, new in explaining.differences(call, before, after):
            yield f"{_INDENT}{label}: {old} → {new}"
        for sentence in [
            *explaining.what_follows(call, before, after),
            *_told(call, [(before, after)]),
        ]:
            yield _INDENT + sentence
    if len(changed) > _MOST:
        yield f"and {len(changed) - _MOST} more changed"
    moves = Counter((before.status, after.status) for before, after in changed)
    for label, count in reviewing.status_changes(call, moves).items():
        yield f"{label}: {count}."
    if len(changed) > 1:
        yield from _told(call, changed)


def _told(call: EventsCall, changed: Sequence[Change]) -> list[str]:
    # Whether mail is sent is the server's setting, which a command's environment may lack.
    count = count_told(call, changed)
    return [f"People told by mail, if the site sends any: {count}."] if count else []


def _side(side: reviewing.Side) -> str:
    return " · ".join(filter(None, (f'"{side.title}"', side.facts)))


@contextmanager
def _english(location: str) -> Iterator[EventsCall]:
    # Nothing is signed, and without a secret the host would store one.
    settings = EventsSettings(secret=secrets.token_hex(32))
    with open_database(location) as database:
        host = Host(site, database, settings=settings)
        with database.transaction(writes=False) as db:
            yield host.background_call(db, "en")
