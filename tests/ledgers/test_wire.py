"""Statements that travel together to PostgreSQL behave as if each had gone alone."""

import asyncio
from contextlib import closing, suppress

import psycopg
import pytest
from sqlalchemy import text

from handrail.core.ports import Entry, Job, Receipt
from handrail.ledgers.sqlalchemy import Database, Query
from handrail.ledgers.sqlalchemy.wire import Wire

ADD = Query(text("INSERT INTO notes VALUES (:note)"))
NOTES = Query(text("SELECT * FROM notes ORDER BY note"))
ENTRY = Entry(1.0, "someone", "act", "write", "tool")
RECEIPT = Receipt("someone", "id", "key", "", "", "", 1.0)


@pytest.fixture(params=["in threads", "on the loop"])
def run(postgres, request):
    def run(work, writes=True):
        return asyncio.run(database.run(Job(work, writes)))

    with closing(Database(postgres.new_database())) as database:
        database.migrate()
        with database.transaction() as db:
            db.execute(text("CREATE TABLE notes (note text)"))
        if request.param == "on the loop":
            database.use_loop()
        yield run


def notes(run):
    return [row.note for row in run(lambda ledger: NOTES.all(ledger.db))]


def test_a_write_takes_a_round_trip_for_its_own_statement_and_one_to_commit(run, monkeypatch):
    def work(ledger):
        with ledger.savepoint():
            ADD.run(ledger.db, note="a")
        ledger.record(ENTRY)
        ledger.add_receipt(RECEIPT)

    trips, write = [], Wire._write
    monkeypatch.setattr(Wire, "_write", lambda *given: trips.append(1) or write(*given))
    run(work)
    assert len(trips) == 2
    assert run(lambda ledger: ledger.receipt("someone", "id")) == RECEIPT


def test_what_was_put_off_is_seen_by_every_way_of_asking(run):
    def work(ledger):
        ledger.record(ENTRY)
        counted = ledger.db.scalar(text("SELECT count(*) FROM handrail_audit"))
        ledger.record(ENTRY)
        return counted, len(ledger.entries("someone", 9))

    assert run(work) == (1, 2)


def test_nothing_is_committed_without_a_record_that_was_put_off(run):
    def work(ledger):
        ADD.run(ledger.db, note="a")
        with suppress(psycopg.Error), ledger.savepoint():
            ledger.add_receipt(RECEIPT)
            ledger.add_receipt(RECEIPT)
            NOTES.all(ledger.db)

    with pytest.raises(psycopg.errors.UniqueViolation):
        run(work)
    assert notes(run) == []


def test_a_query_after_a_handlers_rollback_does_not_commit_itself(run):
    def work(ledger):
        ledger.db.exec_driver_sql("ROLLBACK")
        ADD.run(ledger.db, note="a")

    with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
        run(work)
    assert notes(run) == []


def test_values_stay_values_and_a_bad_one_harms_only_its_statement(run):
    awkward = ["'); DROP TABLE notes; --", "100% $1 %(note)s", "工作坊" * 700_000]
    echo = Query(text("SELECT :a || '%' || :a, :b + 1, CAST(:c AS text), :d = ANY(:e)"))

    def work(ledger):
        with pytest.raises(psycopg.DataError):
            ADD.run(ledger.db, note="\0")
        ADD.run_many(ledger.db, ({"note": note} for note in awkward * 2))
        return [echo.one(ledger.db, a="x", b=b, c=None, d="y", e=["y"]) for b in (1, 2**40, 0.5)]

    assert run(work) == [("x%x", b + 1, None, True) for b in (1, 2**40, 0.5)]
    assert notes(run) == sorted(awkward * 2)


def test_a_query_is_prepared_once_unless_it_is_to_be_planned_each_time(run):
    kept, fresh = Query(text("SELECT 'kept'")), Query(text("SELECT 'fresh'"), replan=True)
    known = text("SELECT statement FROM pg_prepared_statements WHERE statement LIKE 'SELECT ''%'")
    for _ in range(2):
        run(lambda ledger: (kept.value(ledger.db), fresh.value(ledger.db)), writes=False)
    assert run(lambda ledger: ledger.db.scalars(known).all(), writes=False) == ["SELECT 'kept'"]


def test_a_query_outlives_a_change_of_its_tables_columns(run):
    run(lambda ledger: ADD.run(ledger.db, note="a"))
    assert notes(run) == ["a"]
    run(lambda ledger: ledger.db.execute(text("ALTER TABLE notes ALTER note TYPE varchar(9)")))
    with suppress(psycopg.errors.FeatureNotSupported):
        notes(run)
    assert notes(run) == ["a"]
