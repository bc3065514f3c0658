"""`handrail events attendees` and `handrail events organiser`."""

import sys
from datetime import UTC, datetime
from typing import Annotated, Literal

import typer

from handrail_sites.cli.data import SITE_DB, Db, open_database
from handrail_sites.cli.errors import CommandError

commands = typer.Typer()


@commands.command()
def attendees(
    event_id: str,
    format: Annotated[Literal["json", "csv"], typer.Option(help="What to print.")] = "json",
    db: Db = SITE_DB,
) -> None:
    """Print an event's registrations, cancelled ones too."""
    from handrail_sites.events import event_store
    from handrail_sites.events.organiser.attendee_files import as_json, as_spreadsheet

    with open_database(db) as database, database.transaction(writes=False) as connection:
        event = event_store.get(connection, event_id)
        if event is None:
            raise CommandError(
                f"There is no event {event_id!r}. `handrail events export` lists them."
            )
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
