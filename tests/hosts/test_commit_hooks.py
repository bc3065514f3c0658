"""A site's SQLAlchemy commit hooks, written as a blog's search index usually is."""

from contextlib import suppress

import pytest
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from handrail import Call, Input, Refusal, Site, Summary
from support.hosts.running import deployed
from support.hosts.tables import Note

site = Site(catalog=["post", "look", "prepare_post"])


class Post(Input):
    how: str


def write(db, how):
    if how == "in a block":
        with db.begin():
            db.add(Note(text="first"))
        return
    db.add(Note(text="first"))
    if how != "with no commit":
        db.commit()
    if how == "twice":
        db.add(Note(text="second"))
        db.commit()
    if how == "and then a mistake":
        with suppress(IntegrityError), db.begin_nested():
            db.add(Note(text=None))
    if how == "and then a second thought":
        with suppress(LookupError), db.begin_nested():
            db.add(Note(text="second"))
            db.commit()
            raise LookupError
    if how == "refused":
        raise Refusal("CONFLICT", "NO", "No.")


@site.write()
def post(call: Call, given: Post):
    """Post."""
    write(call.db, given.how)


@post.view
def query_afterwards(call, given, output):
    call.db.query(Note).count()


@site.read()
def look(call: Call, given: Post):
    """Look."""
    if given.how:
        write(call.db, given.how)


@site.consequential()
def prepare_post(call: Call, given: Post):
    """Prepare."""
    return Summary("Post?")


@prepare_post.commit
def publish(call: Call, given: Post):
    write(call.db, given.how)


@pytest.fixture(scope="module", params=["flask", "fastapi", "fastapi_async"])
def deployment(request, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('blog') / 'site.db'}"
    with deployed(request.param, url, site=site) as running:
        yield running


@pytest.fixture
def person(deployment):
    person = deployment.person()
    person.call("look", {"how": ""})  # by now the page's own transaction is over
    return person


@pytest.fixture
def heard(deployment, person):
    calls = []

    def before(session):
        session.changes = list(session.new)
        calls.append("before")

    def after(session):
        stored = [deployment.count("notes WHERE id = :id", id=note.id) for note in session.changes]
        calls.append([note.text for note in session.changes] if all(stored) else "too early")
        session.changes = None

    event.listen(Session, "before_commit", before)
    event.listen(Session, "after_commit", after)
    yield calls
    event.remove(Session, "before_commit", before)
    event.remove(Session, "after_commit", after)


@pytest.mark.parametrize("how", ["with a commit", "with no commit", "in a block"])
def test_hooks_hear_of_a_write_once_and_see_what_it_added(person, heard, how):
    assert person.call("post", {"how": how}, key="k")["ok"]
    assert person.call("post", {"how": how}, key="k")["ok"]
    assert heard == ["before", ["first"]]


def test_a_handler_that_commits_twice_has_both_changes_heard_of(person, heard):
    person.call("post", {"how": "twice"})
    assert heard == ["before", "before", ["first"], ["second"]]


@pytest.mark.parametrize("how", ["and then a mistake", "and then a second thought"])
def test_after_commit_does_not_hear_of_the_sites_own_savepoint_that_was_undone(person, heard, how):
    assert person.call("post", {"how": how})["ok"]
    assert heard == ["before", "before", ["first"]]


def test_hooks_hear_of_a_confirmation_and_not_of_a_preparation_or_a_decline(person, heard):
    person.call("prepare_post", {"how": "with a commit"})
    person.decline()
    person.call("prepare_post", {"how": "with a commit"})
    person.call("look", {"how": ""})
    assert heard == []
    assert person.confirm()["ok"]
    assert heard == ["before", ["first"]]


@pytest.mark.parametrize(("tool", "how"), [("post", "refused"), ("look", "in a block")])
def test_after_commit_never_follows_a_change_that_was_undone(person, heard, tool, how):
    person.call(tool, {"how": how})
    assert heard == ["before"]


def test_a_hook_that_fails_after_the_commit_leaves_the_success(person, caplog):
    def broken(session):
        raise ConnectionError("the index is away")

    event.listen(Session, "after_commit", broken)
    try:
        assert person.call("post", {"how": "with a commit"})["ok"]
    finally:
        event.remove(Session, "after_commit", broken)
    assert "the index is away" in caplog.text
