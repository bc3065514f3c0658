"""Input that comes from the site itself: an Undo's, and a page's query."""

import pytest
import wtforms
from django.utils.datastructures import MultiValueDict
from pydantic import BaseModel, Field
from starlette.datastructures import QueryParams
from werkzeug.datastructures import MultiDict

from handrail import Clearable, Input, Site
from handrail.testing.markup import Markup
from support.inputs import offering


class Adding(Input):
    id: int
    count: int = 1
    note: Clearable[str | None] = None


class AddingForm(wtforms.Form):
    id = wtforms.IntegerField()
    count = wtforms.IntegerField(default=1)


class Change(BaseModel):
    title: str | None = None
    is_done: bool = False
    tags: list[str] = Field(default_factory=list)


def undone(person, name, values):
    assert person.call(name, values)["ok"]
    form = Markup(person.response.json()["notice"]).forms[0]
    reply = person.http.post(form.url, data=form.hidden, headers={"accept": "application/json"})
    return reply.json()["result"]["data"]


def test_undo_gets_the_defaults_that_the_change_had(tmp_path):
    site = Site(catalog=["add", "add_model", "add_form", "add_few"])

    @site.write(tool=False)
    def take(call, id: int, count: int):
        return {"taken": count}

    @site.write(tool=False)
    def take_many(call, id: int, count: int = 10):
        return {"taken": count}

    @site.write(undo=take)
    def add(call, id: int, count: int = 1):
        """Add."""

    @site.write(undo=take)
    def add_model(call, given: Adding):
        """Add."""

    @site.write(undo=take, form=AddingForm)
    def add_form(call, form):
        """Add."""

    @site.write(undo=take_many)
    def add_few(call, id: int, count: int = 1):
        """Add."""

    with offering(tmp_path, site, add, add_model, add_form, add_few) as person:
        for name in site.catalog:
            assert undone(person, name, {"id": 7}) == {"taken": 1}, name


def test_undo_leaves_out_of_a_partial_update_what_the_change_left_out(tmp_path):
    site = Site(catalog=["change"])

    @site.write(tool=False, clearable=["title"])
    def change_back(call, id: int, given: Change):
        return {"set": sorted(given.model_fields_set)}

    @site.write(undo=change_back, clearable=["title"])
    def change(call, id: int, given: Change):
        """Change."""

    with offering(tmp_path, site, change) as person:
        assert undone(person, "change", {"id": 7}) == {"set": []}
        assert undone(person, "change", {"id": 7, "title": None}) == {"set": ["title"]}


def as_djangos(pairs):
    return MultiValueDict({name: MultiDict(pairs).getlist(name) for name, _ in pairs})


@pytest.mark.parametrize("kind", [as_djangos, QueryParams, MultiDict])
def test_a_page_reads_with_every_value_of_a_repeated_parameter(tmp_path, kind):
    site = Site(catalog=["visit"])

    class Search(Input):
        words: str
        rooms: list[int] = Field(default_factory=list)

    @site.read(tool=False)
    def find(call, search: Search):
        return search

    @site.read()
    def visit(call, rooms: list[str]):
        """Read as a page would."""
        return call.read(find, kind([("words", "quiet"), *(("rooms", room) for room in rooms)]))

    with offering(tmp_path, site, visit) as person:
        for sent, read in (["1", "2"], [1, 2]), (["12"], [12]), ([""], []):
            assert person.call("visit", {"rooms": sent})["data"] == {
                "words": "quiet",
                "rooms": read,
            }
