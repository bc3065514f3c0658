"""Refuse floods of calls. The counts are each process's own."""

import time
from ipaddress import IPv6Address, IPv6Network
from typing import NamedTuple

from handrail.core import refusals


class Limit(NamedTuple):
    burst: int  # calls at once
    rate: float  # calls a second after that


PER_SESSION = Limit(120, 10)
# A lecture hall shares one address: this is six calls each from 500 people in the same moment.
PER_ADDRESS = Limit(3000, 100)

_MOST_CALLERS = 20_000


class Buckets:
    """A token bucket for each caller, kept as the time at which it will be full again."""

    def __init__(self, limit: Limit) -> None:
        self._cost = 1 / limit.rate
        self._depth = limit.burst / limit.rate
        self._recent: dict[str, float] = {}
        self._earlier: dict[str, float] = {}

    def has_room(self, caller: str, now: float) -> bool:
        # Memory stays flat: whoever is silent while so many others call is forgotten.
        if len(self._recent) >= _MOST_CALLERS:
            self._earlier, self._recent = self._recent, {}
        full_at = max(now, self._recent.get(caller) or self._earlier.get(caller, now))
        self._recent[caller] = full_at
        return full_at - now < self._depth - self._cost / 2

    def take(self, caller: str) -> None:
        """Follows `has_room`."""
        self._recent[caller] += self._cost


class Throttle:
    def __init__(self) -> None:
        self._sessions = Buckets(PER_SESSION)
        self._addresses = Buckets(PER_ADDRESS)
        self._assistants = Buckets(PER_ADDRESS)

    def admit(self, session: str, address: str) -> None:
        """A refused call costs nothing, so a runaway agent leaves its neighbours their share."""
        now, place = time.monotonic(), place_of(address)
        # Calls with no session get nowhere, so together they count as one and spare the address.
        caller = session[:64] if session else place
        if not self._sessions.has_room(caller, now):
            raise refusals.rate_limited()
        if session:
            if not self._addresses.has_room(place, now):
                raise refusals.rate_limited()
            self._addresses.take(place)
        self._sessions.take(caller)

    def admit_assistant(self, token: str, address: str) -> None:
        """Those with no token cannot be told apart, so they share as much as a room's browsers.

        It is an allowance of their own, which a runaway one can use up without harm to those.
        """
        if token:
            self.admit(token, address)
            return
        place = place_of(address)
        if not self._assistants.has_room(place, time.monotonic()):
            raise refusals.rate_limited()
        self._assistants.take(place)


def place_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose addresses from."""
    if ":" in address:
        try:
            parsed = IPv6Address(address)
        except ValueError:
            return address[:64]
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address[:64]
