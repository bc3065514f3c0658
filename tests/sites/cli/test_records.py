"""`handrail check` and `audit`, and how every command fails on a database that it cannot use."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.commands import run
from support.events import register
from support.faults import place_order
from support.ports import free_port
from support.sites import INTRO, InProcess, Inspectable, handrail

AUDIT = "at, person, action, step, via, code, reason, target, title, confirmation, assurance"
MINE = "email = 'attendee@example.com'"
SET_SEATS = f"UPDATE events SET seats_taken = %d WHERE id = '{INTRO}'"

# What `check` must say, and the damage.
DAMAGE = {
    "counts 3 seats taken, but 2 are held": SET_SEATS % 3,
    "counts 1 seats taken, but 2 are held": SET_SEATS % 1,
    "has 2 seats taken of 1": f"UPDATE events SET capacity = 1 WHERE id = '{INTRO}'",
    "Product 123 has negative stock": "UPDATE shop_products SET stock = -1 WHERE id = 123",
    "was spent but has no receipt": "DELETE FROM handrail_receipts",
    "was spent but has no audit entry": "DELETE FROM handrail_audit",
    "has a receipt but no spent intent": "UPDATE handrail_intents SET status = 'open'",
    "has an audit entry but no spent intent": "DELETE FROM handrail_intents",
    "without a confirmation": f"UPDATE registrations SET made_by = NULL WHERE {MINE}",
    "which has no spent intent": f"UPDATE registrations SET made_by = 'forged' WHERE {MINE}",
    "was committed more than once": (
        f"INSERT INTO handrail_audit ({AUDIT}) SELECT {AUDIT} FROM handrail_audit"
    ),
    "has more than one receipt": (
        "INSERT INTO handrail_receipts SELECT 'other', id, kind, fingerprint, result, landing,"
        " created_at FROM handrail_receipts WHERE kind = 'intent'"
    ),
    "more than once.": (
        "UPDATE registrations SET made_by = (SELECT max(made_by) FROM registrations)"
        " WHERE made_by IS NOT NULL"
    ),
    "is not what its preview showed": "UPDATE shop_orders SET quantity = 9",
    # A change that was answered with success, and is gone.
    "but 1 are held": f"DELETE FROM registrations WHERE {MINE}",
}


def damage(site, statement):
    """Past the tables' own constraints, which would refuse some of it."""
    with site.database.transaction() as db:
        if db.dialect.name == "sqlite":
            db.exec_driver_sql("PRAGMA ignore_check_constraints=ON")
        else:
            db.exec_driver_sql("ALTER TABLE events DROP CONSTRAINT events_never_oversold")
            db.exec_driver_sql("ALTER TABLE shop_products DROP CONSTRAINT shop_never_oversold")
        db.exec_driver_sql(statement)


@pytest.fixture
def clone(request, tmp_path):
    def clone(url):
        if url.startswith("sqlite"):
            return Inspectable(shutil.copy(url.removeprefix("sqlite:///"), tmp_path / "clone.db"))
        template = f"TEMPLATE {url.rpartition('/')[2]}"
        return Inspectable(request.getfixturevalue("postgres").new_database(template))

    return clone


@pytest.mark.soak_if(database_url="postgresql")
def test_check_passes_a_sound_database_and_names_each_kind_of_damage(database_url, clone):
    with InProcess(database_url) as site:
        register(site.person())
        register(site.person(), email="other@example.com")
        place_order(site)
    assert run("check", "--db", database_url) == (0, "All invariants hold.\n", "")
    for complaint, statement in DAMAGE.items():
        copy = clone(database_url)
        damage(copy, statement)
        copy.database.close()
        status, _, errors = run("check", "--db", copy.database_url)
        assert status == 1, statement
        assert complaint in errors


def test_the_audit_trail_tells_what_happened_and_names_nobody(demo):
    assert run("audit", "--json", "--db", demo.database_url).output == "[]\n"
    register(demo.person())
    as_json = run("audit", "--json", "--db", demo.database_url).output
    as_text = run("audit", "--db", demo.database_url).output
    steps = [(entry["step"], entry["via"], entry["code"]) for entry in json.loads(as_json)]
    assert steps == [("prepare", "tool", "CONFIRMATION_REQUIRED"), ("commit", "page", "SUCCESS")]
    assert len(as_text.splitlines()) == 2
    assert "attendee" not in (as_json + as_text).lower()


@pytest.mark.parametrize("command", ["check", "audit", "backup copy.db"])
def test_a_command_that_reads_creates_no_database(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "There is no database at" in run(*command.split()).failure
    assert list(tmp_path.iterdir()) == []


def test_a_database_that_is_not_a_sites_is_left_alone(tmp_path, postgres):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE notes (body)")
    before = (tmp_path / "other.db").read_bytes()
    for location in (tmp_path / "other.db", postgres.new_database()):
        assert "There is no Handrail database" in run("check", "--db", location).failure
    assert (tmp_path / "other.db").read_bytes() == before


@pytest.mark.parametrize("command", ["check", "serve"])
def test_a_file_that_is_no_database_is_named_and_left_alone(command, tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("Not a database.\n" * 100)
    port = ["--port", free_port()] * (command == "serve")
    assert f"{file}: file is not a database" in run(command, "--db", file, *port).failure
    assert file.read_text() == "Not a database.\n" * 100


def test_an_unreachable_database_is_one_line_without_its_password():
    url = f"postgresql://site:hunter2@127.0.0.1:{free_port()}/events?password=hunter2"
    done = handrail("check", "--db", url)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: Cannot use the database at postgresql://site:***@127.0.0.1")
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("location", "complaint"),
    [
        ("mysql://127.0.0.1/events", "mysql is not supported"),
        ("postgresql://site:hunter2@127.0.0.1:port/x", "nor a valid URL"),
        (":memory:", "Give SQLite a file"),
    ],
)
def test_a_location_that_cannot_work_is_explained(location, complaint):
    assert complaint in run("check", "--db", location).failure


def test_tables_from_a_newer_release_are_refused(database_url):
    with InProcess(database_url) as site:
        for history in ("handrail", "events", "shop"):
            [(current,)] = site.rows(f"SELECT * FROM {history}_version")
            site.rows(f"UPDATE {history}_version SET version_num = '9999'")
            for command in (["check"], ["serve", "--port", free_port()]):
                message = run(*command, "--db", database_url).failure
                assert f"{history} tables are at revision 9999, which a newer release" in message
            site.rows(f"UPDATE {history}_version SET version_num = :current", current=current)
