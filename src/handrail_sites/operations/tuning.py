"""Settings of the interpreter and the allocator that suit a worker."""

import ctypes
import gc
import platform
import sys

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# glibc's numbers for them.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def tune() -> None:
    """Call it once the application is built."""
    # What start-up made lives for good, so the collector need not look through it again.
    gc.freeze()
    # A call frees what it makes, and the default would sweep after every few.
    gc.set_threshold(10_000)
    # At each statement the event loop lets go of the GIL, and a busy thread would keep it for 5 ms.
    sys.setswitchinterval(0.0002)
    if _GLIBC:
        # Left to itself, it keeps the memory of a large picture for good, in each thread's heap.
        set_option = _GLIBC.mallopt
        set_option(_MMAP_THRESHOLD, 1 << 20)
        set_option(_TRIM_THRESHOLD, 1 << 20)
        set_option(_ARENA_MAX, 1)


def give_back_memory() -> None:
    """By itself glibc frees only the end of its heap, and a large import leaves holes before it."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
