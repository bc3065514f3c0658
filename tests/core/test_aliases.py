"""A field is accepted under the name that its schema advertises, whatever Python calls it."""

import contextlib

import pytest
from pydantic import AliasChoices, AliasPath, ConfigDict, Field, create_model
from pydantic.alias_generators import to_camel
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Input, SetupError, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client


class Camel(Input):
    model_config = ConfigDict(alias_generator=to_camel)


def model(field, base=Input):
    return create_model("Given", __base__=base, book_id=(str, field))


MODELS = {
    "alias": model(Field(alias="bookId")),
    "validation alias": model(Field(validation_alias="bookId")),
    "both ways": model(Field(validation_alias="bookId", serialization_alias="other")),
    "choices": model(Field(validation_alias=AliasChoices("bookId", "isbn"))),
    "generator": model(Field(), Camel),
}


@contextlib.contextmanager
def offering(tmp_path, site, offer):
    def page(call, request):
        ui = Widgets(call)
        return HTMLResponse(ui.offer(offer) + ui.form(offer, caller=str))

    database = Database(tmp_path / "site.db")
    host = Host(site, database)
    with TestClient(Starlette(routes=[*host.routes, host.page("/", page)])) as http:
        yield Client(http).open("/")
    database.close()


def lending(given):
    site = Site(catalog=["prepare_loan"])

    @site.consequential()
    def prepare_loan(call, loan: given):
        """Open the summary of a loan."""
        return Summary("Borrow?", {"Book": loan.book_id}, resolved=loan)

    prepare_loan.commit(lambda call, loan: {"lent": loan.book_id})
    return site, prepare_loan


@pytest.mark.parametrize("given", MODELS.values(), ids=MODELS)
def test_the_advertised_name_works_from_tool_and_form_to_commit(tmp_path, given):
    with offering(tmp_path, *lending(given)) as client:
        assert list(client.tools["prepare_loan"]["inputSchema"]["properties"]) == ["bookId"]
        assert client.call("prepare_loan", {"book_id": "b1"})["data"]["field"] == "book_id"
        client.call("prepare_loan", {"bookId": "b1"})
        assert client.confirm()["data"] == {"lent": "b1"}
        client.submit("prepare_loan", {"bookId": "b2"})
        assert client.confirm()["data"] == {"lent": "b2"}


@pytest.mark.parametrize("given", MODELS.values(), ids=MODELS)
def test_a_page_binds_it_by_its_name_in_python(tmp_path, given):
    site, prepare_loan = lending(given)
    with offering(tmp_path, site, prepare_loan.bind(book_id="b1")) as client:
        assert client.tools["prepare_loan"]["inputSchema"]["properties"] == {}
        client.call("prepare_loan")
        assert client.confirm()["data"] == {"lent": "b1"}


class ByName(Input):
    model_config = ConfigDict(populate_by_name=True)


@pytest.mark.parametrize(
    "given",
    [
        model(Field(validation_alias="bookId"), ByName),
        model(Field(validation_alias=AliasChoices("bookId", "book_id"))),
    ],
)
def test_another_spelling_is_accepted_but_cannot_get_round_a_binding(tmp_path, given):
    site, prepare_loan = lending(given)
    with offering(tmp_path, site, prepare_loan) as client:
        client.submit("prepare_loan", {"book_id": "b1"})
        assert client.confirm()["data"] == {"lent": "b1"}
    with offering(tmp_path, site, prepare_loan.bind(book_id="b1")) as client:
        assert client.call("prepare_loan", {"book_id": "b2"})["reason"] == "INVALID_FIELD"


def test_a_nested_model_is_bound_under_its_own_aliases(tmp_path):
    book = MODELS["both ways"]
    site, prepare_loan = lending(create_model("Given", __base__=Input, book_id=(book, ...)))
    with offering(tmp_path, site, prepare_loan.bind(book_id=book(bookId="b1"))) as client:
        assert client.call("prepare_loan")["code"] == "CONFIRMATION_REQUIRED"


def test_a_field_that_no_caller_could_give_is_refused_at_start_up():
    with pytest.raises(SetupError, match="No caller could give book_id"):
        lending(model(Field(validation_alias=AliasPath("books", 0))))


@pytest.mark.parametrize(("name", "alias"), [("user_id", "uid"), ("owner", "userId")])
def test_an_alias_does_not_hide_a_field_that_names_the_user(name, alias):
    field = (str, Field(validation_alias=AliasChoices(alias, name)))
    with pytest.raises(SetupError, match="choose who it acts as"):
        lending(create_model("Given", __base__=Input, **{name: field}))


@pytest.mark.parametrize("alias", ["alias", "validation_alias"])
def test_a_field_that_goes_by_offset_pages_the_result(tmp_path, alias):
    site = Site(catalog=["list_books"])

    class Page(Input):
        skip: int = Field(0, **{alias: "offset"})

    @site.read()
    def list_books(call, page: Page):
        """List the books."""
        return {"books": list(range(page.skip, 2000))}

    with offering(tmp_path, site, list_books) as client:
        data = client.call("list_books", {"offset": 7})["data"]
    assert data["books"][0] == 7 and data["nextOffset"] == 7 + len(data["books"])
