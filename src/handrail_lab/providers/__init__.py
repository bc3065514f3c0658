"""Models' providers, for the agent and the judge."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from handrail_lab.providers.provider import Provider

__all__ = ["Provider"]


def __getattr__(name: str) -> Any:
    # pydantic-ai is slow to import, which `inspect` should not pay for to read `names`.
    if name != "Provider":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from handrail_lab.providers.provider import Provider

    return Provider
