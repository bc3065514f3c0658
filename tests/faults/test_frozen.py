"""PostgreSQL stops answering, while its kernel goes on taking connections and packets."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from handrail import Refusal
from handrail.core.ports import Job
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.sqlalchemy import Database, Query, deadlines
from support.events import outcome
from support.faults import Server, add_event, answer_on, prepared, send_confirmation
from support.postgres import Cluster
from support.sites import eventually

ONE = Query(text("SELECT 1"))


@pytest.fixture(scope="module")
def cluster():
    with Cluster(durable=False) as cluster:
        yield cluster


@pytest.fixture
def database(cluster, monkeypatch):
    monkeypatch.setattr(deadlines, "SILENCE", 1.0)
    monkeypatch.setattr(deadlines, "_CHECK_EVERY", 0.4)
    monkeypatch.setattr(deadlines, "_CHECK_TAKES", 2)
    with closing(Database(cluster.new_database())) as database:
        with database.transaction() as db:
            db.execute(text("CREATE TABLE notes (note text)"))
        yield database


def run(database, work, **options):
    job = Job(lambda ledger: work(ledger.db), **{"writes": True} | options)
    return asyncio.run(asyncio.wait_for(database.run(job), 20))


def works(database):
    try:
        return run(database, ONE.value) == 1
    except Refusal:
        return False


@pytest.mark.parametrize("on_loop", [False, True])
def test_a_job_is_refused_and_service_resumes(cluster, database, on_loop):
    if on_loop:
        database.use_loop()
    assert works(database)
    with cluster.frozen(), pytest.raises(Refusal, match="STORE_UNAVAILABLE"):
        run(database, lambda db: db.execute(text("INSERT INTO notes VALUES ('a')")))
    eventually(lambda: works(database))
    assert run(database, lambda db: db.scalar(text("SELECT count(*) FROM notes"))) == 0


@pytest.mark.parametrize("on_loop", [False, True])
def test_a_commit_that_was_cut_off_is_not_said_to_be_undone(cluster, database, on_loop):
    if on_loop:
        database.use_loop()

    def work(db):
        db.execute(text("INSERT INTO notes VALUES ('a')"))
        freezing.enter_context(cluster.frozen())

    def count():
        with database.transaction(writes=False) as db:
            return db.scalar(text("SELECT count(*) FROM notes"))

    with ExitStack() as freezing, pytest.raises(Refusal, match="STORE_UNAVAILABLE") as told:
        run(database, work)
    assert "may have gone through" in told.value.result["message"]
    eventually(lambda: count() == 1)


def test_a_command_waits_for_a_long_query_but_not_for_a_frozen_server(cluster, database):
    with ThreadPoolExecutor(1) as pool, pytest.raises(OperationalError) as error:  # noqa: SIM117
        with database.transaction() as db:
            db.execute(text("SELECT pg_sleep(1.6)"))
            with cluster.frozen():
                pool.submit(db.execute, text("SELECT 2")).result(20)
    assert is_unavailable(error.value) and error.value.statement == "SELECT 2"


def test_a_short_jobs_long_query_is_stopped_at_the_server_too(database):
    with pytest.raises(Refusal):
        run(database, lambda db: db.execute(text("SELECT pg_sleep(60)")))
    sleeping = text("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
    assert run(database, lambda db: db.scalar(sleeping)) == 0


def test_closing_does_not_wait_for_a_slow_jobs_query(database):
    began = threading.Event()

    def work(db):
        began.set()
        db.execute(text("SELECT pg_sleep(10)"))

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(run, database, work, slow=True)
        began.wait()
        database.close()
        assert isinstance(job.exception(), Refusal)


@pytest.mark.soak
def test_a_served_site_answers_503_resumes_and_stops_in_time(cluster):
    with Server(cluster.new_database()) as site, ThreadPoolExecutor(2) as pool:
        add_event(site, "evt-talk", 100)
        people = [prepared(site, "evt-talk", f"person{n}@example.com") for n in range(30)]

        def confirm(some):
            lines = [site.connect() for _ in some]
            for line, person in zip(lines, some, strict=True):
                send_confirmation(line, person)
            return lines

        with cluster.frozen():
            pages = [pool.submit(site.person, path) for path in ("/events", "/past")]
            refusals = {outcome(answer_on(line)) for line in confirm(people[:20])}
            assert refusals == {("TEMPORARY_FAILURE", "STORE_UNAVAILABLE")}
            assert [page.result().response.status_code for page in pages] == [503, 503]
        eventually(lambda: site.person().response.status_code == 200)
        assert all(person.confirm()["ok"] for person in people[:20])

        with cluster.frozen():
            lines = confirm(people[20:])
            site.connect().close()  # so the confirmations have been read
            site.process.terminate()
            assert site.process.wait(25) == 0
            assert {answer_on(line)["reason"] for line in lines} == {"STORE_UNAVAILABLE"}
        assert site.problems() == []
