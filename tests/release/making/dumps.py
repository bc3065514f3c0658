"""A database as SQL text."""

import re

from ..databases import connect, is_postgresql
from ..outside import output_of, run


def dump(location):
    return _postgresql(location) if is_postgresql(location) else _sqlite(location)


def _postgresql(url):
    text = output_of(run("pg_dump", "--inserts", "--no-owner", "--no-privileges", url))
    # Comments, psql's own commands, and settings that only some versions of the server know.
    noise = r"^(--.*|\\(un)?restrict .*|SET \w+_timeout .*|)\n"
    schema, _, rest = text.partition("INSERT INTO")
    rest = re.sub(r"^\n*--\n-- .*\n--\n+|^\\unrestrict .*\n+", "", rest, flags=re.M)
    return re.sub(noise, "", schema, flags=re.M) + "INSERT INTO" + rest


def _sqlite(path):
    """Python's own dump cannot restore a full-text index, which must come back as it was stored."""
    lines = ["PRAGMA journal_mode = WAL;", "BEGIN;"]
    with connect(path) as db:
        kinds = {row[1]: row[2] for row in db.execute("PRAGMA main.table_list")}
        schema = db.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        for name, sql in schema:
            if kinds.get(name) != "shadow" and not name.startswith("sqlite_"):
                lines.append(f"{sql.strip()};")
        for name, _ in schema:
            if kinds.get(name) in ("table", "shadow") and not name.startswith("sqlite_"):
                lines += _rows(db, name)
    return "\n".join([*lines, "COMMIT;", ""])


def _rows(db, table):
    columns = [row[1] for row in db.execute(f'PRAGMA table_info("{table}")')]
    quoted = ", ".join(f'quote("{column}")' for column in columns)
    for values in db.execute(f'SELECT {quoted} FROM "{table}"'):
        yield f'REPLACE INTO "{table}" VALUES ({", ".join(values)});'
