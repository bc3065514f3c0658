"""What a signature cannot show: the released options, attributes and widgets at work."""

from datetime import timedelta

import pytest
from pydantic import Field
from sqlalchemy import Connection
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import (
    Action,
    Call,
    Input,
    Offer,
    Output,
    Passkeys,
    Refusal,
    Settings,
    SetupError,
    Site,
    Summary,
    Update,
)
from handrail.hosts.starlette import Host, Templates
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client

PAGE = """
{{ ui.offer(*tools, state={"shelf": "A"}) }}
{% call ui.form(remove, state={"shelf": "B"}, class_="quiet", data_plain="") %}
  <input name="book_id" value="{{ ui.entered('book_id') }}">{{ ui.error("book_id") }}
{% endcall %}
{% call ui.form(passkeys.add) %}{% endcall %}{% call ui.form(passkeys.turn_off) %}{% endcall %}
<a href="{{ ui.in_language('zh-TW') }}">{{ _("Language") }}</a>
<link rel="stylesheet" href="{{ static('site.css') }}">
{{ ui.notices() }}{{ ui.timeline() }}{{ ui.console() }}
"""

site = Site(catalog=["find", "locked", "keep", "borrow", "pay"], locales=[])
passkeys = Passkeys(site, allow=lambda call: True, account_name=lambda call: "reader")


class Book(Input):
    book_id: int | None = Field(None, description="Which book.")


class Found(Output):
    book_id: int | None
    on_shelf: str


@site.read(anonymous=True, untrusted=True, slow=True, label="Look for a book")
def find(call, book: Book):
    """Find a book."""
    assert isinstance(call, Call) and isinstance(call.db, Connection)
    assert (call.language, call.settings.wait, call.confirmation) == ("en", 7, None)
    assert call.person and call.now.utcoffset() == timedelta(0) and hasattr(call, "user")
    if book.book_id == 0:
        raise Refusal("NOT_FOUND", "NO_BOOK", "No such book.", "Look again.", data={"tried": 0})
    return Found(book_id=book.book_id, on_shelf=call.state["shelf"])


@find.view
def show(call, book, output):
    regions = {"book": f"Book {call.data['bookId']} is here"}
    return Update(regions, {"book": output.book_id}, (find.bind(book_id=2),), {"shelf": "C"})


@site.read(allow=lambda call: False)
def locked(call):
    """Nobody may."""


@site.write(tool=False)
def remove(call, book: Book):
    call.tell(call.say("Taken off %(shelf)s.", shelf=call.state["shelf"]), undo=False)
    call.go("/?removed")


@site.write(undo=remove, prepares=True, label="Keep a book", done="It is kept.")
def keep(call, book: Book):
    """Keep a book."""
    call.about(book.book_id, "Middlemarch")


@site.consequential(waits=True, passkey="enrolled")
def borrow(call, book: Book):
    """Borrow a book."""
    return Summary(
        "Borrow it?",
        {"Book": "Middlemarch"},
        "For a week.",
        confirm="Take it",
        decline="Leave it",
        resolved=Book(book_id=5),
        expires_at=call.now + timedelta(minutes=5),
        changed=False,
        data={"days": 7},
    )


@borrow.commit
def lend(call, book: Book):
    return {"bookId": book.book_id, "confirmed": bool(call.confirmation)}


@site.consequential(passkey="always")
def pay(call):
    """Pay a fine."""
    return Summary("Pay?")


@pay.commit
def settle(call):
    return None


@pytest.fixture
def person(tmp_path):
    (tmp_path / "static").mkdir()
    (tmp_path / "static/site.css").write_text("")
    (tmp_path / "home.html").write_text(PAGE)
    templates = Templates(tmp_path, static=[tmp_path / "static"])
    tools = [find.asking("book_id"), locked, keep, borrow, pay]

    def home(call, request):
        context = {"tools": tools, "remove": remove, "passkeys": passkeys}
        return HTMLResponse(templates.render(call, "home.html", **context))

    database = Database(tmp_path / "library.db")
    settings = Settings(wait=7, base_url="http://localhost")
    host = Host(site, database, templates=templates, settings=settings)
    app = Starlette(routes=[*host.routes, host.page("/", home)])
    with TestClient(app, base_url="http://localhost") as http:
        yield Client(http).open("/")
    database.close()


def test_declarations_give_actions_and_offers_or_a_setup_error():
    assert isinstance(find, Action)
    for offer in (find.bind(book_id=1), find.asking("book_id"), find.as_form()):
        assert isinstance(offer, Offer)
    with pytest.raises(SetupError):
        Site(catalog=[]).read(colour="red")


def test_options_shape_the_catalog(person):
    assert set(person.tools) == set(site.catalog)
    assert set(person.tools["find"]) >= {"name", "description", "inputSchema", "annotations", "url"}
    assert person.tools["find"]["inputSchema"]["required"] == ["book_id"]
    assert person.tools["find"]["annotations"]["untrustedContentHint"]
    assert person.tools["borrow"]["annotations"]["consequentialHint"]


def test_a_read_gets_its_call_and_its_view_changes_the_page(person):
    found = person.call("find", {"book_id": 1})["data"]
    assert (found["bookId"], found["onShelf"]) == (1, "A")
    assert "Book 1 is here" in person.response.text
    assert list(person.tools) == ["find"]
    found = person.call("find")["data"]
    assert (found["bookId"], found["onShelf"]) == (2, "C")


def test_refusals_keep_their_shape(person):
    assert (
        person.call("find", {"book_id": 0}).items()
        >= {
            "ok": False,
            "code": "NOT_FOUND",
            "reason": "NO_BOOK",
            "message": "No such book.",
            "nextAction": "Look again.",
            "retryable": False,
            "data": {"tried": 0},
        }.items()
    )
    assert person.call("locked")["reason"] == "PERMISSION_DENIED"
    assert person.call("pay")["reason"] == "PASSKEY_REQUIRED"


def test_a_write_has_its_notice_undo_and_place_on_the_timeline(person):
    assert person.call("keep", {"book_id": 1})["ok"]
    assert "It is kept." in person.response.text
    assert "remove" in person.response.text
    assert "Keep a book" in person.open("/").text
    assert "Middlemarch" in person.text


def test_a_form_carries_its_attributes_and_state(person):
    for markup in ('class="quiet"', "data-plain", "lang=zh-TW", "site.css"):
        assert markup in person.response.text
    assert person.submit("remove", {"book_id": 1})["ok"]
    assert "Taken off B." in person.response.text
    assert "/?removed" in person.response.text


def test_a_summary_takes_all_its_keywords(person):
    assert person.call("borrow")["data"].items() >= {"status": "pending", "days": 7}.items()
    for words in ("Borrow it?", "Middlemarch", "For a week.", "Take it", "Leave it"):
        assert words in person.summary.text
    assert person.call("keep", {"book_id": 1})["reason"] == "CONFIRMATION_OPEN"
    assert person.confirm()["data"] == {"bookId": 5, "confirmed": True}
