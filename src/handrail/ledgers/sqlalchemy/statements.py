"""A statement as PostgreSQL itself takes it. This imports no driver, so SQLite's code may."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Statement(NamedTuple):
    sql: bytes  # with $1, $2 and so on
    values: Sequence[Any] = ()
    replan: bool = False

    def key(self) -> str:
        """The same for two that would wait for the same lock."""
        return repr((self.sql, self.values))
