"""A release's routes, tools, input fields, result fields and reasons are all still there."""

import math

import pytest

from . import tour
from .outside import read_json


@pytest.fixture(scope="module", params=["default", "route"])
def catalog(request):
    return request.param


@pytest.fixture(scope="module")
def then(release):
    return read_json(release / "tour.json")


@pytest.fixture(scope="module")
def now(release, catalog, tmp_path_factory):
    chosen = {"HANDRAIL_CATALOG": "route"} if catalog == "route" else {}
    return tour.take(release, tmp_path_factory.mktemp("tour"), **chosen)


def narrowings(old, new):
    """The ways in which a field's schema refuses what it used to accept."""
    for rule in ("type", "format", "pattern"):
        if rule in new and new[rule] != old.get(rule):
            yield rule
    if "enum" in new and not ("enum" in old and set(old["enum"]) <= set(new["enum"])):
        yield "enum"
    for rule in ("maximum", "exclusiveMaximum", "maxLength"):
        if new.get(rule, math.inf) < old.get(rule, math.inf):
            yield rule
    for rule in ("minimum", "exclusiveMinimum", "minLength"):
        if new.get(rule, -math.inf) > old.get(rule, -math.inf):
            yield rule


def test_every_page_still_answers_in_its_format(then, now):
    assert {path: now["pages"][path] for path in then["pages"]} == then["pages"]


def test_every_page_keeps_its_tools_and_they_accept_what_they_did(then, now):
    for stop, tools in then["catalogs"].items():
        assert set(tools) <= set(now["catalogs"][stop]), stop
        for name, old in tools.items():
            new = now["catalogs"][stop][name]
            assert set(new.get("required", [])) <= set(old.get("required", [])), (stop, name)
            for field, rules in old["properties"].items():
                assert field in new["properties"], (stop, name)
                assert not list(narrowings(rules, new["properties"][field])), (stop, name, field)


@pytest.mark.parametrize("catalog", ["route"], indirect=True)
def test_the_route_catalog_has_exactly_the_released_names_and_required_fields(then, now):
    def required(tools):
        return {name: set(schema.get("required", [])) for name, schema in tools.items()}

    for stop, tools in then["catalogs"].items():
        assert required(now["catalogs"][stop]) == required(tools), stop


def test_every_call_ends_as_it_did_and_keeps_its_fields(then, now):
    for step, old in then["results"].items():
        assert now["results"][step]["outcome"] == old["outcome"], step
        assert set(old["fields"]) - set(now["results"][step]["fields"]) == set(), step
