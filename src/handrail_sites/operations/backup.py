"""A consistent copy of a SQLite database that is in use."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from handrail.ledgers.sqlalchemy import Database


def back_up(database: Database, target: Path) -> None:
    """`target` gets a whole, checked copy that only its owner can read, or is left as it was."""
    handle, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
    partial = Path(name)
    try:
        with open(handle, "wb") as file, database.engine.connect() as db:
            # One snapshot, which holds up no writer and carries over no deleted text.
            db.exec_driver_sql("VACUUM INTO ?", (name,))
            os.fsync(file.fileno())
        with closing(sqlite3.connect(partial)) as copy:
            verdict = copy.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise sqlite3.DatabaseError("the copy does not pass SQLite's own check")
        partial.replace(target)
        _sync_folder(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
