"""The database is locked, restarted or out of space, under a server that is never restarted."""

import contextlib
import os
import resource
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.events import outcome
from support.faults import (
    Server,
    add_event,
    answer_on,
    locked,
    prepared,
    read_outcome,
    send_confirmation,
    snapshot,
)
from support.postgres import Cluster
from support.sites import eventually
from support.tiers import sized

EVENT = "evt-talk"
UNAVAILABLE = ("TEMPORARY_FAILURE", "STORE_UNAVAILABLE")


@contextlib.contextmanager
def serving(database_url):
    with Server(database_url) as site:
        add_event(site, EVENT, 1000)
        yield site
        assert site.problems() == []
        assert "ERROR" not in site.log
        assert "The database is unavailable" in site.log or "A lock was not freed" in site.log


def waiting_people(site, count):
    return [prepared(site, EVENT, f"person{number}@example.com") for number in range(count)]


def confirm_together(site, people):
    lines = [site.connect() for _ in people]
    for connection, person in zip(lines, people, strict=True):
        send_confirmation(connection, person)
    return lines


def test_a_locked_database_refuses_every_change_whole_and_then_takes_them(database_url):
    with serving(database_url) as site, ThreadPoolExecutor(1) as pool:
        people, saver = waiting_people(site, sized(12, full=60)), site.person(f"/events/{EVENT}")
        before = snapshot(site)
        with locked(site):
            lines = confirm_together(site, people)
            # It is last in a long queue, and its client waits only half a minute.
            save = pool.submit(saver.call, "save_event", {"event_id": EVENT}, key="k")
            assert {outcome(answer_on(line)) for line in lines} == {UNAVAILABLE}
            assert save.result()["retryable"]
            assert saver.response.status_code == 503
            assert saver.call("get_event_details")["data"]["remainingCapacity"] == 1000
        assert snapshot(site) == before
        assert all(person.confirm()["ok"] for person in people)
        assert not saver.call("save_event", {"event_id": EVENT}, key="k")["data"]["alreadySaved"]


def test_a_postgresql_crash_loses_only_what_was_never_answered():
    with Cluster(durable=False) as cluster, serving(cluster.new_database()) as site:
        early, caught, late = waiting_people(site, 3)
        summary = early.summary
        registration = early.confirm()["data"]
        before = snapshot(site)
        with contextlib.suppress(Exception), locked(site):
            [line] = confirm_together(site, [caught])
            eventually(lambda: site.count("pg_locks WHERE NOT granted"))
            cluster.stop("immediate")
        assert outcome(answer_on(line)) == UNAVAILABLE
        assert outcome(late.confirm()) == UNAVAILABLE
        for path in ("/events", "/llms.txt", f"/pictures/{'0' * 32}"):
            assert site.person(path).response.status_code == 503

        cluster.start()
        assert snapshot(site) == before
        assert read_outcome(early, summary)["data"] == registration
        assert caught.confirm()["ok"]

        # A restart while nobody was asking leaves closed connections in the pool.
        cluster.stop()
        cluster.start()
        assert late.confirm()["ok"]


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory(prefix="handrail-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("mounting a small disk takes root; the test of failing writes stands in")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def filled(disk):
    space = os.statvfs(disk)
    with open(disk / "ballast", "wb") as ballast:
        os.posix_fallocate(ballast.fileno(), 0, space.f_bavail * space.f_frsize)
    yield
    (disk / "ballast").unlink()


@contextlib.contextmanager
def failing_writes(site):
    """The kernel refuses SQLite's writes. PostgreSQL raises its disk-full error on cue."""
    if site.database_url.startswith("sqlite"):
        [pid], size = site.workers(), resource.RLIMIT_FSIZE
        log_size = Path(f"{site.database.engine.url.database}-wal").stat().st_size
        usual = resource.prlimit(pid, size)
        resource.prlimit(pid, size, (log_size, usual[1]))
        yield
        resource.prlimit(pid, size, usual)
    else:
        site.rows(
            "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END';"
            " CREATE CONSTRAINT TRIGGER no_space AFTER INSERT ON handrail_audit"
            " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_space()"
        )
        yield
        site.rows("DROP FUNCTION no_space CASCADE")


def check_recovery_from(lack_of_space, site):
    people = waiting_people(site, sized(12, full=80))
    with lack_of_space:
        # Some may still fit into pages that exist.
        results = [answer_on(line) for line in confirm_together(site, people)]
        refused = [person for person, r in zip(people, results, strict=True) if not r["ok"]]
        assert {outcome(result) for result in results if not result["ok"]} == {UNAVAILABLE}
        assert site.person(f"/events/{EVENT}").call("get_event_details")["ok"]
    assert site.problems() == []
    told = {result["data"]["registrationId"] for result in results if result["ok"]}
    assert {id for (id,) in site.rows("SELECT id FROM registrations")} == told
    assert all(person.confirm()["ok"] for person in refused)
    assert site.seats(EVENT) == 1000 - len(people)


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_full_disk_leaves_nothing_half_done_and_needs_no_restart(kind, small_disk):
    with contextlib.ExitStack() as stack:
        url = f"sqlite:///{small_disk}/site.db"
        if kind == "postgresql":
            url = stack.enter_context(Cluster(under=small_disk)).new_database()
        check_recovery_from(filled(small_disk), stack.enter_context(serving(url)))


def test_failing_writes_leave_nothing_half_done_and_need_no_restart(database_url):
    with serving(database_url) as site:
        check_recovery_from(failing_writes(site), site)
