"""Whole tool calls over HTTP, in turn with those of an earlier commit.

    python benchmarks/against_release.py [COMMIT]

Each version imports the same 5,000 events of `search.py` with its own command, and serves them.
One visitor makes each call of the mix three times on each, and the best time counts.
"""

import csv
import io
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import search
from rig import ROOT, Cluster, started

from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client

RELEASE = "4c59491"
EVENTS = 5_000
ROUNDS = 3
# The made-up events lie round a fixed day, and servers go by the real one.
SHIFT = datetime.now(UTC).date() - search.NOW.date()

Call = tuple[str, str, dict[str, str]]  # the row of the table, the tool and its input


def check_out(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"


def write_events(path: Path) -> None:
    texts = ["id", "title", "summary", "venue", "location", "price", "level"]
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow([*texts, "starts_at", "ends_at"])
        for event in search.World().events(EVENTS):
            times = [(at + SHIFT).isoformat() for at in (event.starts_at, event.ends_at)]
            rows.writerow([*(getattr(event, name) for name in texts), *times])


def calls() -> Iterator[Call]:
    for number, (kind, filters) in enumerate(search.World().searches()):
        given = {name: value for name, value in asdict(filters).items() if value}
        days = {name: given[name] + SHIFT for name in ("date_from", "date_to") if name in given}
        asked = {name: str(value) for name, value in (given | days).items()}
        yield "`search_events`, the mix", "search_events", asked
        if kind == "no match":
            yield "`search_events`, no match", "search_events", asked
        for tool in "get_event_details", "save_event":
            yield f"`{tool}`", tool, {"event_id": f"evt-{number}"}


def seconds(visitor: Client, tool: str, given: dict[str, str]) -> float:
    began = time.perf_counter()
    result = visitor.call(tool, given)
    assert result["ok"], result
    return time.perf_counter() - began


def compare(sources: list[Path], databases: list[str], events: Path) -> dict[str, float]:
    """The second version's medians ÷ the first's, and its memory."""
    with ExitStack() as stack:
        servers = []
        for source, database in zip(sources, databases, strict=True):
            command = ["env", f"PYTHONPATH={source}", sys.executable, "-m", "handrail"]
            importing = [*command, "events", "import", events, "--db", database]
            subprocess.run(importing, stdout=subprocess.DEVNULL, check=True)
            analyse(database)
            serving = started(*command, "serve", "--db", database, "--port", "PORT")
            servers.append(stack.enter_context(serving))
        visitors = [Client(stack.enter_context(each.http())).open("/events") for each in servers]
        times = defaultdict(list)
        for row, tool, given in calls():
            rounds = [[seconds(each, tool, given) for each in visitors] for _ in range(ROUNDS)]
            times[row].append([min(column) for column in zip(*rounds, strict=True)])
        figures = {}
        for row, pairs in times.items():
            before, after = map(median, zip(*pairs, strict=True))
            figures[row] = after / before
        return figures | {"Today's worker afterwards, MB": servers[1].megabytes()}


def analyse(location: str) -> None:
    """As PostgreSQL would by itself after a while."""
    if location.startswith("postgresql"):
        database = Database(location)
        with database.engine.connect() as db:
            db.exec_driver_sql("VACUUM ANALYZE")
        database.close()


def main(commit: str = RELEASE) -> None:
    with TemporaryDirectory() as name, Cluster() as cluster:
        folder = Path(name)
        sources, events = [check_out(commit, folder), ROOT / "src"], folder / "events.csv"
        write_events(events)
        on_sqlite = compare(sources, [str(folder / f"{n}.db") for n in range(2)], events)
        on_postgresql = compare(sources, [cluster.new_database() for _ in range(2)], events)
    print(f"| Median ÷ that of {commit} | SQLite | PostgreSQL |\n| --- | --: | --: |")
    for row in on_sqlite:
        print(f"| {row} | {on_sqlite[row]:.2f} | {on_postgresql[row]:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
