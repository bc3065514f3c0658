"""The host for a site built on Starlette, with sessions and a database of Handrail's own."""

from handrail.core.errors import require_extra

require_extra("starlette", "starlette", "jinja2", "python_multipart", "sqlalchemy", "alembic")

from handrail.hosts.starlette.host import Host, upload_form
from handrail.hosts.starlette.sessions import network_of, renew_session
from handrail.hosts.starlette.templates import Templates
from handrail.web.uploads import uploaded_file

__all__ = ["Host", "Templates", "network_of", "renew_session", "upload_form", "uploaded_file"]
