"""`handrail events attendees`."""

import json
import sys
from typing import Annotated, Literal

import typer

from handrail.cli.data import SITE_DB, Db, open_database
from handrail.cli.errors import CommandError

commands = typer.Typer()


@commands.command()
def attendees(
    event_id: str,
    format: Annotated[Literal["json", "csv"], typer.Option(help="What to print.")] = "json",
    db: Db = SITE_DB,
) -> None:
    """Print an event's registrations, cancelled ones too."""
    from handrail.sites.events.exporting import spreadsheet
    from handrail.sites.events.store import events, registrations

    with open_database(db) as database, database.transaction(writes=False) as connection:
        if events.get(connection, event_id) is None:
            raise CommandError(
                f"There is no event {event_id!r}. `handrail events export` lists them."
            )
        found = registrations.of_event(connection, event_id)
    header = ("registrationId", "attendeeName", "email", "status")
    rows = [(each.id, each.attendee_name, each.email, each.status) for each in found]
    if format == "csv":
        sys.stdout.buffer.write(spreadsheet(header, rows))
    else:
        listed = [dict(zip(header, row, strict=True)) for row in rows]
        sys.stdout.buffer.write(json.dumps(listed, ensure_ascii=False, indent=2).encode() + b"\n")
