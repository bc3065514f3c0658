"""Refuse floods of calls. The counts are each process's own."""

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from handrail.core import refusals

PER_SESSION = parse("120 per 10 seconds")
# A lecture hall shares one address, so this is far above what one session may do.
PER_ADDRESS = parse("2000 per 10 seconds")


class Throttle:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def admit(self, session: str | None, address: str) -> None:
        # The session comes first, so that one runaway agent does not use up its neighbours' share.
        if session and not self._limiter.hit(PER_SESSION, session):
            raise refusals.rate_limited()
        if not self._limiter.hit(PER_ADDRESS, address):
            raise refusals.rate_limited()
