"""`handrail backup` and `handrail copy`."""

import itertools
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import inspect

from handrail.ledgers.sqlalchemy import Database
from support.commands import run
from support.events import CANCEL, register
from support.faults import add_event, place_order, prepared
from support.sites import INTRO, InProcess, Inspectable, eventually, handrail


@pytest.fixture
def site(tmp_path):
    with InProcess(tmp_path / "site.db") as site:
        yield site


def on(site, person):
    """The same browser and tab, now reaching this site."""
    cookies, person.http = person.http.cookies, site.person("/healthz").http
    person.http.cookies = cookies
    return person


def contents(location):
    site = Inspectable(location)
    with closing(site.database), site.database.transaction(writes=False) as db:
        names = (n for n in inspect(db).get_table_names() if not n.startswith("search_"))
        return {n: set(db.exec_driver_sql(f"SELECT * FROM {n}")) for n in names}


def test_a_backup_made_under_load_restores_to_a_working_site(site, tmp_path):
    event, answered, enough = add_event(site, "evt-busy"), [], threading.Event()
    owner = site.person()
    registration = register(owner)

    def keep_registering():
        for number in itertools.takewhile(lambda _: not enough.is_set(), itertools.count()):
            answered.append(register(site.person(), event, email=f"p{number}@example.com"))

    with ThreadPoolExecutor(1) as pool:
        load = pool.submit(keep_registering)
        try:
            before = set(eventually(lambda: answered))
            done = handrail("backup", tmp_path / "backup.db", "--db", site.database_url)
        finally:
            enough.set()
        load.result()
    assert done.returncode == 0, done.stderr
    assert len(answered) > len(before)
    assert (tmp_path / "backup.db").stat().st_mode & 0o777 == 0o600

    with InProcess(shutil.copy(tmp_path / "backup.db", tmp_path / "restored.db")) as restored:
        assert restored.problems() == []
        assert before <= {id for (id,) in restored.rows("SELECT id FROM registrations")}
        owner = on(restored, owner).open("/events")
        assert owner.call("search_events", {"query": "入門工作坊"})["data"]["total"] >= 1
        owner.open("/registrations").call(CANCEL)
        assert owner.confirm()["data"]["registrationId"] == registration


def test_a_backup_replaces_a_file_only_when_told_and_never_a_database_in_use(site, tmp_path):
    def back_up(target, *options):
        return run("backup", target, *options, "--db", site.database_url)

    earlier = tmp_path / "earlier.db"
    earlier.write_text("earlier")
    assert "add --replace" in back_up(earlier).failure
    assert earlier.read_text() == "earlier"
    assert back_up(earlier, "--replace").status == 0
    assert contents(earlier) == contents(site.database_url)

    for own in (site.database_url, f"{site.database_url}-wal"):
        assert "the database itself" in back_up(own, "--replace").failure
    with InProcess(earlier):
        assert "in use" in back_up(earlier, "--replace").failure
    assert "a folder that exists" in back_up(tmp_path / "missing" / "copy.db").failure


def test_a_backup_that_fails_keeps_the_earlier_one(tmp_path):
    file, earlier = tmp_path / "site.db", tmp_path / "earlier.db"
    with InProcess(file) as site:
        [(page,)] = site.rows("SELECT rootpage FROM sqlite_master WHERE name = 'events'")
    with file.open("r+b") as damaged:
        damaged.seek((page - 1) * 4096)
        damaged.write(b"\xff" * 4096)
    earlier.write_text("earlier")
    assert "malformed" in run("backup", earlier, "--replace", "--db", file).failure
    assert earlier.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {file, earlier}


def test_a_backup_does_not_upgrade_the_database(site, tmp_path):
    site.rows("UPDATE events_version SET version_num = '0001'")
    assert run("backup", tmp_path / "backup.db", "--db", site.database_url).status == 0
    assert contents(tmp_path / "backup.db")["events_version"] == {("0001",)}


def test_a_backup_of_postgresql_points_to_pg_dump(postgres, tmp_path):
    assert "pg_dump" in run("backup", tmp_path / "x.db", "--db", postgres.url("postgres")).failure


def test_a_copied_site_is_whole_and_its_visitors_carry_on(postgres, tmp_path):
    file, url = tmp_path / "site.db", postgres.new_database()
    searches = [{}, {"query": "台北"}, {"query": "agent", "price": "paid"}]
    with InProcess(file) as site:
        register(site.person(), attendeeName='測試 \\N "x"')
        assert place_order(site) == "DEMO-001"
        midway = prepared(site, INTRO, "midway@example.com")
        saver = site.person(f"/events/{INTRO}")
        saved = saver.call("save_event", {"event_id": INTRO}, key="once")
        found = [site.person().call("search_events", each) for each in searches]
        eventually(lambda: site.count("outbox WHERE copy IS NOT NULL"))

    assert run("copy", url, "--db", file).status == 0
    assert contents(url) == contents(file)
    with InProcess(url) as moved:
        assert [moved.person().call("search_events", each) for each in searches] == found
        assert on(moved, midway).confirm()["data"]["remainingCapacity"] == 6
        assert on(moved, saver).call("save_event", {"event_id": INTRO}, key="once") == saved
        assert place_order(moved) == "DEMO-002"
        assert moved.problems() == []


def test_a_site_without_a_shop_gets_none_and_its_trail_starts_at_one(postgres, tmp_path):
    file, url = tmp_path / "site.db", postgres.new_database()
    with InProcess(file, demo=False) as site:
        add_event(site, INTRO)
    assert run("copy", url, "--db", file).status == 0
    assert contents(url).keys() == contents(file).keys()
    with InProcess(url, demo=False) as moved:
        register(moved.person())
        assert moved.rows("SELECT min(id) FROM handrail_audit") == [(1,)]


def test_a_target_that_has_tables_is_refused_untouched(site, postgres):
    url = postgres.new_database()
    with closing(Database(url)) as target:
        target.migrate()
    before = contents(url)
    assert "already has tables" in run("copy", url, "--db", site.database_url).failure
    assert contents(url) == before


@pytest.mark.parametrize(
    ("flaw", "complaint"),
    [
        ("UPDATE shop_products SET price = 'a lot'", "invalid input syntax"),
        ("CREATE TABLE notes (body)", "not Handrail's: notes"),
    ],
)
def test_a_copy_that_cannot_be_whole_leaves_the_target_empty(site, postgres, flaw, complaint):
    url = postgres.new_database()
    site.rows(flaw)
    assert complaint in run("copy", url, "--db", site.database_url).failure
    assert contents(url) == {}


def test_copy_goes_from_sqlite_to_postgresql_only(site, tmp_path):
    assert "postgresql://" in run("copy", tmp_path / "other.db", "--db", site.database_url).failure
    assert not (tmp_path / "other.db").exists()
