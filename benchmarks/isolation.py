"""What a bystander's read, save and registration take while someone else does something heavy.

    python benchmarks/isolation.py [--rows 50000] [--only sqlite|postgresql|imports]

One demo worker has 5,000 events more. A bystander makes one call at a time, first on the idle site
and then during each of these. A registration is its prepare and its confirm.

- One visitor reloads `/registrations` with 1,500 seats, or `/saved` with 3,000 events.
- Eight polls of `/events.ics` come at once: before any feed is written, and after each change.
- On PostgreSQL, an event's row is locked for seven seconds while 20 people confirm for it.
- On SQLite, a long file is uploaded, previewed and summarised, and then confirmed. On another site
  the command imports it twice. A probe finds the longest time for which the write lock is held.
  Where an import changes the site, writes that meet its lock are left out and that time is shown.

One stall is a single sample, which a p99 may hide, so the slowest call is shown too.
"""

import argparse
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bystander
import importing
from bystander import STEPS, Sample
from rig import Cluster, Row, Server, handrail
from sqlalchemy import text

from handrail.testing import Client
from handrail_sites.events.registering import registrations
from support.organising import change_event, organiser, upload_url
from support.sites import INTRO, Listening

EVENTS, SEATS, SAVES = 5000, 1500, 3000
PARTS = ("sqlite", "postgresql", "imports")
_IMPORT, _CONFIRMING = _SAVING = "SQLite, an import", "SQLite, confirming an upload"

Cases = dict[str, Callable[[], None]]


class Figures(NamedTuple):
    p99: dict[str, float]  # milliseconds, by step
    slowest: float
    calls: int
    refusals: int


class Report(NamedTuple):
    cases: dict[str, tuple[Figures, Figures]]  # idle, and during the case
    locks: dict[str, float]  # seconds
    megabytes: dict[str, float]
    rows: int


class Site(Listening):
    """The tests' steps, on a server that is running."""

    def __init__(self, server: Server, database: object) -> None:
        super().__init__(database)
        self.server, self.url = server, server.url


def measure(rows: int = 50_000, seconds: float = 6, only: tuple[str, ...] = PARTS) -> Report:
    report = Report({}, {}, {}, rows)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "events.csv")
        importing.write_elsewhere(file, EVENTS)
        if "sqlite" in only:
            with _site(Path(folder, "site.db")) as site:
                _visitors(report, "SQLite", site, file, seconds)
        if "postgresql" in only:
            with Cluster() as cluster, _site(cluster.new_database()) as site:
                _visitors(report, "PostgreSQL", site, file, seconds)
        if "imports" in only:
            importing.write_elsewhere(file, rows)
            for name, cases_for in (("uploads", _uploads), ("imports", _imports)):
                with _site(Path(folder, f"{name}.db")) as site:
                    _with_locks(report, site, cases_for(site, file, rows), seconds)
                    time.sleep(5)  # within which a worker gives back what it has freed
                    report.megabytes[f"with {name}"] = site.server.megabytes()
    return report


def rows(report: Report) -> Iterator[Row]:
    for case, (idle, during) in report.cases.items():
        worst = max(during.p99[step] / idle.p99[step] for step in STEPS)
        yield f"{case}: a bystander's p99 ÷ idle, at worst", worst, "≤", 5
    refusals = sum(during.refusals for _, during in report.cases.values())
    yield "Bystanders refused", refusals, "≤", 0
    for case, held in report.locks.items():
        target = 5 * report.rows / 50_000 if case in _SAVING else None
        yield f"{case}: seconds of the write lock", held, "≤", target
    yield "A worker afterwards, MB", max(report.megabytes.values()), "≤", 140


