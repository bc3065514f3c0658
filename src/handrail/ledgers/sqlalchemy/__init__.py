"""The ledger on SQLAlchemy, for SQLite and PostgreSQL."""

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
