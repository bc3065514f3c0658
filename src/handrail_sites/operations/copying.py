"""Copy a whole site from SQLite into an empty PostgreSQL database."""

from typing import Any

from sqlalchemy import Connection, MetaData, Table, column, func, inspect, select, table

from handrail import SetupError
from handrail.ledgers.sqlalchemy import lock
from handrail.ledgers.sqlalchemy.migrating import LEDGER
from handrail_sites.events.search import rebuilding
from handrail_sites.operations.apps import HISTORIES


def copy_site(source: Connection, target: Connection) -> dict[str, int]:
    """Work in the caller's two transactions, and return how many rows each table got."""
    lock(target, "migrations")
    if inspect(target).get_table_names():
        raise SetupError("The PostgreSQL database already has tables. Copy into an empty one.")
    histories = [each for each in (LEDGER, *HISTORIES) if each.current(source) is not None]
    for history in histories:
        history.apply(target)
    versions = {f"{history.name}_version" for history in histories}

    def holds_data(name: str, _: object = None) -> bool:
        # Each kind of database has search tables of its own.
        return name not in versions and not name.startswith("search_")

    schema = MetaData()
    schema.reflect(target, only=holds_data)
    in_source = filter(holds_data, inspect(source).get_table_names())
    unknown = set(in_source) - set(schema.tables)
    if unknown:
        raise SetupError(
            f"The SQLite database has tables that are not Handrail's: {', '.join(sorted(unknown))}."
            " Drop them from a backup, and copy that."
        )
    # A migration may have put in first rows, which the source has too.
    for each in reversed(schema.sorted_tables):
        target.execute(each.delete())
    counts = {each.name: _copy_table(source, target, each) for each in schema.sorted_tables}

    rebuilding.rebuild(target)
    for name in inspect(target).get_table_names():
        target.exec_driver_sql(f"ANALYZE {target.dialect.identifier_preparer.quote(name)}")
    return counts


def _copy_table(source: Connection, target: Connection, into: Table) -> int:
    names = into.columns.keys()
    quote = target.dialect.identifier_preparer.quote
    columns = ", ".join(map(quote, names))
    cursor: Any = target.connection.cursor()
    with cursor.copy(f"COPY {quote(into.name)} ({columns}) FROM STDIN") as pipe:
        for row in source.execute(select(table(into.name, *map(column, names)))):
            pipe.write_row(row)
    counter = into.autoincrement_column
    if counter is not None:
        sequence = func.pg_get_serial_sequence(into.name, counter.name)
        target.execute(select(func.setval(sequence, func.max(counter))))
    return int(cursor.rowcount)
