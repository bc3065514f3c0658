"""The host for a site built on Starlette, with sessions and a database of Handrail's own."""

from handrail.hosts.starlette.host import Host
from handrail.hosts.starlette.sessions import renew_session
from handrail.hosts.starlette.templates import Templates

__all__ = ["Host", "Templates", "renew_session"]
