"""Lists of words, which are kept as data."""

import tomllib
from pathlib import Path


def listed(text: str) -> list[str]:
    """The words and phrases between commas."""
    return [" ".join(name.split()) for name in text.split(",") if name.strip()]


def _read(path: Path) -> dict[str, frozenset[str]]:
    lists = tomllib.loads(path.read_text("utf-8"))
    return {name: frozenset(listed(text)) for name, text in lists.items()}


LANGUAGE = _read(Path(__file__).with_suffix(".toml"))
