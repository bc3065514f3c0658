"""A text within its own limit fits the request, on every host."""

import json
from typing import Annotated

import pytest
from pydantic import Field

from handrail import Input, Site
from handrail.testing.conformance.deployment import form_for
from support.hosts.running import HOSTS, deployed, new_database

LONGEST = 20_000
JSON = {"accept": "application/json"}


class Essay(Input):
    text: Annotated[str, Field(max_length=LONGEST)]


class Book(Input):
    text: Annotated[str, Field(max_length=50_000_000)]


def library():
    site = Site(catalog=["add_essay", "add_book"])

    @site.write()
    def add_essay(call, essay: Essay):
        """Add an essay."""
        return {"length": len(essay.text)}

    @site.write()
    def add_book(call, book: Book):
        """Add a book."""
        return {"length": len(book.text)}

    @site.write(tool=False, max_upload=10)
    def add_picture(call, essay: Essay):
        return {"length": len(essay.text)}

    return site


@pytest.fixture(scope="module", params=HOSTS)
def site(request, tmp_path_factory):
    database = new_database(request, "sqlite", tmp_path_factory)
    with deployed(request.param, database, site=library()) as running:
        yield running


def post(person, action, text, **more):
    form = form_for(person, action)
    response = person.http.post(form.url, data=form.hidden | {"text": text}, headers=JSON, **more)
    return response.json()["result"]


@pytest.mark.parametrize("character", ["茶", "🍵"])
def test_the_longest_text_arrives_by_form_tool_and_upload(site, character):
    person, text, whole = site.person(), character * LONGEST, {"length": LONGEST}
    assert post(person, "add_essay", text)["data"] == whole
    assert post(person, "add_picture", text, files={"file": ("a.png", b"x")})["data"] == whole
    escaped = person.http.post(
        person.tools["add_essay"]["url"],
        content=json.dumps({"input": {"text": text}}),
        headers={"x-csrf-token": person.csrf_token, "idempotency-key": character.encode().hex()},
    )
    assert escaped.json()["result"]["data"] == whole


def test_a_text_past_its_limit_is_named_and_a_body_far_past_it_is_not_read(site):
    person = site.person()
    assert post(person, "add_essay", "茶" * (LONGEST + 1))["data"] == {"field": "text"}
    refused = post(person, "add_essay", "茶" * 2 * LONGEST)
    assert refused["reason"] == "TOO_LARGE" and "64 KB" not in refused["message"]


def test_no_declaration_lifts_the_limit_past_a_megabyte(site):
    person = site.person()
    assert post(person, "add_book", "a" * 1_000_000)["ok"]
    assert post(person, "add_book", "a" * 1_050_000)["reason"] == "TOO_LARGE"
