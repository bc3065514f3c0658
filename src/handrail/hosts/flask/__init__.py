"""The Flask extension, for a site with Flask-SQLAlchemy and, if people sign in, Flask-Login."""

from handrail.core.errors import require_extra

require_extra("flask", "flask", "flask_login", "flask_sqlalchemy", "flask_wtf", "alembic")

from handrail.hosts.flask.extension import Handrail

__all__ = ["Handrail"]
