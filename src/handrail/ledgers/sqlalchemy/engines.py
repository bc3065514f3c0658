"""Engines for SQLite and PostgreSQL, set up so that we alone begin transactions."""

import sqlite3
import time
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError

from handrail.core.errors import SetupError, require_extra
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.writing import require_supported

LOCK_TIMEOUT = 5.0  # seconds
POOL_SIZE = 8

_ON_CONNECT = {
    "sqlite": ("PRAGMA synchronous=FULL", "PRAGMA foreign_keys=ON", "PRAGMA secure_delete=FAST"),
    "postgresql": (
        f"SET lock_timeout = {int(LOCK_TIMEOUT * 1000)}",
        # The locks of a machine that vanished are released in half a minute, not in two hours.
        "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; "
        "SET tcp_keepalives_count = 3",
    ),
}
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


def open_engine(url: URL) -> Engine:
    backend = url.get_backend_name()
    arguments: dict[str, Any]
    if backend == "sqlite":
        arguments = {"isolation_level": None, "check_same_thread": False, "timeout": LOCK_TIMEOUT}
    else:
        require_extra("postgres", "psycopg")
        arguments = {"autocommit": True, "client_encoding": "utf8"}
        for name, value in _POSTGRESQL_DEFAULTS.items():
            if name not in url.query:
                arguments[name] = value
    engine = create_engine(
        url,
        connect_args=arguments,
        pool_size=POOL_SIZE,
        pool_timeout=LOCK_TIMEOUT,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        for statement in _ON_CONNECT[backend]:
            connection.execute(statement)

    if backend == "postgresql":
        event.listen(engine, "connect", _require_utf8)
        event.listen(engine, "checkout", _replace_if_closed)
        event.listen(engine, "checkout", _back_to_autocommit)
    return engine


def _require_utf8(connection: Any, _: object) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")


def _replace_if_closed(connection: Any, *_: object) -> None:
    """So that no request fails after the server's restart. Unlike a ping, it sends nothing."""
    try:
        # The first read takes the server's farewell, and the second finds the connection closed.
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except connection.OperationalError:
        raise DisconnectionError from None


def _back_to_autocommit(connection: Any, *_: object) -> None:
    connection.autocommit = True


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
