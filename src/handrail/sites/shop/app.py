"""The shop as the demo mounts it."""

from collections.abc import Iterator

from sqlalchemy import Connection
from starlette.routing import Route

from handrail import Settings
from handrail.ledgers.sqlalchemy import Database


def set_up(database: Database) -> None:
    """Create or upgrade the shop's tables, and stock it on first start."""


def routes(database: Database, settings: Settings) -> list[Route]:
    return []


def problems(db: Connection) -> Iterator[str]:
    """Broken invariants. A database without a shop has none."""
    yield from ()
