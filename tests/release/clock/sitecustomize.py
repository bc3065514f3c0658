"""Moves the wall clock of any Python process that has this folder on its PYTHONPATH."""

import gc
import os
import time
from datetime import datetime

_SHIFT = float(os.environ["CLOCK_SHIFT"])
_real_time = time.time

time.time = lambda: _real_time() + _SHIFT
time.time_ns = lambda: int(time.time() * 1e9)

# The type is immutable, and a subclass would fail libraries' checks of it, so reach its own dict.
(_methods,) = gc.get_referents(datetime.__dict__)
_methods["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
