"""However a handler tries to end the transaction, a call is committed whole or not at all."""

import contextlib
import secrets

import pytest
from sqlalchemy import insert, select, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from handrail import Input, Refusal, Site, Summary, Update
from support.hosts.running import deployed, new_database
from support.hosts.tables import Note, Person

pytestmark = pytest.mark.filterwarnings("ignore:.*transaction already deassociated")


def connection_of(db):
    return db.connection() if isinstance(db, Session) else db


def django():
    from django.db import connection, transaction

    return connection, transaction


def cursor_of(db):
    return django()[0].cursor() if isinstance(db, str) else connection_of(db).connection.cursor()


def add(db, word):
    if isinstance(db, str):
        cursor_of(db).execute("INSERT INTO notes (text) VALUES (%s)", [word])
    elif isinstance(db, Session):
        db.add(Note(text=word))
    else:
        db.execute(insert(Note).values(text=word))


def in_block(begin):
    def move(db, word):
        with begin(db):
            add(db, word)

    return move


def then(end):
    def move(db, word):
        add(db, word)
        if isinstance(db, Session):
            db.flush()
        end(db)

    return move


def begin_and_commit(db, word):
    db.begin()
    add(db, word)
    db.commit()


def own_session(db, word):
    with Session(bind=connection_of(db)) as session:
        session.add(Note(text=word))
        session.commit()


def undone_block(db, word):
    with contextlib.suppress(IntegrityError), db.begin():
        add(db, word)
        db.execute(insert(Person).values(id=1))
    add(db, word)


def roll_back_and_go_on(db, word):
    cursor_of(db).execute("ROLLBACK")
    cursor_of(db).execute(f"INSERT INTO notes (text) VALUES ('{word}')")


def commit_on_driver(db):
    pooled = connection_of(db).connection
    pooled.dbapi_connection.commit()


def script(db):
    cursor = cursor_of(db)
    getattr(cursor, "executescript", cursor.execute)("SELECT 1; COMMIT")


RAW = {
    "COMMIT": then(lambda db: cursor_of(db).execute("COMMIT")),
    "END": then(lambda db: cursor_of(db).execute("/* done */ end transaction")),
    "ROLLBACK": roll_back_and_go_on,
    "script": then(script),
}
WORKS = {
    "begin": in_block(lambda db: db.begin()),
    "begin_nested": in_block(lambda db: db.begin_nested()),
    "begin, commit": begin_and_commit,
    "block that fails": undone_block,
    "commit": then(lambda db: db.commit()),
    "transaction's commit": then(lambda db: db.get_transaction().commit()),
    "connection's commit": then(lambda db: connection_of(db).commit()),
    "connection's begin": in_block(lambda db: connection_of(db).begin()),
    "pooled connection's commit": then(lambda db: connection_of(db).connection.commit()),
    "own session": own_session,
}
FAILS = RAW | {
    "rollback": then(lambda db: db.rollback()),
    "close": then(lambda db: db.close()),
    "connection's close": then(lambda db: connection_of(db).close()),
    "pooled connection's close": then(lambda db: connection_of(db).connection.close()),
    "driver's commit": then(commit_on_driver),
    "COMMIT as text": then(lambda db: db.execute(text("COMMIT"))),
}
# A refusal or a prepare half does roll back, so these fail only where the work would be kept.
ROLLS_BACK = {
    "transaction's rollback": then(lambda db: db.get_transaction().rollback()),
    "pooled connection's rollback": then(lambda db: connection_of(db).connection.rollback()),
}
SESSION_FAILS = {
    "commit beneath": then(lambda db: db.connection().get_transaction().commit()),
    "release beneath": then(lambda db: db.connection().get_nested_transaction().commit()),
}
SESSION_WORKS = {"savepoint's commit": then(lambda db: db.get_nested_transaction().commit())}
DJANGO_WORKS = {
    "atomic": in_block(lambda db: django()[1].atomic()),
    "transaction.commit": then(lambda db: django()[1].commit()),
}
DJANGO_FAILS = RAW | {
    "transaction.rollback": then(lambda db: django()[1].rollback()),
    "set_autocommit": then(lambda db: django()[1].set_autocommit(True)),
    "durable": in_block(lambda db: django()[1].atomic(durable=True)),
    "Django's close": then(lambda db: django()[0].close()),
    "Django's driver": then(lambda db: django()[0].connection.commit()),
}
OTHERS = {
    "add": add,
    "add and flush": then(lambda db: None),
    "nothing": lambda db, word: cursor_of(db).execute("SELECT count(*) FROM notes"),
}
MOVES = WORKS | FAILS | ROLLS_BACK | SESSION_WORKS | SESSION_FAILS | DJANGO_WORKS | DJANGO_FAILS


class Wish(Input):
    move: str
    word: str
    where: str = "handler"


