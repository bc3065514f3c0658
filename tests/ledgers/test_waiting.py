"""Those who wait, for a lock or for a slow job, use up nothing that others need."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial

import pytest
from sqlalchemy import text

from handrail import Refusal, Site
from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy import Database, Query, engines, postgresql_loop, threads
from support.hosts.running import deployed

TAKE = Query(text("UPDATE rooms SET taken = taken + 1 WHERE id = :id RETURNING taken"))
TAKEN = Query(text("SELECT taken FROM rooms WHERE id = :id"))


def furnished(url):
    database = Database(url)
    database.migrate()
    with database.transaction() as db:
        db.execute(text("CREATE TABLE rooms (id integer PRIMARY KEY, taken integer)"))
        db.execute(text("INSERT INTO rooms VALUES (:id, 0)"), [{"id": id} for id in range(9)])
    return closing(database)


@pytest.fixture
def database(postgres):
    with furnished(postgres.new_database()) as database:
        yield database


@contextmanager
def locked(database, *rooms):
    with database.transaction() as db:
        for room in rooms:
            db.execute(text("SELECT 1 FROM rooms WHERE id = :id FOR UPDATE"), {"id": room})
        yield db


def take(database, room, runs=None, slow=False):
    def work(ledger):
        if runs is not None:
            runs.append(room)
        return TAKE.value(ledger.db, id=room)

    return asyncio.ensure_future(database.run(Job(work, writes=True, slow=slow)))


def look(database, room, slow=False):
    return database.run(Job(lambda ledger: TAKEN.value(ledger.db, id=room), False, slow))


@pytest.mark.parametrize("rooms", [[1], [1, 2, 3, 4, 5, 6, 7]])
def test_others_go_on_while_200_wait_and_those_then_succeed(database, rooms):
    async def scene():
        with locked(database, *rooms):
            waiters = [take(database, rooms[n % len(rooms)]) for n in range(200)]
            assert await look(database, 1) == 0
            assert sorted(await asyncio.gather(*(take(database, 0) for _ in range(3)))) == [1, 2, 3]
            assert not any(waiter.done() for waiter in waiters)
        await asyncio.gather(*waiters)
        assert sum([await look(database, room) for room in rooms]) == 200

    database.use_loop()
    asyncio.run(scene())


def test_only_the_first_in_line_waits_at_the_server_and_the_order_is_kept(database, monkeypatch):
    monkeypatch.setattr(postgresql_loop, "WRITERS", 1)
    sent = []

    def work(ledger):
        try:
            return TAKE.value(ledger.db, id=1)
        except Exception as error:
            sent.append(error.diag.sqlstate is not None)
            raise

    async def scene():
        with locked(database, 1):
            jobs = (database.run(Job(work, writes=True)) for _ in range(30))
            waiters = list(map(asyncio.ensure_future, jobs))
            await take(database, 0)
        assert await asyncio.gather(*waiters, take(database, 1)) == list(range(1, 32))

    database.use_loop()
    asyncio.run(scene())
    assert sent.count(False) >= 28


@pytest.mark.parametrize("on_loop", [False, True])
def test_a_lock_time_out_refuses_only_those_who_wanted_that_lock(database, on_loop, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_TIMEOUT", 0.3)
    monkeypatch.setattr("handrail.ledgers.outages._LONG_QUEUED", 0)
    runs = []

    async def scene():
        with locked(database, 1):
            waiters = [take(database, 1, runs) for _ in range(20)]
            assert await take(database, 0) == 1
            for waiter in waiters:
                with pytest.raises(Refusal, match="STORE_UNAVAILABLE"):
                    await waiter

    if on_loop:
        database.use_loop()
    asyncio.run(scene())
    # A site that has not asked for the loop may have handlers that must not run twice.
    assert on_loop or len(runs) == 20


def test_those_who_wait_for_many_locks_do_not_each_wait_out_a_turn(database, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_TIMEOUT", 0.3)
    monkeypatch.setattr(postgresql_loop, "WAITERS", 1)
    waits = []

    def work(ledger, room):
        waits.append(ledger.db.scalar(text("SHOW lock_timeout")))
        TAKE.value(ledger.db, id=room)

    async def scene():
        with locked(database, *range(9)):
            jobs = [Job(partial(work, room=room), writes=True) for room in range(9)]
            return await asyncio.gather(*map(database.run, jobs), return_exceptions=True)

    database.use_loop()
    assert all(isinstance(answer, Refusal) for answer in asyncio.run(scene()))
    assert "1ms" in waits  # what is left to one whose time ran out in the queue


def test_a_line_that_moves_refuses_nobody_and_tries_each_only_once_more(database, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_TIMEOUT", 0.8)
    runs = []

    def work(ledger):
        runs.append(1)
        taken = TAKE.value(ledger.db, id=1)
        ledger.db.execute(text("SELECT pg_sleep(0.1)"))
        return taken

    async def scene():
        return await asyncio.gather(*(database.run(Job(work, writes=True)) for _ in range(14)))

    database.use_loop()
    assert sorted(asyncio.run(scene())) == list(range(1, 15))
    assert len(runs) <= 2 * 14 + 3  # the first in line may need several turns


@pytest.mark.parametrize("handling", ["swallowed", "wrapped"])
def test_a_lock_is_not_taken_for_a_fault(database, handling):
    async def scene():
        met = asyncio.Event()

        def swallowed(ledger):
            """As the pipeline does when it asks a prepare half again, for a person's No."""
            with suppress(Exception), ledger.savepoint():
                return wrapped(ledger)

        def wrapped(ledger):
            try:
                return TAKE.value(ledger.db, id=1)
            except Exception as error:
                met.set()
                raise RuntimeError("No room was taken.") from error

        work = swallowed if handling == "swallowed" else wrapped
        with locked(database, 1):
            waiter = asyncio.ensure_future(database.run(Job(work, writes=True)))
            await met.wait()
        return await waiter

    database.use_loop()
    assert asyncio.run(scene()) == 1


