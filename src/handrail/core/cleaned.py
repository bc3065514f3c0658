"""A form's cleaned values, kept with their types for an effect that may run in another process."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from types import SimpleNamespace
from typing import Any
from uuid import UUID

_MICROSECOND = timedelta(microseconds=1)
# Those that are kept as their text. A subclass comes before its base.
_READERS: dict[type, Callable[[str], object]] = {
    Decimal: Decimal,
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
    time: time.fromisoformat,
    UUID: UUID,
}
_READERS_BY_NAME = {kind.__name__: reader for kind, reader in _READERS.items()}


class CleanedValues(SimpleNamespace):
    """What an effect's functions get where the commit half gets the form."""


def to_stored(value: object, as_key: Callable[[object], object]) -> Any:
    """JSON's own scalar, or else a type's name and its content. `as_key` replaces a record."""
    value = as_key(value)
    if isinstance(value, Enum):
        return to_stored(value.value, as_key)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return ["dict", [[to_stored(part, as_key) for part in item] for item in value.items()]]
    if isinstance(value, list | tuple):
        return ["list", [to_stored(item, as_key) for item in value]]
    if isinstance(value, set | frozenset):
        return ["list", sorted((to_stored(item, as_key) for item in value), key=repr)]
    if isinstance(value, timedelta):
        return ["timedelta", value // _MICROSECOND]
    for kind in _READERS:
        if isinstance(value, kind):
            return [kind.__name__, str(value)]
    return str(value)


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, list):
        return stored
    kind, content = stored
    if kind == "dict":
        return {from_stored(name): from_stored(value) for name, value in content}
    if kind == "list":
        return list(map(from_stored, content))
    if kind == "timedelta":
        return content * _MICROSECOND
    return _READERS_BY_NAME[kind](content)
