"""Work that no request asks for. Every worker does it, so each chore must be safe to race."""

import threading
from collections.abc import Callable
from typing import NamedTuple


class Chore(NamedTuple):
    every: float  # seconds
    run: Callable[[threading.Event], object]  # a long one returns early once the event is set
