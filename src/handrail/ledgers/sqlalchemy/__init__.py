"""The ledger on SQLAlchemy, for SQLite and PostgreSQL."""

from handrail.ledgers.sqlalchemy.query import Query

__all__ = ["Query"]
