import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import CheckConstraint, event, inspect

from handrail import SetupError
from handrail.ledgers.outages import is_locked
from handrail.ledgers.sqlalchemy import Database, Migrations, lock
from handrail.ledgers.sqlalchemy import tables as ledger_tables
from handrail_sites.events import tables as events_tables
from handrail_sites.operations import apps
from handrail_sites.operations.apps import set_up, upgrade
from handrail_sites.shop import tables as shop_tables

DEFINITIONS = [ledger_tables.metadata, events_tables.metadata, shop_tables.metadata]
TABLES = [table for metadata in DEFINITIONS for table in metadata.sorted_tables]


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        yield database


def write_revision(folder, number, statement):
    earlier = f"{number - 1:04}" if number > 1 else None
    (folder / f"{number:04}_step.py").write_text(
        f"from alembic import op\nrevision = '{number:04}'\ndown_revision = {earlier!r}\n"
        f"def upgrade():\n    op.execute({statement!r})\n"
    )


def test_migrations_make_exactly_the_tables_that_the_code_defines(database):
    def is_defined_in_code(name, kind, _):
        return kind != "table" or not (name.startswith("search_") or name.endswith("_version"))

    set_up(database, demo=True)
    with database.transaction(writes=False) as db:
        context = MigrationContext.configure(db, opts={"include_name": is_defined_in_code})
        assert compare_metadata(context, DEFINITIONS) == []
        # Alembic compares none of these.
        stored = inspect(db)
        for table in TABLES:
            key = stored.get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            checks = {each.name for each in table.constraints if isinstance(each, CheckConstraint)}
            assert {each["name"] for each in stored.get_check_constraints(table.name)} == checks


def test_an_upgrade_that_fails_halfway_changes_nothing(database, tmp_path):
    notes = Migrations("notes", tmp_path)
    write_revision(tmp_path, 1, "CREATE TABLE notes (id integer)")
    database.migrate(notes)
    write_revision(tmp_path, 2, "ALTER TABLE notes ADD COLUMN body text")
    write_revision(tmp_path, 3, "DROP TABLE missing")
    with pytest.raises(Exception, match="missing"):
        database.migrate(notes)
    with database.transaction(writes=False) as db:
        assert notes.current(db) == "0001"
        assert [column["name"] for column in inspect(db).get_columns("notes")] == ["id"]


def write_as_alembic_does(folder, revision, earlier, name=None):
    (folder / (name or f"{revision}_step.py")).write_text(
        f"from alembic import op\nrevision: str = {revision!r}\n"
        f"down_revision: str | tuple | None = {earlier!r}\n"
        f"def upgrade():\n    op.execute('CREATE TABLE made_{revision} (id integer)')\n"
    )


def current(database, migrations):
    with database.transaction(writes=False) as db:
        return migrations.current(db)


def test_revisions_with_alembics_own_ids_are_applied_in_their_order(database, tmp_path):
    notes = Migrations("notes", tmp_path)
    for revision, earlier, name in (
        ("f3a9", None, None),
        ("0b1c", "f3a9", None),
        ("77de", "0b1c", "2026_01_05_1200-77de_dated.py"),
    ):
        write_as_alembic_does(tmp_path, revision, earlier, name)
        database.migrate(notes)
        assert current(database, notes) == revision
    (tmp_path / "2026_01_05_1200-77de_dated.py").unlink()
    with pytest.raises(SetupError, match="77de, which a newer release made"):
        database.migrate(notes)


def test_a_revision_whose_id_is_computed_is_not_skipped(database, tmp_path):
    notes = Migrations("notes", tmp_path)
    write_as_alembic_does(tmp_path, "f3a9", None)
    database.migrate(notes)
    source = "revision = 'ab' * 2\ndown_revision = 'f3a9'\ndef upgrade(): ...\n"
    (tmp_path / "computed.py").write_text(source)
    database.migrate(notes)
    assert current(database, notes) == "abab"


def test_no_head_or_several_are_refused_until_they_are_merged(database, tmp_path):
    notes = Migrations("notes", tmp_path)
    with pytest.raises(SetupError, match="no Alembic revisions"):
        database.migrate(notes)
    write_as_alembic_does(tmp_path, "aa", None)
    write_as_alembic_does(tmp_path, "ff", "aa")
    database.migrate(notes)
    write_as_alembic_does(tmp_path, "cc", "aa")
    with pytest.raises(SetupError, match="several heads: cc, ff"):
        database.migrate(notes)
    write_as_alembic_does(tmp_path, "bb", ("cc", "ff"))
    database.migrate(notes)
    assert current(database, notes) == "bb"


def test_an_ordinary_start_does_not_import_alembic(tmp_path):
    write_as_alembic_does(tmp_path, "ff", None)
    write_as_alembic_does(tmp_path, "aa", "ff")
    start = (
        "import pathlib, sys; from handrail.ledgers.sqlalchemy import Database, Migrations; "
        "folder = pathlib.Path(sys.argv[1]); "
        "Database(folder / 'site.db').migrate(Migrations('notes', folder)); "
        "print('alembic' in sys.modules)"
    )
    command = [sys.executable, "-c", start, tmp_path]
    assert [subprocess.check_output(command).strip() for _ in range(2)] == [b"True", b"False"]


def test_starts_in_the_very_same_moment_upgrade_once(database, database_url, tmp_path):
    notes, together = Migrations("notes", tmp_path), threading.Barrier(4)
    write_revision(tmp_path, 1, "CREATE TABLE notes (id integer)")
    database.migrate(notes)
    write_revision(tmp_path, 2, "INSERT INTO notes VALUES (1)")

    def start(_):
        with closing(Database(database_url)) as own:
            own.migrate()
            together.wait(60)
            own.migrate(notes)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    with database.transaction(writes=False) as db:
        assert db.exec_driver_sql("SELECT count(*) FROM notes").scalar() == 1


def test_a_start_outwaits_another_upgrade_that_is_longer_than_the_lock_time_out(
    database, database_url, monkeypatch
):
    database.migrate()
    timed_out = threading.Event()
    with closing(Database(database_url)) as other, ThreadPoolExecutor(1) as pool:
        short = "PRAGMA busy_timeout=20" if "sqlite" in database_url else "SET lock_timeout=20"
        event.listen(other.engine, "connect", lambda connection, _: connection.execute(short))
        monkeypatch.setattr(apps, "is_locked", lambda error: timed_out.set() or is_locked(error))
        with database.transaction() as db:
            lock(db, "migrations")
            start = pool.submit(upgrade, other)
            assert timed_out.wait(60)
        start.result()
    with database.transaction(writes=False) as db:
        assert events_tables.MIGRATIONS.is_applied(db)


def test_every_commit_is_synced_to_disk(database):
    # Killing a process cannot show this: what it wrote is safe in the kernel's cache.
    question = {
        "sqlite": ("PRAGMA synchronous", 2),
        "postgresql": ("SHOW synchronous_commit", "on"),
    }
    statement, wanted = question[database.engine.name]
    with database.transaction() as db:
        assert db.exec_driver_sql(statement).scalar() == wanted


def test_a_database_that_cannot_hold_chinese_is_refused(postgres):
    url = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    with closing(Database(url)) as database, pytest.raises(SetupError, match="UTF8"):
        database.migrate()
