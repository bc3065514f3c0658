"""Loading a dump and reading rows, with the database's own driver and none of Handrail."""

import sqlite3
from collections import Counter
from contextlib import closing

import psycopg

KINDS = ["sqlite", "postgresql"]


def is_postgresql(location):
    return str(location).startswith("postgresql://")


def connect(location):
    if is_postgresql(location):
        return psycopg.connect(location, autocommit=True)
    return closing(sqlite3.connect(location, timeout=30))


def load(dump, location):
    script = dump.read_bytes().decode()
    with connect(location) as db:
        if is_postgresql(location):
            db.execute(script)
        else:
            db.executescript(script)


def columns_by_table(location):
    """Every table but the search index, which is derived, and the records of migrations."""
    if is_postgresql(location):
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    else:
        listing = "SELECT name FROM sqlite_master WHERE type = 'table'"
    columns = {}
    with connect(location) as db:
        for (table,) in db.execute(listing).fetchall():
            if not table.startswith(("search_", "sqlite_")) and "version" not in table:
                described = db.execute(f'SELECT * FROM "{table}" LIMIT 0').description
                columns[table] = [column[0] for column in described]
    return columns


def rows(location, columns):
    """How often each row occurs in these tables, seen through these columns."""
    found = Counter()
    with connect(location) as db:
        for table, names in columns.items():
            # Unqualified, a quoted name that SQLite does not know would be read as text.
            listed = ", ".join(f'"{table}"."{name}"' for name in names)
            selected = db.execute(f'SELECT {listed} FROM "{table}"')
            found.update((table, *row) for row in selected)
    return found