def show(report: Report) -> None:
    print(f"\n{'p99 in ms (÷ idle)':40}", *(f"{step:>14}" for step in STEPS), end=" ")
    print(f"{'slowest':>8} {'calls':>6} {'refused':>8}")
    for case, (idle, during) in report.cases.items():
        cells = (f"{during.p99[s]:7.1f} ({during.p99[s] / idle.p99[s]:4.1f})" for s in STEPS)
        print(f"{case:40}", *cells, f"{during.slowest:8.0f} {during.calls:6} {during.refusals:8}")
    for case, held in report.locks.items():
        print(f"{case}, {report.rows:,} rows: the write lock was held for {held:.2f} s at most")
    for name, megabytes in report.megabytes.items():
        print(f"The worker afterwards, {name}: {megabytes:.0f} MB")


@contextmanager
def _site(database: object) -> Iterator[Site]:
    with handrail(database) as server:
        site = Site(server, database)
        with closing(site.database):
            yield site
            assert not site.problems()


def _visitors(report: Report, name: str, site: Site, file: Path, seconds: float) -> None:
    _import(site, file, f"{EVENTS} new")
    hoarder = _hoarder(site)
    cases = {
        "/registrations": partial(_reload, hoarder, "/registrations", seconds),
        "/saved": partial(_reload, hoarder, "/saved", seconds),
        "/events.ics": partial(_poll, site, seconds),
    }
    if name == "PostgreSQL":
        cases["a locked event"] = partial(_confirm_while_locked, site, _about_to_confirm(site))
    idle = _idle(site, seconds)
    for case, heavy in cases.items():
        with bystander.watching(site.server) as samples:
            heavy()
        report.cases[f"{name}, {case}"] = idle, _figures(samples)
    report.megabytes[name] = site.server.megabytes()


def _uploads(site: Site, file: Path, count: int) -> Cases:
    def confirm() -> None:
        time.sleep(1)  # so that the bystander makes calls of each kind outside the lock too
        assert boss.confirm()["data"]["new"] == count
        time.sleep(1)

    boss = organiser(site, "/organiser/import")
    summarise = partial(_summarise, boss, file, count)
    return {"SQLite, an upload up to its summary": summarise, _CONFIRMING: confirm}


def _imports(site: Site, file: Path, count: int) -> Cases:
    return {
        _IMPORT: partial(_import, site, file, f"{count} new"),
        "SQLite, the same file again": partial(_import, site, file, f"{count} unchanged"),
    }


def _with_locks(report: Report, site: Site, cases: Cases, seconds: float) -> None:
    idle = _idle(site, seconds)
    for case, heavy in cases.items():
        with bystander.watching(site.server) as samples, _lock_probe(site) as holds:
            heavy()
        taken, freed = max(holds, key=lambda hold: hold[1] - hold[0], default=(0, 0))
        if case in _SAVING:
            samples = [x for x in samples if x.step == "read" or x.ended < taken or x.began > freed]
        report.cases[case], report.locks[case] = (idle, _figures(samples)), freed - taken


def _idle(site: Site, seconds: float) -> Figures:
    with bystander.watching(site.server):
        time.sleep(1)
    with bystander.watching(site.server) as samples:
        time.sleep(seconds)
    idle = _figures(samples)
    assert not idle.refusals
    return idle


def _figures(samples: list[Sample]) -> Figures:
    times = {s: [(x.ended - x.began) * 1000 for x in samples if x.step == s] for s in STEPS}
    # Twice, since a bystander who is stalled throughout has a single sample.
    p99 = {s: statistics.quantiles(times[s] * 2, n=100, method="inclusive")[-1] for s in STEPS}
    slowest = max(max(each) for each in times.values())
    return Figures(p99, slowest, len(samples), sum(each.refused for each in samples))


def _import(site: Site, file: Path, expected: str) -> None:
    command = [sys.executable, "-m", "handrail", "events", "import", str(file)]
    printed = subprocess.check_output([*command, "--db", site.database_url], text=True)
    assert expected in printed, printed


