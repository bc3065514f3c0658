"""Behind a real PgBouncer in transaction mode, where no two transactions share a session."""

import asyncio
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import text

from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy import Database, Query
from support.faults import Server, add_event, answer_on, prepared, send_confirmation
from support.hosts.running import deployed
from support.tiers import sized

EVENT = "evt-talk"


@pytest.fixture
def pooled(postgres):
    with postgres.pooled(postgres.new_database()) as url:
        yield url


def test_events_makes_its_tables_and_takes_every_confirmation(pooled):
    with Server(pooled) as site:
        add_event(site, EVENT, 100)
        count = sized(12, full=60)
        people = [prepared(site, EVENT, f"person{n}@example.com") for n in range(count)]
        lines = [site.connect() for _ in people]
        for line, person in zip(lines, people, strict=True):
            send_confirmation(line, person)
        assert [answer_on(line)["code"] for line in lines] == ["SUCCESS"] * count
        assert site.seats(EVENT) == 100 - count
        assert site.problems() == []


def test_nothing_is_left_in_a_session_and_locks_still_time_out(pooled):
    patience = Query(text("SELECT current_setting('lock_timeout')"))
    with closing(Database(pooled)) as database:
        database.migrate()
        for writes in (True, False) * 4:
            job = Job(lambda ledger: patience.value(ledger.db), writes)
            assert asyncio.run(database.run(job)) == "5s"
            with database.transaction(writes=writes) as db:
                assert patience.value(db) == "5s"
    left = (
        "SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors UNION "
        "SELECT name FROM pg_settings WHERE source = 'session' AND name != 'client_encoding'"
    )
    with psycopg.connect(pooled, autocommit=True) as connection:
        assert [connection.execute(left).fetchall() for _ in range(3)] == [[]] * 3


@pytest.mark.parametrize("host", ["flask", "fastapi", "fastapi_async", "django"])
def test_a_site_with_its_own_engine_takes_every_write(host, pooled):
    # This one signs in on connections that Handrail never sees, so it has to tell psycopg itself.
    options = {"connect_args": {"prepare_threshold": None}} if host == "fastapi_async" else {}
    with deployed(host, pooled, **options) as site:
        person = site.person()
        # More often than psycopg runs a statement before it prepares it.
        codes = [person.call("add_note", {"text": "a"}, key=f"k{n}")["code"] for n in range(9)]
        assert codes == ["SUCCESS"] * 9
        assert site.notes("a") == 9
