"""Make a release's folder. Run it with that release's own Python; the README has the command."""

import json
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from ..outside import clock_at, command, environment
from . import site
from .dumps import dump

# Long past, so that a test which leaned on the real clock would fail at once, and not some day.
MOMENT = datetime(2025, 3, 3, 2, tzinfo=UTC).timestamp()


def write_json(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8")


def make_site(folder, kind, database):
    clock = clock_at(MOMENT)
    held, searches = site.use(database, clock)
    stopped_at = time.time() + float(clock["CLOCK_SHIFT"])
    write_json(folder / f"{kind}.json", {"stopped_at": stopped_at} | held)
    (folder / f"{kind}.sql").write_text(dump(database), "utf-8")
    lines = [json.dumps(search, ensure_ascii=False) + "\n" for search in searches]
    (folder / f"{kind}-searches.jsonl").write_text("".join(lines), "utf-8")
    if kind == "sqlite":
        for format in ("json", "csv", "ics"):
            # As bytes: the line ends are part of each format.
            with (folder / f"export.{format}").open("wb") as file:
                export = [command(), "events", "export", "--format", format, "--db", database]
                subprocess.run(export, stdout=file, env=environment(clock), check=True)


def main(release, empty_postgresql):
    folder = Path(release)
    (folder / "site").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        make_site(folder / "site", "sqlite", Path(scratch, "site.db"))
    make_site(folder / "site", "postgresql", empty_postgresql)


main(*sys.argv[1:])
