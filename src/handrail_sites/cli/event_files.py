"""`handrail events import` and `handrail events export`."""

import gc
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from handrail_sites.cli.data import SITE_DB, Db, NoDatabase, open_database
from handrail_sites.cli.errors import CommandError
from handrail_sites.cli.given_files import contents, explanation, print_notes, print_text

if TYPE_CHECKING:
    from rich.progress import Progress
    from sqlalchemy import Connection

    from handrail_sites.events.files.importing import (
        Answers,
        ImportPlan,
        ImportRefused,
        Row,
    )

_TRIES_WITHOUT_LOCK = 3

commands = typer.Typer()


@commands.command("import")
def import_events(
    file: Annotated[Path, typer.Argument(help="CSV, TSV, XLSX, iCalendar or JSON.")],
    timezone: Annotated[
        str,
        typer.Option(
            envvar="HANDRAIL_TIMEZONE", metavar="ZONE", help="For new events that name no zone."
        ),
    ] = "Asia/Taipei",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")
    ] = False,
    day_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 03/04/2031.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as big5, when the guess is wrong.")
    ] = None,
    similar: Annotated[
        Literal["update", "add"] | None,
        typer.Option(help="For rows that only resemble an event: update it, or add a new one."),
    ] = None,
    db: Db = SITE_DB,
) -> None:
    """Add and update events from a file: all of it, or nothing."""
    from handrail import Refusal
    from handrail_sites.cli import import_report
    from handrail_sites.events.files import importing

    gc.set_threshold(50_000)  # or the collector keeps sweeping rows that are all still needed
    now = datetime.now(UTC)
    answers = importing.Answers(others=similar)
    notices: list[importing.FileProblem] = []
    try:
        with _progress() as bar:
            task = bar.add_task("Reading", total=None)
            rows = importing.read_events(
                contents(file, importing.MAX_BYTES + 1),
                file.name,
                timezone=timezone,
                now=now,
                day_order=day_order,
                encoding=encoding,
                progress=lambda done, total: bar.update(task, completed=done, total=total),
                notices=notices,
            )
            bar.add_task("Comparing" if dry_run else "Saving", total=None)
            plan = _preview(db, rows, answers) if dry_run else _apply(db, rows, answers, now)
            notices += plan.notices
    except importing.ImportRefused as refused:
        raise CommandError(explanation(file, _completed(refused, db, answers))) from None
    except importing.Undecided as undecided:
        opening = f"Nothing was imported from {file}. {undecided}."
        lines = import_report.resemblances(db, undecided.open, similar)
        raise CommandError("\n".join([opening, *lines])) from None
    except Refusal as refusal:  # an organiser has taken one of its slugs at this very moment
        raise CommandError(f"Nothing was imported from {file}. {refusal.message}") from None
    finally:
        print_notes(notices)
    counts = f"{len(plan.new)} new, {len(plan.changed)} changed, {plan.unchanged} unchanged"
    if dry_run:
        if not _exists(db):
            typer.echo("Note: There is no database yet, so every event counts as new.", err=True)
        lines = import_report.listing(db, plan)
        print_text("\n".join([*lines, f"Dry run, nothing was written: {counts}."]))
    else:
        print_text(f"Imported: {counts}.")


@commands.command()
def export(
    format: Annotated[Literal["json", "csv", "ics"], typer.Option(help="What to print.")] = "json",
    db: Db = SITE_DB,
) -> None:
    """Print every event, past ones and drafts too."""
    from handrail_sites.events import branding, event_store
    from handrail_sites.events.files import exporting
    from handrail_sites.events.settings import EventsSettings

    now = datetime.now(UTC)
    with open_database(db) as database, database.transaction(writes=False) as connection:
        every = event_store.every(connection)
        if format == "json":
            written = exporting.as_json(every, now)
        elif format == "csv":
            written = exporting.as_csv(every)
        else:
            publisher = exporting.Publisher.of(EventsSettings())
            name = branding.stored(connection).name or publisher.name
            written = exporting.as_calendar(every, publisher._replace(name=name), now)
    sys.stdout.buffer.write(written)


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    hidden = not sys.stderr.isatty()
    return Progress(console=Console(stderr=True), transient=True, disable=hidden)


def _exists(location: str) -> bool:
    try:
        with open_database(location):
            return True
    except NoDatabase:
        return False


def _preview(location: str, rows: Sequence["Row"], answers: "Answers") -> "ImportPlan":
    from handrail_sites.events.files.importing import plan_import

    if not _exists(location):
        return plan_import(None, rows)
    with open_database(location) as database, database.transaction(writes=False) as db:
        return plan_import(db, rows, answers=answers)


def _apply(location: str, rows: Sequence["Row"], answers: "Answers", now: datetime) -> "ImportPlan":
    """Plans with no lock held, and again if events change meanwhile. The last time it locks."""
    from handrail.ledgers.sqlalchemy import lock, record_command
    from handrail_sites.events.files.importing import plan_import
    from handrail_sites.events.organiser.importing.saving import ReadyImport, stamp_of

    def planned(db: "Connection") -> tuple["ImportPlan", ReadyImport]:
        stamp = stamp_of(db)
        plan = plan_import(db, rows, answers=answers)
        return plan, ReadyImport(plan, stamp, now)

    def saved(db: "Connection", ready: ReadyImport) -> bool:
        if not ready.holds(db, lock=True):
            return False
        ready.save(db, datetime.now(UTC))
        record_command(db, "import_events", f"{ready.new} new, {ready.changed} changed")
        return True

    # A refused file must leave no database behind. An empty one refuses only a partial row, or
    # two rows for one event of which one has an ID.
    is_mixed = len({"id" in row.stated for row in rows}) > 1
    is_doubtful = is_mixed or not all(row.is_whole for row in rows)
    if is_doubtful and not _exists(location):
        plan_import(None, rows)
    with open_database(location, create=True) as database:
        for _ in range(_TRIES_WITHOUT_LOCK):
            with database.transaction(writes=False) as db:
                plan, ready = planned(db)
            if not ready.writes:
                return plan
            with database.transaction() as db:
                if saved(db, ready):
                    return plan
        with database.transaction() as db:
            lock(db, "import")
            plan, ready = planned(db)
            if saved(db, ready):
                return plan
    raise CommandError("Nothing was imported: events kept changing meanwhile. Try again.")


def _completed(refused: "ImportRefused", location: str, answers: "Answers") -> "ImportRefused":
    """With what only the database shows of the other rows, so that one correction is enough."""
    from handrail_sites.events.files.importing import ImportRefused, Undecided

    try:
        if refused.rows:
            _preview(location, refused.rows, answers)
    except ImportRefused as further:
        return ImportRefused([*refused.problems, *further.problems])
    except (CommandError, Undecided):
        pass  # the file's problems are still worth hearing
    return refused
