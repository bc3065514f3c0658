"""SQLite's write-ahead log shrinks after a large transaction, while a server has the file open."""

import asyncio
from contextlib import closing

import pytest
from sqlalchemy import text

from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy import Database

LARGE = text("INSERT INTO notes VALUES (zeroblob(12000000))")
SMALL = text("INSERT INTO notes VALUES ('a')")


@pytest.fixture
def server(tmp_path):
    with closing(Database(tmp_path / "site.db")) as server:
        server.migrate()
        write(server, text("CREATE TABLE notes (note)"))
        yield server


def write(database, statement, slow=False):
    asyncio.run(database.run(Job(lambda ledger: ledger.db.execute(statement), True, slow)))


def megabytes(folder):
    return (folder / "site.db-wal").stat().st_size / 1e6


def test_it_is_emptied_after_a_command(server, tmp_path):
    with closing(Database(tmp_path / "site.db")) as command, command.transaction() as db:
        db.execute(LARGE)
    assert megabytes(tmp_path) == 0


def test_it_is_emptied_after_a_slow_job(server, tmp_path):
    write(server, LARGE, slow=True)
    assert megabytes(tmp_path) == 0


def test_a_reader_in_the_way_leaves_that_to_later_writes(server, tmp_path):
    with server.transaction(writes=False) as reading:
        reading.execute(text("SELECT * FROM notes")).all()
        write(server, LARGE, slow=True)
        assert megabytes(tmp_path) > 12
    write(server, SMALL)
    write(server, SMALL)
    assert megabytes(tmp_path) < 9
