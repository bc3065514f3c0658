"""The host for a FastAPI site, through its own dependencies for the user and the session."""

from handrail.core.errors import require_extra

require_extra(
    "fastapi", "fastapi", "jinja2", "python_multipart", "sqlalchemy", "greenlet", "alembic"
)

from handrail.hosts.fastapi.host import Handrail

__all__ = ["Handrail"]
