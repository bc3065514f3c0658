"""A simulated payment provider. It moves no money, and misbehaves as the operator chooses."""

import time
from typing import Literal

Behaviour = Literal["quick", "slow", "decline", "lose-reply"]

_SLOW = 10  # seconds

# The keys of charges whose reply was lost, and which have not been asked about since.
_unheard: set[str] = set()


class Declined(Exception):
    pass


def charge(amount: int, *, key: str, behaviour: Behaviour) -> str:
    """The charge's ID. As with a real provider, one key makes one charge."""
    if behaviour == "decline":
        raise Declined
    if behaviour == "slow":
        time.sleep(_SLOW)
    if behaviour == "lose-reply" and key not in _unheard:
        _unheard.add(key)
        raise TimeoutError("The provider's reply was lost.")
    _unheard.discard(key)
    return f"simulated-{amount}-{key}"
