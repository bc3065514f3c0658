"""Whether saving, confirming and "my registrations" slow down as history piles up.

    python benchmarks/history.py [--rows 1000000]

Two demos run side by side on SQLite. One has that many rows in each of the audit trail, receipts,
intents, saves and (cancelled) registrations, spread over many people and the demo's events. New
visitors then go to each in turn, one request at a time, and the two take turns to be first.
"""

import argparse
import http.client
import json
import secrets
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from rig import Row, Server, handrail

from handrail.testing import Client

EVENT = "evt-screen-readers"  # it has no limit on seats
VISITORS = 300

_ID = "lower(hex(randomblob(16)))"
_HISTORY = {
    "handrail_audit (at, person, action, step, via, code, reason, target, title, confirmation, "
    "assurance)": "at, person, 'save_event', 'write', 'tool', 'SUCCESS', '', event, event, '', ''",
    "handrail_receipts (person, id, kind, fingerprint, result, landing, created_at)": (
        f"person, {_ID}, 'intent', {_ID}, '{{\"ok\":true}}', '', at"
    ),
    "handrail_intents (id, person, session, action, payload, asked, resolved, digest, language, "
    "target, title, expires_at, status, outcome)": (
        f"{_ID}, person, {_ID}, 'register', '', {_ID}, {_ID}, {_ID}, 'en', event, event, at, "
        "'spent', ''"
    ),
    "saves (person, event_id, saved_at)": "person, event, at",
    "registrations (id, event_id, person, attendee_name, email, email_key, language, status, "
    "created_at)": (
        f"'reg-' || {_ID}, event, person, 'Attendee', person || '@example.com', "
        "person || '@example.com', 'en', 'cancelled', at"
    ),
}


def measure(rows: int = 1_000_000) -> dict[str, tuple[float, float]]:
    """Each step's median milliseconds with no history, and with it."""
    with tempfile.TemporaryDirectory() as folder:
        new, old = Path(folder, "new.db"), Path(folder, "old.db")
        # Both start again, so neither has a log file that has grown to its size already.
        with handrail(new), handrail(old):
            pass
        _add_history(old, rows)
        with handrail(new) as fresh, handrail(old) as aged:
            times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
            sides = [(0, fresh), (1, aged)]
            for _ in range(VISITORS):
                sides.reverse()
                for side, server in sides:
                    for step, milliseconds in _visit(server).items():
                        times[step][side].append(milliseconds)
    return {step: (median(none), median(many)) for step, (none, many) in times.items()}


def _add_history(path: Path, rows: int) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -1000000")
        each = db.execute("SELECT count(*) FROM (SELECT id FROM events LIMIT 10)").fetchone()[0]
        db.execute(f"""
            CREATE TEMP TABLE people AS
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows // each})
            SELECT lower(hex(randomblob(12))) AS person, {time.time()} - i AS at FROM n
        """)
        events = f"SELECT id AS event FROM events ORDER BY id != '{EVENT}' LIMIT {each}"
        for table, values in _HISTORY.items():
            db.execute(f"INSERT INTO {table} SELECT {values} FROM people CROSS JOIN ({events})")


def _visit(server: Server) -> dict[str, float]:
    with server.http() as browser, closing(_connect(server)) as connection:
        tab = Client(browser).open(f"/events/{EVENT}")
        save = tab.tools["save_event"]["url"]
        attendee = {"attendeeName": "Attendee", "email": f"{secrets.token_hex(8)}@example.com"}
        tab.open(f"/events/{EVENT}/register").call("prepare_event_registration", attendee)
        assert tab.summary is not None
        form = tab.summary.form
        headers = {
            "Cookie": "; ".join(map("=".join, browser.cookies.items())),
            "X-CSRF-Token": form.hidden["csrf"],
            "Idempotency-Key": secrets.token_hex(8),
            "Accept": "application/json",
            "Host": f"localhost:{server.port}",
        }

        # The plainest client is the one that adds least to both sides.
        def timed(url: str, body: str | None = None) -> float:
            began = time.perf_counter()
            connection.request("POST" if body else "GET", url, body and body.encode(), headers)
            response = connection.getresponse()
            response.read()
            assert response.status == 200, f"{url} answered {response.status}"
            return (time.perf_counter() - began) * 1000

        return {
            "Save": timed(save, json.dumps({"input": {"event_id": EVENT}})),
            "Confirm": timed(form.url, urlencode(form.hidden | {"decision": "confirm"})),
            "My registrations": timed("/registrations"),
        }


def _connect(server: Server) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.connect()
    return connection


def rows(medians: dict[str, tuple[float, float]]) -> Iterator[Row]:
    for step, (none, many) in medians.items():
        yield f"{step}, with history ÷ without", many / none, "≤", 1.2


def show(medians: dict[str, tuple[float, float]]) -> None:
    print("| Step | No history, ms | With history, ms |\n| --- | --: | --: |")
    for step, (none, many) in medians.items():
        print(f"| {step} | {none:.2f} | {many:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    show(measure(parser.parse_args().rows))
