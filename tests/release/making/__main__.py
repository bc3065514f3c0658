"""Fill a release's folder. Run it with that release's own Python; the README has the command."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from .. import tour
from ..outside import clock_at, command, environment, handrail, tutorial_site
from . import django_ledger, manual, site
from .dumps import dump

# Long past, so that a test which leaned on the real clock would fail at once, and not some day.
MOMENT = datetime(2025, 3, 3, 2, tzinfo=UTC).timestamp()


def write_json(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8")


def keep(folder, kind, database, held, clock):
    folder.mkdir(exist_ok=True)
    stopped_at = time.time() + float(clock["CLOCK_SHIFT"])
    write_json(folder / f"{kind}.json", {"stopped_at": stopped_at} | held)
    (folder / f"{kind}.sql").write_text(dump(database), "utf-8")


def make_site(folder, kind, database):
    clock = clock_at(MOMENT)
    held, searches = site.use(database, clock)
    keep(folder, kind, database, held, clock)
    lines = [json.dumps(search, ensure_ascii=False) + "\n" for search in searches]
    (folder / f"{kind}-searches.jsonl").write_text("".join(lines), "utf-8")


def make_exports(folder, database):
    for format in ("json", "csv", "ics"):
        # As bytes: the line ends are part of each format.
        with (folder / f"export.{format}").open("wb") as file:
            export = [command(), "events", "export", "--format", format, "--db", database]
            subprocess.run(export, stdout=file, env=environment(clock_at(MOMENT)), check=True)


def make_django(folder, kind, database):
    clock = clock_at(MOMENT)
    keep(folder, kind, database, django_ledger.use(database, clock), clock)


def make_evidence(release, checkout, scratch):
    cases = shutil.copy(Path(__file__).with_name("cases.json"), release)
    with tutorial_site(release, scratch) as server:
        handrail("eval", cases, "--url", server.url, "--out", release / "evidence", cwd=checkout)


def main(checkout, release, site_url, django_url, scratch):
    release.mkdir()
    # Git must not change line ends: they are data here, and the evidence is sealed.
    (release / ".gitattributes").write_text("* -text\n")
    make_site(release / "site", "sqlite", scratch / "stored.db")
    make_site(release / "site", "postgresql", site_url)
    make_exports(release / "site", scratch / "stored.db")
    make_django(release / "django", "sqlite", scratch / "django.db")
    make_django(release / "django", "postgresql", django_url)
    manual.freeze_examples(checkout, release / "examples")
    manual.freeze_tutorial(checkout, release / "tutorial", scratch)
    make_evidence(release, checkout, scratch)
    write_json(release / "commands.json", manual.commands(checkout))
    write_json(release / "signatures.json", manual.signatures())
    write_json(release / "tour.json", tour.take(release, scratch))


checkout, release, *urls = sys.argv[1:]
with tempfile.TemporaryDirectory() as scratch:
    main(Path(checkout), Path(release).resolve(), *urls, Path(scratch))
