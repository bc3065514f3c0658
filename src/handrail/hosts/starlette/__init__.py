"""The host for a site built on Starlette, with sessions and a database of Handrail's own."""

from handrail.hosts.starlette.host import Host
from handrail.hosts.starlette.sessions import network_of, renew_session
from handrail.hosts.starlette.templates import Templates
from handrail.hosts.starlette.uploads import upload_form, uploaded_file

__all__ = ["Host", "Templates", "network_of", "renew_session", "upload_form", "uploaded_file"]
