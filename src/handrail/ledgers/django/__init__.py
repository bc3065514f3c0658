"""The ledger on Django's ORM, for SQLite and PostgreSQL."""
