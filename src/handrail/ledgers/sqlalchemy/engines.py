"""Engines for SQLite and PostgreSQL, set up so that we alone begin transactions."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError

from handrail.core.errors import SetupError, require_extra
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.writing import require_supported

LOCK_TIMEOUT = 5.0  # seconds
_POOL_SIZE, _MAX_CONNECTIONS = 8, 26
_WAL_LIMIT = 8 << 20  # bytes; twice what SQLite lets it reach between checkpoints

_SQLITE_PRAGMAS = (
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=FAST",
    f"journal_size_limit={_WAL_LIMIT}",
)
WHO_ANSWERS = "SELECT pg_backend_pid()"
_POSTGRESQL_SESSION = (
    f"SET lock_timeout = {int(LOCK_TIMEOUT * 1000)}; "
    # The locks of a machine that vanished are released in half a minute, not in two hours.
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
# For libpq, unless the URL says otherwise. They notice a server that vanished just as soon.
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": int(LOCK_TIMEOUT),
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


def parse_location(location: str) -> URL:
    """A file's path or a SQLAlchemy URL."""
    if "://" not in location:
        url = URL.create("sqlite", database=location)
    else:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise SetupError("The database is neither a file's path nor a valid URL.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    require_supported(url.get_backend_name())
    if url.database in (None, "", ":memory:"):
        raise SetupError("Give SQLite a file: a database in memory is not shared or kept.")
    return url.set(drivername="sqlite")


def open_engine(url: URL, is_closing: Callable[[], bool] = bool) -> Engine:
    is_sqlite = url.get_backend_name() == "sqlite"
    arguments: dict[str, Any]
    if is_sqlite:
        arguments = {"isolation_level": None, "check_same_thread": False, "timeout": LOCK_TIMEOUT}
    else:
        require_extra("postgres", "psycopg")
        # psycopg would drop every prepared statement at each rollback, so `Wire` prepares its own.
        arguments = {"autocommit": True, "client_encoding": "utf8", "prepare_threshold": None}
        for name, value in _POSTGRESQL_DEFAULTS.items():
            if name not in url.query:
                arguments[name] = value
    engine = create_engine(
        url,
        connect_args=arguments,
        pool_size=_POOL_SIZE,
        max_overflow=_MAX_CONNECTIONS - _POOL_SIZE,
        pool_timeout=LOCK_TIMEOUT,
        hide_parameters=True,
    )
    if is_sqlite:
        event.listen(engine, "connect", _set_up_sqlite)
        return engine

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, args: Any, options: dict[str, Any]) -> Any:
        from handrail.ledgers.sqlalchemy.wire import Wire

        wire = Wire.connect(*args, **options)
        wire.connect_again = lambda **changed: Wire.connect(*args, **options | changed)
        wire.is_abandoned = is_closing
        return wire

    event.listen(engine, "connect", _set_up_postgresql)
    event.listen(engine, "checkout", _hand_out)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _set_up_postgresql(wire: Any, _: object) -> None:
    encoding = wire.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")
    wire.is_pooled = is_pooled(wire, wire.execute(WHO_ANSWERS).fetchone()[0])
    if not wire.is_pooled:
        wire.execute(_POSTGRESQL_SESSION)


def is_pooled(connection: Any, answering: int) -> bool:
    """A pooler greets psycopg with a process ID of its own making, and not the server's."""
    return bool(connection.info.backend_pid != answering)


def _hand_out(wire: Any, *_: object) -> None:
    if not wire.is_alive():
        raise DisconnectionError
    wire.autocommit = True
    wire.limit = math.inf  # a command's query may take as long as the server lives


@contextmanager
def waiting_at_most(db: Connection, seconds: float) -> Iterator[None]:
    """For SQLite's locks."""
    cursor = db.connection.cursor()
    cursor.execute(f"PRAGMA busy_timeout={int(seconds * 1000)}")
    try:
        yield
    finally:
        cursor.execute(f"PRAGMA busy_timeout={int(LOCK_TIMEOUT * 1000)}")


def shrink_wal(db: Connection) -> None:
    """After a commit, which has been made whatever happens here.

    SQLite keeps the file as large as its largest transaction while any process has it open. To
    empty it keeps writers out, so a reader that is in the way leaves that to a later commit.
    """
    with suppress(OSError, sqlite3.Error):
        if os.path.getsize(f"{os.path.realpath(db.engine.url.database or '')}-wal") > _WAL_LIMIT:
            cursor = db.connection.cursor()
            _, written, copied = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()[0]
            if written == copied:
                with waiting_at_most(db, 0.05):
                    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def turn_on_wal(engine: Engine) -> None:
    """Changing the journal mode does not wait for a lock, so processes that race must retry."""
    deadline = time.monotonic() + LOCK_TIMEOUT
    with engine.connect() as db:
        while True:
            try:
                db.connection.cursor().execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                if not is_unavailable(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
