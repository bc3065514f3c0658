"""Jobs on a `Database`, and what one can do to those that share its connection."""

import asyncio
from contextlib import closing

import pytest
from sqlalchemy import text

from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy import Database


@pytest.fixture(params=["as it comes", "on the loop"])
def database(database_url, request):
    with closing(Database(database_url)) as database:
        if request.param == "on the loop":
            database.use_loop()
        database.migrate()
        with database.transaction() as db:
            db.execute(text("CREATE TABLE notes (note text)"))
        yield database


def noting(note, then=lambda db: None):
    def work(ledger):
        ledger.db.execute(text("INSERT INTO notes VALUES (:note)"), {"note": note})
        then(ledger.db)

    return Job(work, writes=True)


def notes(database):
    with database.transaction(writes=False) as db:
        return sorted(db.scalars(text("SELECT note FROM notes")))


def together(database, *jobs):
    async def run():
        return await asyncio.gather(*map(database.run, jobs), return_exceptions=True)

    return asyncio.run(run())


@pytest.mark.parametrize(
    "end",
    [
        lambda db: db.exec_driver_sql("COMMIT"),
        lambda db: db.exec_driver_sql("ROLLBACK"),
        lambda db: db.get_transaction().rollback(),
        lambda db: db.connection.driver_connection.rollback(),
    ],
)
def test_a_job_that_ends_the_transaction_harms_none_of_those_beside_it(database, end):
    def in_a_block(db):
        with db.begin():
            db.execute(text("INSERT INTO notes VALUES ('d')"))

    for _ in range(2):
        first, second, third = together(
            database, noting("a"), noting("b", end), noting("c", in_a_block)
        )
        assert first is None and isinstance(second, Exception) and third is None
    assert notes(database) == ["a", "a", "c", "c", "d", "d"]


def test_a_slow_read_leaves_its_connection_able_to_write(database):
    (error,) = together(database, noting("a")._replace(writes=False, slow=True))
    assert "read" in str(error)
    with database.transaction() as db:
        db.execute(text("INSERT INTO notes VALUES ('b')"))
    assert notes(database) == ["b"]


def test_postgresql_reads_from_one_snapshot_and_writes_see_each_commit(postgres):
    def level(ledger):
        return ledger.db.scalar(text("SHOW transaction_isolation"))

    with closing(Database(postgres.new_database())) as database:
        levels = together(database, Job(level, writes=False), Job(level, writes=True))
    assert levels == ["repeatable read", "read committed"]
