"""An import is planned with no lock held, and saved only if the plan still holds."""

import pickle
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import text

from handrail import Refusal
from handrail_sites.events.files import elsewhere, importing
from handrail_sites.events.organiser.importing import kept_plans, previews, saving, uploading
from support.commands import run
from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event, organiser, stored_event, upload
from support.sites import InProcess

UPDATE = f"id,venue,capacity\n{MEETUP},Roof,1\n"


@pytest.fixture
def load(tmp_path):
    def load(site, content):
        (file := tmp_path / "events.csv").write_text(content)
        return run("events", "import", file, "--db", site.database_url)

    return load


@pytest.fixture
def meanwhile(monkeypatch):
    """Things that happen, one after each of the command's plans."""
    happenings, plan_import = [], importing.plan_import

    def planned(*arguments, **options):
        plan = plan_import(*arguments, **options)
        if happenings:
            happenings.pop()()
        return plan

    monkeypatch.setattr(importing, "plan_import", planned)
    return happenings


@pytest.fixture
def every_file_is_long(monkeypatch):
    monkeypatch.setattr(uploading, "_SHORT", 0)
    monkeypatch.setattr(previews, "read_events", None)  # so this process can plan nothing


def test_an_edit_made_while_the_command_plans_is_kept(database_url, load, meanwhile):
    with InProcess(database_url, demo=False) as site:
        add_event(site)
        meanwhile.append(lambda: change_event(site, title="Renamed"))
        load(site, UPDATE)
        assert (stored_event(site).title, stored_event(site).venue) == ("Renamed", "Roof")


def test_whoever_registers_while_the_command_plans_is_told_and_counted(site, load, meanwhile):
    add_event(site)
    meanwhile.append(lambda: register(site.person(), MEETUP))
    load(site, UPDATE)
    assert "Roof" in mailbox(site, ATTENDEE["email"], "Event changed")[0].text

    change_event(site, capacity=5)
    meanwhile.append(lambda: register(site.person(), MEETUP, email="second@example.com"))
    assert "A capacity of 1" in load(site, UPDATE).failure


def test_on_postgresql_saving_locks_other_imports_out_and_only_the_events_it_changes(
    postgres, load, monkeypatch
):
    found = {}

    def look(*_):
        with site.database.transaction() as db:
            found["free"] = list(db.scalars(text("SELECT id FROM events FOR UPDATE SKIP LOCKED")))
            found["named"] = db.scalar(
                text("SELECT count(*) FROM pg_locks WHERE locktype = :kind"), {"kind": "advisory"}
            )

    monkeypatch.setattr(saving.ReadyImport, "save", look)
    with InProcess(postgres.new_database(), demo=False) as site:
        add_event(site)
        add_event(site, "other")
        load(site, UPDATE)
    assert found["free"] == ["other"] and found["named"]


def test_the_same_file_again_needs_no_write_lock(tmp_path, load):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        load(site, UPDATE)
        with closing(sqlite3.connect(site.database_url)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "1 unchanged" in load(site, UPDATE).output
        assert site.count("handrail_audit WHERE action = 'import_events'") == 1


def test_an_import_of_several_batches_is_whole_and_can_be_searched(site, load, monkeypatch):
    monkeypatch.setattr(saving, "_BATCH", 2)
    rows = "".join(f"e{day},Origami,2031-03-0{day} 14:00,fold-{day}\n" for day in range(5, 0, -1))
    load(site, f"id,title,start,slug\n{rows}")
    assert site.person().call("search_events", {"query": "origami"})["data"]["total"] == 5
    assert site.count("event_slugs WHERE slug LIKE 'fold-%'") == 5


def test_a_long_upload_is_planned_elsewhere_and_any_worker_imports_it(
    database_url, every_file_is_long
):
    with InProcess(database_url, demo=False) as site, InProcess(database_url, demo=False) as other:
        add_event(site)
        boss = upload(organiser(site), UPDATE)
        register(site.person(), MEETUP)
        boss.http, cookies = other.person().http, boss.http.cookies
        boss.http.cookies = cookies
        boss.submit("import_events")
        assert "People affected: 1." in boss.summary.text
        assert boss.confirm()["ok"] and stored_event(site).venue == "Roof"
        kept_plans.remove_unneeded(site.database)
        assert not list(kept_plans._folder(site.database.engine).iterdir())


def test_on_sqlite_a_long_upload_is_never_planned_under_the_lock(tmp_path, every_file_is_long):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        boss = upload(organiser(site), UPDATE)
        boss.submit("import_events")
        change_event(site, title="Renamed")
        assert outcome(boss.confirm()) == ("CONFLICT", "IMPORT_REFUSED")
        assert (stored_event(site).title, stored_event(site).venue) == ("Renamed", "")


def test_a_plan_that_the_site_did_not_write_is_not_unpickled(tmp_path, every_file_is_long):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        boss = upload(organiser(site), UPDATE)
        (plan,) = (tmp_path / "site.db-plans").iterdir()
        signature = plan.read_bytes().partition(b"\n")[0]
        plan.write_bytes(signature + b"\n" + pickle.dumps("Not a plan"))
        assert outcome(boss.submit("import_events")) == ("CONFLICT", "IMPORT_REFUSED")


def test_a_reading_that_dies_or_finds_no_room_says_so(site, every_file_is_long, monkeypatch):
    def killed(*_):
        raise elsewhere.Unfinished

    monkeypatch.setattr(uploading, "read_elsewhere", killed)
    monkeypatch.setattr(uploading, "_PLANS_AT_ONCE", room := threading.BoundedSemaphore())
    boss = upload(organiser(site), UPDATE)
    assert "was cut short" in boss.text
    assert room.acquire(blocking=False)
    assert "being read already" in boss.open(boss.response.url.path).text


def test_an_import_that_fails_in_a_later_batch_leaves_nothing(site, load, monkeypatch):
    def taken(_db, events):
        if events:
            raise Refusal("INVALID_INPUT", "INVALID_FIELD", "Taken.")

    monkeypatch.setattr(saving, "_BATCH", 1)
    monkeypatch.setattr(saving.slugs, "keep", taken)
    rows = "e1,One,2031-03-01 14:00,\ne2,Two,2031-03-02 14:00,two\n"
    assert "Nothing was imported" in load(site, f"id,title,start,slug\n{rows}").failure
    assert site.count("events WHERE id IN ('e1', 'e2')") == 0


def test_of_two_imports_at_once_the_later_adds_no_twin(site, load, meanwhile):
    rows = "title,start\nOrigami,2031-03-01 14:00\n"
    meanwhile.append(lambda: load(site, rows))
    load(site, rows)
    assert site.count("handrail_audit WHERE action = 'import_events'") == 1
    assert site.rows("SELECT revision FROM events WHERE title = 'Origami'") == [(0,)]


def test_a_long_upload_asks_its_questions_and_is_planned_anew_for_other_options(
    site, every_file_is_long
):
    start = add_event(site, venue="Hall").starts_at
    file = f"title,start,venue\nMonthly meetup,{start:%Y-%m-%d %H:%M},Roof\n"
    boss = upload(organiser(site), file)
    assert "Rows that resemble an event: 1" in boss.text
    path = upload(boss, "id,title,start\nspring,Spring,2031-03-08 14:00\n").response.url.path
    boss.open(f"{path}?status=published").submit("import_events")
    assert boss.confirm()["ok"] and stored_event(site, "spring").status == "published"
