"""A release's commands and their options still exist, and work on its data."""

import re
from concurrent.futures import ThreadPoolExecutor

from . import databases
from .outside import UPGRADE_TAKES, clock_at, handrail, read_json


def options_of(command):
    said = handrail(*command.split(), "--help", COLUMNS="200", TERM="dumb")
    # Only at the start of a row: a description may mention an option that is gone.
    rows = re.findall(r"^\W*?(--[\w-]+(?:[ ,/]+--[\w-]+)*)", said, re.MULTILINE)
    return set(re.findall(r"--[\w-]+", " ".join(rows)))


def test_every_command_has_all_its_options(release):
    released = read_json(release / "commands.json")
    with ThreadPoolExecutor(2) as pool:
        today = dict(zip(released, pool.map(options_of, released), strict=True))
    for command, options in released.items():
        assert {"--help", *options.split()} - today[command] == set(), command


def test_a_released_sqlite_site_moves_to_postgresql_whole(release, postgres, tmp_path):
    source, target = tmp_path / "site.db", postgres.new_database()
    databases.load(release / "site" / "sqlite.sql", source)
    columns = databases.columns_by_table(source)
    before = databases.rows(source, columns)
    clock = clock_at(read_json(release / "site" / "sqlite.json")["stopped_at"] + UPGRADE_TAKES)
    handrail("copy", target, "--db", source, **clock)
    assert list(before - databases.rows(target, columns)) == []
