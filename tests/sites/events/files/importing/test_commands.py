import json
import sys
from contextlib import suppress

import pytest
from sqlalchemy import inspect

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.cli import main
from handrail_sites.cli.data import open_database
from handrail_sites.events import event_store
from handrail_sites.events.organiser.importing import saving

PROGRAMME = (
    "id,title,start,end,city,fee,seats\n"
    "club,讀書會,2031-03-08 14:00,,臺北,NT$300,30\n"
    "past,=1+1,2012-07-12,2012-07-13,,,\n"
)


@pytest.fixture
def command(monkeypatch, capsysbinary):
    """Runs `handrail` in this process, and gives its output. A failure is a `SystemExit`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["handrail", *map(str, arguments)])
        try:
            main()
        except SystemExit as ended:
            if ended.code:
                raise
        return capsysbinary.readouterr().out.decode()

    return run


@pytest.fixture
def load(command, tmp_path):
    def run(content, db, *options):
        (file := tmp_path / "events").write_bytes(content.encode())
        return command("events", "import", file, "--db", db, *options)

    return run


def test_import_is_audited_and_each_export_imports_as_the_same_events(command, load, database_url):
    assert "2 new" in load(PROGRAMME, database_url)
    (entry,) = json.loads(command("audit", "--json", "--db", database_url))
    assert (entry["action"], entry["target"]) == ("import_events", "2 new, 0 changed")
    listed = json.loads(command("events", "export", "--db", database_url))
    assert [(event["title"], event["capacity"]) for event in listed] == [
        ("=1+1", None),
        ("讀書會", 30),
    ]
    for format in ("json", "csv", "ics"):
        exported = command("events", "export", "--format", format, "--db", database_url)
        assert "0 new, 0 changed, 2 unchanged" in load(exported, database_url)


def test_refused_file_names_every_problem_and_changes_nothing(command, load, database_url):
    load(PROGRAMME, database_url)
    with open_database(database_url) as database, database.transaction() as db:
        event_store.take_seats(db, "club", 3)
    before = command("events", "export", "--db", database_url)
    update = "id,title,start,seats\nnew,New,2031-05-01,\nclub,,,2\n"
    with pytest.raises(SystemExit, match="row 3, column seats: A capacity of 2"):
        load(update, database_url)
    with pytest.raises(SystemExit, match=r"(?s)row 3, column seats.*row 4.*--day-order dmy"):
        load(update + "odd,Odd,03/04/2031,\n", database_url)
    assert command("events", "export", "--db", database_url) == before


def test_failure_while_saving_leaves_nothing(command, load, database_url, monkeypatch):
    def fail_at_the_end(db, changed, now):
        assert event_store.get(db, "club")
        raise OSError("No space left on device")

    monkeypatch.setattr(saving, "follow_changes", fail_at_the_end)
    with pytest.raises(SystemExit, match="No space left"):
        load(PROGRAMME, database_url)
    assert command("events", "export", "--db", database_url) == "[]\n"


def test_dry_run_and_refused_file_create_no_database(load, database_url, tmp_path):
    assert "2 new" in load(PROGRAMME, database_url, "--dry-run")
    for refused in ("title,start\nTalk,soon\n", "id,seats\nunknown,3\n"):
        with pytest.raises(SystemExit, match="Nothing was imported"):
            load(refused, database_url)
    assert [path.name for path in tmp_path.iterdir()] == ["events"]
    database = Database(database_url)
    assert inspect(database.engine).get_table_names() == []
    database.close()


def test_dry_run_lists_changes_and_makes_none(load, tmp_path):
    load(PROGRAMME, tmp_path / "site.db")
    for _ in range(2):
        assert "Seats: 30 → 9" in load("id,seats\nclub,9\n", tmp_path / "site.db", "--dry-run")


def test_options_settle_zone_day_order_and_encoding(command, tmp_path):
    (file := tmp_path / "a.csv").write_bytes("title,start\nŁódź,03/04/2031 19:00".encode("cp1250"))
    options = ("--timezone", "Europe/Warsaw", "--day-order", "dmy", "--encoding", "cp1250")
    printed = command("events", "import", file, *options, "--dry-run", "--db", tmp_path / "a.db")
    assert "2031-04-03T19:00:00+02:00  Łódź" in printed


def test_report_names_the_guessed_encoding_and_the_way_out(monkeypatch, capsys, tmp_path):
    (file := tmp_path / "a.csv").write_bytes("title,start\nCafé,2031-03-08".encode("cp1252"))
    arguments = ["events", "import", str(file), "--db", str(tmp_path / "a.db")]
    monkeypatch.setattr(sys, "argv", ["handrail", *arguments])
    with suppress(SystemExit):
        main()
    (note,) = capsys.readouterr().err.splitlines()
    assert "read as Windows-1252" in note
    assert "--encoding NAME" in note


def test_missing_file_or_database_is_named(command, tmp_path):
    with pytest.raises(SystemExit, match=r"Cannot read .*absent\.csv"):
        command("events", "import", tmp_path / "absent.csv", "--db", tmp_path / "site.db")
    with pytest.raises(SystemExit, match="There is no database"):
        command("events", "export", "--db", tmp_path / "site.db")
    assert list(tmp_path.iterdir()) == []
