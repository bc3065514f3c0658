"""How commands find and open their database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handrail.cli.errors import CommandError, require_extra

if TYPE_CHECKING:
    from handrail.ledgers.sqlalchemy import Database

SITE_DB, DEMO_DB = "./handrail.db", "./handrail-demo.db"

Db = Annotated[
    str,
    typer.Option(
        "--db", envvar="HANDRAIL_DB", metavar="PATH|URL", help="A SQLite file or a PostgreSQL URL."
    ),
]


@contextmanager
def open_database(location: str, *, create: bool = False) -> Iterator["Database"]:
    """The database, up to date. Its failures inside the block become the command's message."""
    from sqlalchemy.exc import SQLAlchemyError

    from handrail.ledgers.outages import is_unavailable
    from handrail.ledgers.sqlalchemy import Database
    from handrail.ledgers.sqlalchemy.engines import parse_location
    from handrail.sites.events.tables import MIGRATIONS

    url = parse_location(location)
    is_file = url.get_backend_name() == "sqlite"
    name = url.database if is_file else url.set(drivername="postgresql").render_as_string()
    if not is_file:
        require_extra("postgres", "psycopg")
    elif not create and not Path(url.database or "").is_file():
        raise CommandError(f"There is no database at {name}. Name one with --db or HANDRAIL_DB.")
    database = Database(location)
    try:
        if not create:
            with database.transaction(writes=False) as db:
                if MIGRATIONS.current(db) is None:
                    raise CommandError(f"There is no Handrail database at {name}.")
        database.migrate(MIGRATIONS)
        yield database
    except Exception as error:
        if not (isinstance(error, SQLAlchemyError | sqlite3.Error) or is_unavailable(error)):
            raise
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        raise CommandError(f"Cannot use the database at {name}: {cause}") from None
    finally:
        database.close()
