"""`handrail events attendees EVENT_ID --import FILE`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from handrail.ledgers.sqlalchemy import record_command
from handrail_sites.cli.data import open_database
from handrail_sites.cli.errors import CommandError
from handrail_sites.cli.given_files import contents, explanation, print_notes, print_text
from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees import MAX_BYTES, Listed, read_attendees
from handrail_sites.events.files.importing import FileProblem, ImportRefused
from handrail_sites.events.organiser.changes import is_on
from handrail_sites.events.organiser.importing import seating


def import_attendees(
    location: str,
    event_id: str,
    file: Path,
    *,
    dry_run: bool,
    mail: bool,
    language: str,
    encoding: str | None,
) -> None:
    now = datetime.now(UTC)
    notices: list[FileProblem] = []
    try:
        with open_database(location) as database:
            with database.transaction(writes=False) as db:
                event = named_event(db, event_id)
            # Before the lock is taken, since reading is the slow part.
            people = read_attendees(contents(file, MAX_BYTES + 1), event, notices, encoding)
            with database.transaction(writes=not dry_run) as db:
                event = named_event(db, event_id, lock=not dry_run)
                plan = seating.plan_seating(db, event, people)
                if mail and not is_on(event, now):
                    raise CommandError(
                        f"Nothing was imported from {file}. A draft or past event has no tickets "
                        "to mail: leave out --mail."
                    )
                if not dry_run:
                    seating.seat(db, plan, now, language=language, mail=mail)
                    record_command(db, "import_attendees", event.id)
    except ImportRefused as refused:
        raise CommandError(explanation(file, refused)) from None
    finally:
        print_notes(notices)
    print_text("\n".join(_report(plan, dry_run=dry_run, mail=mail)))


def named_event(db: Connection, event_id: str, *, lock: bool = False) -> Event:
    event = event_store.get(db, event_id, lock=lock)
    if event is None:
        raise CommandError(f"There is no event {event_id!r}. `handrail events export` lists them.")
    return event


def _report(plan: seating.SeatingPlan, *, dry_run: bool, mail: bool) -> Iterator[str]:
    for listed, _, place in plan.new if dry_run else ():
        facts = ["paid"] if listed.paid else []
        facts += ["leaves the waiting list"] if place else []
        yield "  ".join([f"new       {_who(listed)}", *facts])
        for answer in listed.answers:
            yield f"            {answer.label}: {answer.value!r}"
    for listed, reason in plan.left_out:
        if dry_run or reason != "registered":
            yield f"left out  {_who(listed)}  {seating.REASONS[reason]}"
    counts = f"{len(plan.new)} new, {len(plan.left_out)} left out"
    yield f"Dry run, nothing was written: {counts}." if dry_run else f"Imported: {counts}."
    if mail:
        # Whether mail is sent is the server's setting, which a command's environment may lack.
        yield f"Tickets by mail, if the site sends any: {plan.with_address}."


def _who(listed: Listed) -> str:
    return f"row {listed.number}: {listed.name}" + (f" <{listed.email}>" if listed.email else "")
