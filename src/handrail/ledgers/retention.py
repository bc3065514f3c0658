"""How long every ledger keeps what it no longer needs."""

_DAY = 86_400
# Added to every age, for requests under way and for machines whose clocks differ.
_MARGIN = 300


def cutoffs(now: float) -> tuple[float, float]:
    """The times before which something has surely expired, and before which it is old."""
    return now - _MARGIN, now - _MARGIN - _DAY
