"""The ledger on Django's ORM, for SQLite and PostgreSQL."""

from handrail.core.errors import require_extra

require_extra("django", "django")
