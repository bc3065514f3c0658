"""Asking again when a provider is busy, and saying why when that does not help."""

import asyncio
from collections.abc import Awaitable, Callable

from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse

from handrail_lab.errors import LabError, first_line

# Seconds before each further try, unless the provider names a time.
_WAITS = (0.5, 1.0, 2.0, 4.0)
# Rate limits go by the minute. A longer wait means that the day's allowance is gone.
_LONGEST_WAIT = 60.0
# A spent quota also comes as 429, but is none of these.
_TRANSIENT = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)


async def with_retries(
    name: str, send: Callable[[], Awaitable[ModelResponse]], on_wait: Callable[[str], None]
) -> ModelResponse:
    """Only the request is repeated, never a tool's call. The caller's deadline ends any wait."""
    tries = 0
    while True:
        tries += 1
        try:
            return await send()
        except _TRANSIENT as error:
            if tries > len(_WAITS):
                raise _failure(name, f"failed {tries} times", error) from error
            wait = _WAITS[tries - 1] if error.retry_after is None else error.retry_after
            if wait > _LONGEST_WAIT:
                raise _failure(name, f"asks for a wait of {wait:.0f} s", error) from error
            on_wait(f"Its provider was busy: {first_line(error)}")
        except Exception as error:  # Each provider's SDK raises its own kinds.
            raise _failure(name, "failed", error) from error
        await asyncio.sleep(wait)


def _failure(name: str, what: str, error: Exception) -> LabError:
    return LabError(f"The provider of {name} {what}: {first_line(error)}")
