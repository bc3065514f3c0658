"""Alembic's entry point, for the ledger's revisions and for any site's."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
