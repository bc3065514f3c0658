"""HTML that has been rendered for everyone, kept within a number of bytes."""

import sys
import threading
from collections.abc import Hashable
from dataclasses import fields, is_dataclass

from markupsafe import Markup

MAX_BYTES = 4_000_000


class Renderings:
    """When it is full it starts afresh: what is in demand is back after one rendering."""

    def __init__(self) -> None:
        self._html: dict[Hashable, Markup] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Markup | None:
        return self._html.get(key)

    def keep(self, key: Hashable, html: Markup) -> None:
        # A key may hold far more than is shown of it.
        size = _size_of((key, html))
        if size > MAX_BYTES:
            return
        with self._lock:
            if self._bytes + size > MAX_BYTES:
                self._html, self._bytes = {}, 0
            self._html[key] = html
            self._bytes += size


def _size_of(value: object) -> int:
    size = sys.getsizeof(value)
    if isinstance(value, tuple | frozenset):
        return size + sum(map(_size_of, value))
    if is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        return size + sum(_size_of(getattr(value, field.name)) for field in fields(value))
    return size
