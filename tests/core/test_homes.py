"""Declaring an action's home, and which replies lead there."""

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Input, Refusal, SetupError, Site, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client


class Shelf(Input):
    name: str
    row: int | None = None


def look(call, shelf: Shelf):
    """Look at a shelf."""
    if shelf.name in ("locked", "full"):
        form = "look" if shelf.name == "full" else ""
        raise Refusal("CONFLICT", "REFUSED", "Not this shelf.", form=form)
    return {"name": shelf.name}


@pytest.fixture
def visit(tmp_path):
    """Opens a page whose one tool has this home, and binds these fields."""
    database = Database(tmp_path / "site.db")

    def open_page(home, **bound):
        site = Site(catalog=["look"])
        action = site.read(home=home)(look).bind(**bound)
        host = Host(site, database)

        def page(call, request):
            ui = Widgets(call)
            return HTMLResponse(ui.offer(action) + ui.form(action, caller=str))

        app = Starlette(routes=[*host.routes, host.page("/{path:path}", page)])
        return Client(TestClient(app)).open("/")

    yield open_page
    database.close()


@pytest.mark.parametrize(
    ("home", "complaint"),
    [
        ("/shelves/{title}", r"\{title\}, which is not a required field"),
        ("/shelves/{row}", r"\{row\}, which is not a required field"),
        ("/shelves/{}", "not a required field"),
        ("shelves", "a path on this site"),
        ("//example.org/", "a path on this site"),
        ("https://example.org/", "a path on this site"),
    ],
)
def test_a_home_that_cannot_work_stops_the_start(home, complaint):
    with pytest.raises(SetupError, match=complaint):
        Site(catalog=["look"]).read(home=home)(look)


def test_input_stays_inside_its_part_of_the_path(visit):
    agent = visit("/{name}")
    agent.call("look", {"name": "/example.org?a#b"})
    assert agent.path == "/%2Fexample.org%3Fa%23b"


@pytest.mark.parametrize("name", ["/example.org", "\\example.org", "\t/example.org"])
def test_a_function_cannot_send_the_tab_to_another_site(visit, name):
    agent = visit(lambda call, shelf: "/" + name)
    assert agent.call("look", {"name": "any"})["code"] == "INTERNAL_ERROR"
    assert agent.path == "/"


def test_only_a_refusal_that_names_a_form_moves_the_tab(visit):
    agent = visit("/shelves/{name}")
    assert agent.call("look", {"name": 7})["code"] == "INVALID_INPUT"
    assert agent.call("look", {"name": "locked"})["code"] == "CONFLICT"
    assert agent.path == "/"
    assert agent.call("look", {"name": "full"})["code"] == "CONFLICT"
    assert agent.path == "/shelves/full"


def test_a_persons_form_that_works_leaves_them_where_they_are(visit):
    person = visit("/shelves/{name}")
    assert person.submit("look", {"name": "poetry"})["ok"]
    assert person.path == "/"


def test_a_bound_field_may_be_repeated_but_not_changed(visit):
    agent = visit("/shelves/{name}", name="poetry", row=1)
    assert agent.call("look", {"name": "poetry", "row": 1})["data"] == {"name": "poetry"}
    for other in ({"name": "maps"}, {"row": 2}, {"row": True}, {"row": "1"}):
        refused = agent.call("look", other)
        assert (refused["reason"], refused["data"]["field"]) == ("INVALID_FIELD", *other)


@pytest.mark.parametrize("home", [None, lambda call, shelf: None])
def test_with_no_home_a_bound_field_is_refused_even_if_equal(visit, home):
    agent = visit(home, name="poetry")
    assert agent.call("look", {"name": "poetry"})["reason"] == "INVALID_FIELD"
    assert agent.call("look")["ok"]
