"""The commands on a whole database: `check`, `audit`, `backup` and `copy`."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handrail_sites.cli.data import SITE_DB, Db, connect, is_file, open_database, require_site
from handrail_sites.cli.errors import CommandError

if TYPE_CHECKING:
    from sqlalchemy import Connection

commands = typer.Typer()

_SHOWN = 50


def find_problems(db: "Connection") -> list[str]:
    from handrail.ledgers.sqlalchemy.trail import ledger_problems
    from handrail_sites.events import app as events
    from handrail_sites.shop import app as shop

    return [*ledger_problems(db), *events.problems(db), *shop.problems(db)]


@commands.command()
def check(db: Db = SITE_DB) -> None:
    """Check that nothing was oversold, lost or done twice."""
    from handrail.ledgers.sqlalchemy.trail import unsettled_effects

    with open_database(db) as database, database.transaction(writes=False) as connection:
        problems, unsettled = find_problems(connection), unsettled_effects(connection)
    for effect in unsettled:
        started = datetime.fromtimestamp(effect.started_at, UTC).isoformat(timespec="seconds")
        state = "is under way" if effect.status == "running" else "is OUTCOME_UNKNOWN"
        print(f"Effect {effect.id} of {effect.action} {state} ({started}, tries: {effect.tries}).")
    if problems:
        typer.echo("\n".join(problems[:_SHOWN]), err=True)
        typer.echo(f"Problems found: {len(problems)}.", err=True)
        raise typer.Exit(1)
    print("All invariants hold.")


@commands.command()
def audit(
    db: Db = SITE_DB,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """Print the audit trail, oldest first."""
    from handrail.ledgers.sqlalchemy.trail import entries

    with open_database(db) as database, database.transaction(writes=False) as connection:
        opening = "["
        for entry in entries(connection):
            at = datetime.fromtimestamp(entry.at, UTC).isoformat(timespec="milliseconds")
            if as_json:
                fields = {name: value or None for name, value in entry._asdict().items()}
                print(opening + json.dumps(fields | {"at": at}, ensure_ascii=False))
                opening = ","
            else:
                outcome = "/".join(filter(None, (entry.code, entry.reason)))
                assurance = entry.assurance and f"assurance={entry.assurance}"
                who = (entry.person[:8] or "-", entry.via, entry.action, entry.step)
                print(at, *who, *filter(None, (outcome, entry.target, assurance)), sep="  ")
        if as_json:
            print("[]" if opening == "[" else "]")


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="Where to put the copy.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace an earlier copy.")] = False,
    db: Db = SITE_DB,
) -> None:
    """Make a consistent copy of a SQLite database, even while it serves."""
    from handrail_sites.operations.backup import back_up

    if not is_file(db):
        raise CommandError("This copies SQLite databases. Back up PostgreSQL with pg_dump.")
    # Not upgraded first: the backup before an upgrade must suit the earlier release.
    with connect(db, verb="make a copy of") as database:
        require_site(database)
        _check_target(file, Path(database.engine.url.database or ""), replace)
        back_up(database, file)
    print(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


@commands.command()
def copy(
    url: Annotated[str, typer.Argument(help="An empty PostgreSQL database.")], db: Db = SITE_DB
) -> None:
    """Copy a whole SQLite site into PostgreSQL. Stop the site first."""
    from handrail_sites.operations.copying import copy_site

    if not is_file(db) or is_file(url):
        raise CommandError("Give a postgresql:// URL to copy into, and a SQLite file as --db.")
    with (
        open_database(db) as source,
        source.transaction(writes=False) as reading,
        connect(url, create=True, verb="copy into") as target,
        target.transaction() as writing,
    ):
        counts = copy_site(reading, writing)
    print(f"Copied {sum(counts.values()):,} rows of {len(counts)} tables.")
    print("Serve from PostgreSQL now: later changes to the SQLite file are not carried over.")


def _check_target(file: Path, source: Path, replace: bool) -> None:
    if file.is_dir() or not file.parent.is_dir():
        raise CommandError(f"Cannot write {file}. Name a file in a folder that exists.")
    own_files = [Path(f"{source.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")]
    if file.resolve() in own_files:
        raise CommandError(f"{file} is the database itself. Name another file.")
    # SQLite would apply that log to the copy, and ruin it.
    if Path(f"{file}-wal").exists():
        raise CommandError(f"{file} is in use, or was not closed. Name another file.")
    if file.exists() and file.stat().st_size and not replace:
        raise CommandError(f"{file} exists. Name another file, or add --replace.")
