"""How commands find and open their database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handrail_sites.cli.errors import CommandError, require_extra

if TYPE_CHECKING:
    from handrail.ledgers.sqlalchemy import Database

SITE_DB, DEMO_DB = "./handrail.db", "./handrail-demo.db"

Db = Annotated[
    str,
    typer.Option(
        "--db", envvar="HANDRAIL_DB", metavar="PATH|URL", help="A SQLite file or a PostgreSQL URL."
    ),
]


def is_file(location: str) -> bool:
    from handrail.ledgers.sqlalchemy.engines import parse_location

    return parse_location(location).get_backend_name() == "sqlite"


class NoDatabase(CommandError):
    pass


@contextmanager
def open_database(location: str, *, create: bool = False) -> Iterator["Database"]:
    """The database, up to date. Its failures inside the block become the command's message."""
    from handrail_sites.operations.apps import upgrade

    with connect(location, create=create) as database:
        if not create:
            require_site(database)
        upgrade(database)
        yield database


@contextmanager
def connect(location: str, *, create: bool = False, verb: str = "use") -> Iterator["Database"]:
    """The database as it is. Its failures inside the block become the command's message."""
    from sqlalchemy.exc import SQLAlchemyError

    from handrail.ledgers.sqlalchemy import Database

    failures: tuple[type[Exception], ...] = (SQLAlchemyError, sqlite3.Error)
    if not is_file(location):
        require_extra("postgres", "psycopg")
        import psycopg

        failures += (psycopg.Error,)
    database = Database(location)
    name = _name(database)
    try:
        if is_file(location) and not create and not Path(name).is_file():
            hint = f" The demo's is {DEMO_DB}." if Path(DEMO_DB).is_file() else ""
            raise NoDatabase(
                f"There is no database at {name}. Name one with --db or HANDRAIL_DB.{hint}"
            )
        yield database
    except failures as error:
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        raise CommandError(f"Cannot {verb} the database at {name}: {cause}") from None
    finally:
        database.close()


def require_site(database: "Database") -> None:
    from handrail_sites.events.tables import MIGRATIONS

    with database.transaction(writes=False) as db:
        if MIGRATIONS.current(db) is None:
            raise NoDatabase(f"There is no Handrail database at {_name(database)}.")


def _name(database: "Database") -> str:
    url = database.engine.url
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    # The query may hold a password too.
    return url.set(drivername="postgresql", query={}).render_as_string()
