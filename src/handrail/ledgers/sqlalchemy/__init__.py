"""The ledger on SQLAlchemy, for SQLite and PostgreSQL."""

from importlib.util import find_spec

from handrail.core.errors import MissingExtra

if find_spec("sqlalchemy") is None or find_spec("alembic") is None:
    raise MissingExtra(
        "This needs SQLAlchemy and Alembic. Install handrail-slim with your framework's extra "
        "(flask, fastapi or starlette), for example: pip install './handrail/slim[flask]'"
    )

from handrail.ledgers.sqlalchemy.database import Database
from handrail.ledgers.sqlalchemy.ledger import lock
from handrail.ledgers.sqlalchemy.migrating import Migrations
from handrail.ledgers.sqlalchemy.query import Query
from handrail.ledgers.sqlalchemy.trail import confirmation_problems, entries_of, record_command
from handrail.ledgers.sqlalchemy.upkeep import clean_batch, clean_ledger, upgrade_ledger

__all__ = [
    "Database",
    "Migrations",
    "Query",
    "clean_batch",
    "clean_ledger",
    "confirmation_problems",
    "entries_of",
    "lock",
    "record_command",
    "upgrade_ledger",
]