def test_a_write_that_is_run_again_keeps_nothing_that_it_said_before(postgres):
    declared, met = Site(catalog=["take_room"]), threading.Event()

    @declared.write()
    def take_room(call):
        """Take the room."""
        if not met.is_set():
            call.changed_nothing()
            call.about("stale")
        try:
            TAKE.value(call.db, id=1)
        finally:
            met.set()

    url = postgres.new_database()
    with (
        furnished(url) as database,
        deployed("starlette", url, site=declared, on_loop=True) as site,
    ):
        with ThreadPoolExecutor(1) as pool, locked(database, 1):
            answer = pool.submit(site.person().call, "take_room")
            assert met.wait(10)
        assert answer.result()["ok"]
        with database.transaction() as db:
            assert db.execute(text("SELECT reason, target FROM handrail_audit")).all() == [("", "")]
            assert TAKEN.value(db, id=1) == 1


def test_a_job_on_the_loop_has_its_own_requests_context_variables(database):
    asker = ContextVar("asker", default=None)

    def work(ledger):
        TAKEN.value(ledger.db, id=1)
        found = asker.get()
        asker.set("left behind")
        return found

    async def request(name):
        asker.set(name)
        return await database.run(Job(work, writes=False))

    async def scene():
        return await asyncio.gather(*map(request, range(9)))

    database.use_loop()
    assert asyncio.run(scene()) == list(range(9))


def test_on_windows_jobs_stay_in_threads(database, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        database.use_loop()
    job = Job(lambda _: threading.get_ident(), writes=False)
    assert asyncio.run(database.run(job)) != threading.get_ident()


@pytest.mark.parametrize("slow", [False, True])
def test_reads_in_threads_go_on_while_writes_wait(database, slow):
    async def scene():
        with locked(database, 1):
            waiters = [take(database, 1, slow=slow) for _ in range(20)]
            await asyncio.sleep(0)
            assert await look(database, 1, slow=slow) == 0
            assert not any(waiter.done() for waiter in waiters)
        assert sorted(await asyncio.gather(*waiters)) == list(range(1, 21))

    asyncio.run(scene())


def test_short_jobs_go_on_while_slow_ones_fill_their_threads(database_url):
    released = threading.Event()

    async def scene(database):
        slow = Job(lambda _: released.wait(10), writes=False, slow=True)
        jobs = [asyncio.ensure_future(database.run(slow)) for _ in range(threads.THREADS * 3)]
        assert await take(database, 0) == 1
        assert await look(database, 0) == 1
        released.set()
        assert all(await asyncio.gather(*jobs))

    with furnished(database_url) as database:
        asyncio.run(scene(database))


def test_a_job_that_is_given_up_leaves_nothing_and_frees_its_connection(database, monkeypatch):
    monkeypatch.setattr(postgresql_loop, "WRITERS", 1)

    async def scene():
        began = asyncio.Event()

        def work(ledger):
            TAKE.value(ledger.db, id=1)
            began.set()
            ledger.db.execute(text("SELECT pg_sleep(0.2)"))

        job = asyncio.ensure_future(database.run(Job(work, writes=True)))
        await began.wait()
        job.cancel()
        assert await take(database, 1) == 1

    database.use_loop()
    asyncio.run(scene())
