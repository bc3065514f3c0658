from dataclasses import replace

import pytest

from handrail_lab.lint import lint
from handrail_lab.tools import Tool

TEXT = {"type": "string", "description": "A word."}


def closed(**properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


SOUND = Tool("search_books", "Find books by a word.", closed(query=TEXT), {"readOnlyHint": True})
WRITES = {"readOnlyHint": False}


def rules(*catalog):
    return [finding.rule for finding in lint(catalog)]


def test_tool_that_uses_its_whole_budget_has_no_finding():
    schema = closed(email={**TEXT, "description": "d" * 150})
    assert rules(replace(SOUND, name="n" * 30, description="d" * 500, schema=schema)) == []


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"name": "n" * 31}, "name-budget"),
        ({"description": "d" * 501}, "description-budget"),
        ({"description": " "}, "missing-description"),
        ({"schema": closed(q={**TEXT, "description": "d" * 151})}, "parameter-budget"),
        ({"schema": closed(q={**TEXT, "type": "text"})}, "invalid-schema"),
        ({"schema": {**closed(), "type": "array"}}, "invalid-schema"),
        ({"schema": {**closed(), "required": ["q"]}}, "invalid-schema"),
        ({"schema": {**closed(), "properties": 3, "$schema": []}}, "invalid-schema"),
        ({"schema": closed(q={"type": "string"})}, "undescribed-parameter"),
        (
            {"schema": closed(q={"description": "Q.", "items": closed(n={})})},
            "undescribed-parameter",
        ),
        ({"schema": {"type": "object"}}, "open-schema"),
        ({"schema": closed(q={"description": "Q.", "properties": {"n": TEXT}})}, "open-schema"),
        ({"schema": closed(user_id=TEXT)}, "identity-as-input"),
        ({"schema": closed(sessionToken=TEXT)}, "identity-as-input"),
        ({"name": "shelve", "annotations": {}}, "missing-hints"),
        ({"annotations": WRITES}, "missing-hints"),
        ({"name": "payInvoice", "annotations": WRITES}, "missing-hints"),
        ({"name": "delete_book"}, "contradictory-hints"),
        ({"annotations": {"readOnlyHint": True, "consequentialHint": True}}, "contradictory-hints"),
    ],
)
def test_each_fault_has_its_rule(change, rule):
    assert rules(replace(SOUND, **change)) == [rule]


def test_form_tool_is_not_blamed_for_what_a_form_cannot_say():
    schema = {"type": "object", "properties": {"query": TEXT}}
    assert rules(replace(SOUND, schema=schema, annotations={}, is_form=True)) == []


def test_twins_overlap_by_name_or_by_description():
    by_name = replace(SOUND, name="findBook", description="Look through the shelves.")
    by_description = replace(SOUND, name="catalogue")
    assert rules(SOUND, by_name) == rules(SOUND, by_description) == ["overlapping-tools"]


def test_each_copy_of_a_framed_widget_is_told_of_its_overlap_once():
    copies = [replace(SOUND, name=f"find_frame{n}", frame_origin="http://a") for n in range(5)]
    assert rules(*copies) == ["overlapping-tools"] * 4


def test_opposites_do_not_overlap():
    words = "one book, given by its number, in the list of the reader who is signed in right now"
    pair = [Tool(f"{verb}_book", f"{verb} {words}", closed(), WRITES) for verb in ("add", "remove")]
    assert rules(*pair) == []