def _hoarder(site: Site) -> Client:
    tab = site.person(f"/events/{INTRO}")
    assert tab.call("save_event", {"event_id": INTRO})["ok"]
    ((person,),) = site.rows("SELECT person FROM saves")
    ids = [id for (id,) in site.rows("SELECT id FROM events WHERE title LIKE '%#%'")]
    now = datetime.now(UTC).timestamp()
    with site.database.transaction() as db:
        saves = [{"person": person, "id": id, "now": now} for id in ids[:SAVES]]
        db.execute(text("INSERT INTO saves VALUES (:person, :id, :now)"), saves)
        for id in ids[:SEATS]:
            seat = (registrations.new_id(), id, registrations.ADDED_PERSON, "Hoarder")
            added = registrations.Registration(*seat, "hoarder@example.com", "en", now, None)
            registrations.add(db, added._replace(origin="import"))
        proof = text("INSERT INTO proofs VALUES (:person, 'hoarder@example.com', :now)")
        db.execute(proof, {"person": person, "now": now})
    return tab


def _reload(tab: Client, path: str, seconds: float) -> None:
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        assert b"data-event-id" in tab.http.get(path).content


def _poll(site: Site, seconds: float) -> None:
    until = time.perf_counter() + seconds
    with ExitStack() as stack, ThreadPoolExecutor(8) as threads:
        calendars = [stack.enter_context(site.server.http()) for _ in range(8)]
        changes = 0
        while changes < 2 or time.perf_counter() < until:
            changes += 1
            change_event(site, INTRO, title=f"Change {changes}")
            for feed in threads.map(lambda http: http.get("/events.ics"), calendars):
                assert f"SUMMARY:Change {changes}\r".encode() in feed.content
            time.sleep(0.5)


def _about_to_confirm(site: Site) -> list[Client]:
    change_event(site, INTRO, capacity=None)
    tabs = [site.person(f"/events/{INTRO}/register") for _ in range(20)]
    for number, tab in enumerate(tabs):
        attendee = {"attendeeName": "Waiter", "email": f"waiter{number}@example.com"}
        assert tab.call("prepare_event_registration", attendee)["code"] == "CONFIRMATION_REQUIRED"
    return tabs


def _confirm_while_locked(site: Site, tabs: list[Client]) -> None:
    with ThreadPoolExecutor(len(tabs)) as threads:
        with site.database.transaction() as db:
            db.execute(text("SELECT 1 FROM events WHERE id = :id FOR UPDATE"), {"id": INTRO})
            results = threads.map(Client.confirm, tabs)
            time.sleep(7)
        assert all(each["ok"] or each["code"] == "TEMPORARY_FAILURE" for each in results)


def _summarise(boss: Client, file: Path, count: int) -> None:
    boss.http.timeout = 300
    sent = boss.http.post(upload_url(boss), files={"file": (file.name, file.read_bytes())})
    boss.open(f"{sent.headers['location']}?status=published").submit("import_events")
    assert boss.summary is not None
    assert str(count) in boss.summary.text.replace(",", "")


@contextmanager
def _lock_probe(site: Site) -> Iterator[list[tuple[float, float]]]:
    """From when until when SQLite's write lock was held, to a fiftieth of a second."""
    holds: list[tuple[float, float]] = []
    stop = threading.Event()

    def probe() -> None:
        with closing(sqlite3.connect(site.database_url, timeout=0, isolation_level=None)) as db:
            last_free, was_held = time.perf_counter(), False
            while not stop.wait(0.02) or was_held:
                try:
                    db.executescript("BEGIN IMMEDIATE; ROLLBACK")
                except sqlite3.OperationalError:
                    was_held = True
                    continue
                if was_held:
                    holds.append((last_free, time.perf_counter()))
                last_free, was_held = time.perf_counter(), False

    thread = threading.Thread(target=probe)
    thread.start()
    try:
        yield holds
    finally:
        stop.set()
        thread.join()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    show(measure(options.rows, options.seconds, tuple(options.only)))
