"""A SQLAlchemy Core statement that is compiled once and then run by the driver itself."""

from collections import defaultdict, namedtuple
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Connection, Dialect
from sqlalchemy.sql.compiler import SQLCompiler

from handrail.ledgers.sqlalchemy.statements import Statement

Parameters = Mapping[str, Any]

_PSYCOPG = ("postgresql", "pyformat")


class _Compiled(NamedTuple):
    sql: str
    constants: dict[str, Any]
    positions: tuple[str, ...] | None
    numbered: bytes = b""  # for `Wire`, if it can send this
    numbers: tuple[str, ...] = ()

    def arguments(self, given: Parameters) -> Any:
        values = {**self.constants, **given} if self.constants else given
        return values if self.positions is None else [values[name] for name in self.positions]


class Query:
    """A fixed statement with named parameters, for paths where `Connection.execute` is too slow.

    It runs in the connection's transaction, but skips SQLAlchemy's type conversion and events.
    So use it with text and number columns only, and with no expanding `IN`.

    PostgreSQL may keep one plan for all values. Give `replan=True` if the best depends on them.
    """

    def __init__(self, statement: ClauseElement, *, replan: bool = False) -> None:
        self._replan = replan
        self._statement = statement
        self._compiled: dict[tuple[str, str], _Compiled] = {}
        self._make_row: Callable[[Iterable[Any]], Any] | None = None

    def all(self, db: Connection, /, **parameters: Any) -> list[Any]:
        """Every row, as named tuples."""
        cursor = self._execute(db, parameters)
        if self._make_row is None:
            names = [column[0] for column in cursor.description]
            self._make_row = namedtuple("Row", names, rename=True)._make  # type: ignore[attr-defined]
        return list(map(self._make_row, cursor.fetchall()))

    def one(self, db: Connection, /, **parameters: Any) -> Any:
        """The first row, or None."""
        rows = self.all(db, **parameters)
        return rows[0] if rows else None

    def value(self, db: Connection, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self._execute(db, parameters).fetchall()
        return rows[0][0] if rows else None

    def run(self, db: Connection, /, **parameters: Any) -> int:
        """Run a change and return how many rows it touched."""
        return int(self._execute(db, parameters).rowcount)

    def run_many(self, db: Connection, rows: Iterable[Parameters]) -> None:
        """Run a change once for each set of parameters."""
        compiled = self._for(db.dialect)
        driver: Any = db.connection.dbapi_connection
        if compiled.numbered and _is_wire(driver):
            driver.ask_each(self._bound(compiled, row) for row in rows)
        else:
            driver.cursor().executemany(compiled.sql, [compiled.arguments(row) for row in rows])

    def bound(self, db: Connection, parameters: Parameters) -> Statement:
        """For the ledger, which puts its own statements off."""
        return self._bound(self._for(db.dialect), parameters)

    def _bound(self, compiled: _Compiled, parameters: Parameters) -> Statement:
        values = compiled.arguments(parameters)
        numbered = [values[name] for name in compiled.numbers]
        return Statement(compiled.numbered, numbered, self._replan)

    def _execute(self, db: Connection, parameters: Parameters) -> Any:
        compiled = self._for(db.dialect)
        driver: Any = db.connection.dbapi_connection
        if compiled.numbered and _is_wire(driver):
            return driver.ask(self._bound(compiled, parameters))
        cursor = driver.cursor()
        cursor.execute(compiled.sql, compiled.arguments(parameters))
        return cursor

    def _for(self, dialect: Dialect) -> _Compiled:
        key = (dialect.name, dialect.paramstyle)
        if key not in self._compiled:
            compiled = self._statement.compile(dialect=dialect)
            assert isinstance(compiled, SQLCompiler)
            constants = {
                name: bind.effective_value
                for bind, name in compiled.bind_names.items()
                if not bind.required
            }
            positions = tuple(compiled.positiontup or ()) if compiled.positional else None
            plain = _Compiled(compiled.string, constants, positions)
            self._compiled[key] = _with_numbers(plain) if key == _PSYCOPG else plain
        return self._compiled[key]


def _with_numbers(compiled: _Compiled) -> _Compiled:
    if ";" in compiled.sql:
        return compiled  # several statements, perhaps, which only a cursor takes as one
    numbers: defaultdict[str, str] = defaultdict(lambda: f"${len(numbers) + 1}")
    numbered = (compiled.sql % numbers).encode()
    return compiled._replace(numbered=numbered, numbers=tuple(numbers))


def _is_wire(driver: Any) -> bool:
    """A site's own engine has plain connections. On ours, a site may have a pipeline open."""
    return hasattr(driver, "ask_each") and not driver.pgconn.pipeline_status
