"""The host for a FastAPI site, through its own dependencies for the user and the session."""

from handrail.hosts.fastapi.host import Handrail

__all__ = ["Handrail"]