def declare(slow):
    site = Site(catalog=["look", "change", "prepare_change"])

    def play(where, call, wish):
        if wish.where == where:
            (MOVES | OTHERS)[wish.move](call.db, wish.word)

    @site.read(slow=slow)
    def look(call, wish: Wish):
        """Read."""
        play("handler", call, wish)

    @site.write(slow=slow)
    def change(call, wish: Wish):
        """Write."""
        play("handler", call, wish)
        play("refusal", call, wish)
        if wish.where == "refusal":
            raise Refusal("CONFLICT", "REFUSED", "No.")

    @change.view
    def show(call, wish, output):
        play("view", call, wish)
        return Update()

    @site.consequential(slow=slow)
    def prepare_change(call, wish: Wish):
        """Prepare."""
        play("prepare", call, wish)
        return Summary("Sure?")

    @prepare_change.commit
    def commit(call, wish):
        play("commit", call, wish)

    def lock_a_row(db, word):
        if isinstance(db, Session):
            db.scalar(select(Person).filter_by(id=1).with_for_update()).id = 1

    def refuse_in_own_session(db, word):
        with Session(bind=connection_of(db)) as session, session.begin():
            session.add(Note(text=word))
            session.flush()
            raise Refusal("CONFLICT", "REFUSED", "No.")

    OTHERS.update({"lock": lock_a_row, "refuse in own session": refuse_in_own_session})
    return site


WAYS = [
    ("starlette", "sqlite"),
    ("starlette slow", "sqlite"),
    ("starlette", "postgresql"),
    ("starlette loop", "postgresql"),
    ("flask", "sqlite"),
    ("fastapi", "postgresql"),
    ("fastapi_async", "sqlite"),
    ("fastapi_async", "postgresql"),
    ("django", "sqlite"),
    ("django", "postgresql"),
]


@pytest.fixture(scope="module", params=WAYS, ids=" on ".join)
def site(request, tmp_path_factory):
    way, database = request.param
    host, _, manner = way.partition(" ")
    options = {"on_loop": True} if manner == "loop" else {}
    url = new_database(request, database, tmp_path_factory)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDRAIL_RATE_LIMIT", "false")
        with deployed(host, url, site=declare(slow=manner == "slow"), **options) as deployment:
            deployment.host = host
            deployment.works, deployment.fails = {
                "starlette": (WORKS, FAILS),
                "django": (DJANGO_WORKS, DJANGO_FAILS),
            }.get(host, (WORKS | SESSION_WORKS, FAILS | SESSION_FAILS))
            deployment.rolls_back = {} if host == "django" else ROLLS_BACK
            yield deployment


def wish(move, where="handler"):
    return {"move": move, "word": secrets.token_hex(6), "where": where}


def test_ordinary_code_that_commits_as_it_goes_writes_once_for_one_key(site):
    person = site.person()
    for move in site.works:
        for where in ("handler", "view"):
            asked, receipts = wish(move, where), site.count("handrail_receipts")
            codes = [person.call("change", asked, key=asked["word"])["code"] for _ in range(2)]
            assert codes == ["SUCCESS", "SUCCESS"], asked
            assert site.notes(asked["word"]) == 1, asked
            assert site.count("handrail_receipts") == receipts + 1, asked


def test_what_ordinary_code_committed_is_undone_by_a_refusal_and_in_a_prepare_half(site):
    person = site.person()
    for move in site.works:
        refused, prepared, committed = (wish(move, at) for at in ("refusal", "prepare", "commit"))
        assert person.call("change", refused)["reason"] == "REFUSED", move
        assert person.call("prepare_change", prepared)["code"] == "CONFIRMATION_REQUIRED", move
        person.decline()
        person.call("prepare_change", committed)
        assert person.confirm()["ok"], move
        kept = [site.notes(asked["word"]) for asked in (refused, prepared, committed)]
        assert kept == [0, 0, 1], move


def test_what_cannot_work_fails_and_commits_nothing(site):
    person = site.person()
    for move in site.fails | site.rolls_back:
        for where in ("handler", "view", "prepare", "commit"):
            asked, receipts = wish(move, where), site.count("handrail_receipts")
            result = person.call(
                "change" if where in ("handler", "view") else "prepare_change", asked
            )
            if where == "commit":
                result = person.confirm()
            if person.summary:
                person.decline()
            if (where, move in site.rolls_back) != ("prepare", True):
                assert result["code"] == "INTERNAL_ERROR", asked
            assert site.notes(asked["word"]) == 0, asked
            assert site.count("handrail_receipts") == receipts, asked
    assert person.call("change", wish("add"))["ok"]


def test_a_read_keeps_nothing_however_it_commits(site):
    person = site.person()
    for move in site.works | site.fails | site.rolls_back:
        asked = wish(move)
        person.call("look", asked)
        assert person.call("change", wish("add"))["ok"], move
        assert site.notes(asked["word"]) == 0, move


@pytest.mark.parametrize("move", ["add", "add and flush"])
def test_a_read_that_writes_fails_on_starlette_and_is_warned_of_elsewhere(site, move, caplog):
    result = site.person().call("look", wish(move))
    if site.host == "starlette":
        assert result["code"] == "INTERNAL_ERROR"
    else:
        assert result["ok"] and "A read changed the database" in caplog.text


def test_a_read_that_wrote_nothing_is_not_warned_of(site, caplog):
    person = site.person()
    for move in ("nothing", "lock"):
        assert person.call("change", wish("add"))["ok"]
        assert person.call("look", wish(move))["ok"]
    assert "A read changed the database" not in caplog.text


def test_a_refusal_inside_a_block_of_the_handlers_own_is_still_a_refusal(site):
    asked = wish("atomic", "refusal") if site.host == "django" else wish("refuse in own session")
    assert site.person().call("change", asked)["reason"] == "REFUSED"
    assert site.notes(asked["word"]) == 0
