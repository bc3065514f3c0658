"""`handrail events attendees` and `handrail events organiser`."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from handrail_sites.cli.data import SITE_DB, Db, open_database
from handrail_sites.cli.errors import CommandError

commands = typer.Typer()


@commands.command()
def attendees(
    event_id: str,
    format: Annotated[Literal["json", "csv"], typer.Option(help="What to print.")] = "json",
    file: Annotated[
        Path | None,
        typer.Option("--import", metavar="FILE", help="Add the people in a CSV, TSV or XLSX file."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say who would be added, and write nothing.")
    ] = False,
    mail: Annotated[
        bool, typer.Option("--mail", help="Mail a ticket to each who is added.")
    ] = False,
    language: Annotated[
        Literal["en", "zh-TW"], typer.Option(help="Of all mail to those who are added.")
    ] = "en",
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as big5, when the guess is wrong.")
    ] = None,
    db: Db = SITE_DB,
) -> None:
    """Print an event's registrations, cancelled ones too, or import some: all, or none."""
    from handrail_sites.cli.attendee_import import import_attendees, named_event
    from handrail_sites.events.organiser.people.attendee_files import as_json, as_spreadsheet

    if file:
        import_attendees(
            db, event_id, file, dry_run=dry_run, mail=mail, language=language, encoding=encoding
        )
        return
    if dry_run or mail or encoding:
        raise CommandError("--dry-run, --mail and --encoding go with --import FILE.")
    with open_database(db) as database, database.transaction(writes=False) as connection:
        event = named_event(connection, event_id)
        write = as_spreadsheet if format == "csv" else as_json
        written = write(connection, event)
    sys.stdout.buffer.write(written)


@commands.command()
def organiser(
    email: str,
    remove: Annotated[bool, typer.Option("--remove", help="Take the role away instead.")] = False,
    db: Db = SITE_DB,
) -> None:
    """Make an address an organiser, and print a one-time sign-in link."""
    from handrail.ledgers.sqlalchemy import record_command
    from handrail_sites.events.accounts import addresses
    from handrail_sites.events.accounts.addresses import an_address
    from handrail_sites.events.settings import EventsSettings, stored_base_url

    try:
        key = addresses.email_key(an_address(email.strip()))
    except ValueError as error:
        raise CommandError(str(error)) from None
    base_url = EventsSettings().base_url
    with open_database(db, create=not remove) as database, database.transaction() as connection:
        if remove:
            if not addresses.remove_organiser(connection, key):
                raise CommandError("That address is not an organiser.")
            record_command(connection, "remove_organiser")
            said = "Removed. The address is no longer an organiser, and is signed out everywhere."
        else:
            addresses.add_organiser(connection, key)
            record_command(connection, "add_organiser")
            origin = base_url or stored_base_url(connection) or "http://localhost:8000"
            said = origin + addresses.new_link(connection, key, datetime.now(UTC))
    if not remove:
        typer.echo("Open this link within an hour. It works once:", err=True)
    print(said)
