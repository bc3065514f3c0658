"""A transaction in a site's own SQLAlchemy session, however that was set up."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sqlalchemy import create_engine, event, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from handrail import SetupError
from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.ledgers.sqlalchemy.engines import parse_location
from handrail.ledgers.sqlalchemy.session import transact
from support.hosts.tables import Note, Person


@pytest.fixture(params=["default", "autocommit", "early begin"])
def engine(request, url):
    options = {"isolation_level": "AUTOCOMMIT"} if request.param == "autocommit" else {}
    if request.param == "early begin":
        options = {"connect_args": {"isolation_level": None}}
    engine = create_engine(url, **options)
    if request.param == "early begin":
        event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN"))
    upgrade_ledger(engine)
    yield engine
    engine.dispose()


def write(session, handler):
    def work(ledger):
        ledger.lock("someone")
        with ledger.savepoint():
            return handler(ledger.db)

    return transact(session, Job(work, writes=True))


def notes(db):
    return db.scalar(select(func.count(Note.id)))


def test_a_handlers_commit_is_undone_by_a_later_failure(engine):
    def handler(db):
        db.add(Note(text="a"))
        db.commit()
        db.rollback()

    with Session(engine) as session:
        with pytest.raises(RuntimeError, match="must not roll back"):
            write(session, handler)
        assert notes(session) == 0
        session.add(Note(text="the site's own"))
        session.commit()
    with Session(engine) as session:
        assert notes(session) == 1


def test_work_that_the_session_silently_undid_is_not_a_success(engine):
    def handler(db):
        db.add(Person(id=1))
        with contextlib.suppress(IntegrityError):
            db.flush()

    with Session(engine) as session, pytest.raises(RuntimeError, match="caught a database error"):
        write(session, handler)


def test_writers_that_have_read_take_turns(engine):
    have_read = Barrier(4)

    def request(_):
        with Session(engine) as session:
            session.get(Person, 1)
            have_read.wait()
            write(session, lambda db: db.add(Note(text=str(notes(db)))))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(request, range(4)))
    with Session(engine) as session:
        assert sorted(session.scalars(select(Note.text))) == ["0", "1", "2", "3"]


def test_what_was_loaded_before_the_lock_is_read_again(url):
    upgrade_ledger(engine := create_engine(url))
    with Session(engine, expire_on_commit=False) as session:
        session.add(note := Note(text="before"))
        session.commit()
        with engine.begin() as rival:
            rival.execute(update(Note).values(text="after"))
        assert write(session, lambda db: note.text) == "after"


def test_postgresql_in_autocommit_is_refused(postgres):
    engine = create_engine(parse_location(postgres.new_database()), isolation_level="AUTOCOMMIT")
    with Session(engine) as session, pytest.raises(SetupError, match="AUTOCOMMIT"):
        write(session, notes)
    engine.dispose()
