"""`handrail check` and `handrail audit`."""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from handrail_sites.cli.data import SITE_DB, Db, open_database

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
    with open_database(db) as database, database.transaction(writes=False) as connection:
        problems = find_problems(connection)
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
