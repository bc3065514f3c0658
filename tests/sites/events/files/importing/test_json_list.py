import json

import pytest

from support.event_files import events_of, problem_of, problems_of, rows_of

TALK = {"id": "a", "title": "Talk", "startsAt": "2031-03-08T14:00:00+08:00"}


@pytest.mark.parametrize("document", [[TALK], TALK, {"events": [TALK]}])
def test_json_is_known_by_its_content(document):
    (event,) = events_of(json.dumps(document, indent=2).encode("utf-16"), "download")
    assert (event.id, event.starts_at.isoformat()) == ("a", TALK["startsAt"])


def test_null_clears_a_field_and_an_absent_key_states_nothing():
    (row,) = rows_of(json.dumps([{"id": "a", "capacity": None, "venue": ""}]))
    assert row.stated == {"id": "a", "capacity": None, "venue": ""}


def test_cancelled_state_cancels_without_a_status():
    assert events_of(json.dumps([TALK | {"state": "cancelled"}]))[0].status == "cancelled"


def test_bad_values_are_reported_by_position_and_key():
    items = [TALK | {"capacity": 1.234}, 7, TALK | {"venue": ["Hall"]}, TALK | {"title": "\ud83d"}]
    problems = problems_of(json.dumps(items), "events.json")
    assert [(p.row, p.column) for p in problems] == [
        (1, "capacity"),
        (2, ""),
        (3, "venue"),
        (4, "title"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"id": "a", "tit', "cut short at line 2"),
        ("[" * 100_000, "must be a list"),
        ("[" + "9" * 5000 + "]", "must be a list"),
        ('"events"', "must be a list"),
        ('[{"id": "a", "id": "b"}]', '"id" twice'),
    ],
    ids=["truncated", "deep", "huge number", "no list", "repeated key"],
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    assert cause in problem_of(text, "events.json").message
