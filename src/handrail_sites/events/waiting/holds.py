"""How long an offer holds its seat. Times are seconds since 1970."""

from handrail_sites.events.event import Event

_SHORTEST = 15 * 60  # seconds


def first_end(event: Event, now: float, longest: float) -> float:
    """Close to the event, half of the time left, so that the next in line has a turn too."""
    left = max(event.starts_at.timestamp(), event.closes_at.timestamp()) - now
    return now + min(longest, max(left / 2, _SHORTEST))


def end(stored: float | None, event: Event, paused_at: float | None, now: float) -> float:
    """A hold is paused while its mail waits for the mail server: its end moves with the clock.

    That is worked out, and stored only once the mail has left, so it is right even if no timer has
    run meanwhile. A pause never shortens a hold, and never takes it past the deadline.
    """
    until = stored or 0
    if paused_at is None:
        return until
    last = min(event.closes_at.timestamp(), event.ends_at.timestamp())
    return max(until, min(until + now - paused_at, last))
