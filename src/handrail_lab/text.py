"""Writing text that a page chose, so that a terminal shows it and does not obey it."""

import json
import unicodedata
from typing import Any

_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def plain(text: str) -> str:
    """One line, with control and formatting characters spelled out as JSON escapes."""
    if text.isprintable():
        return text
    return "".join(
        json.dumps(character)[1:-1]
        if unicodedata.category(character) in _UNPRINTABLE
        else character
        for character in text
    )


def as_json(value: Any, indent: int | None = None, *, compact: bool = False) -> str:
    separators = (",", ":") if compact else None
    lines = json.dumps(value, ensure_ascii=False, indent=indent, separators=separators).split("\n")
    return "\n".join(map(plain, lines))
