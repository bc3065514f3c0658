import pytest

from handrail_lab.cases.examples import example
from handrail_lab.cases.matchers import matches
from handrail_lab.errors import LabError
from handrail_lab.tools import ToolCall

# What is expected, a value that it accepts, and values that it refuses.
MEANINGS = [
    ("Tokyo", "Tokyo", ["tokyo", None]),
    (1, 1.0, [True, "1"]),
    (False, False, [0, None]),
    (None, None, [0, ""]),
    ({"a": 1}, {"a": 1, "extra": 2}, [{}, {"a": 2}, [1]]),
    ({}, {"a": 1}, [[], None]),
    (["a", "b"], ["a", "b"], [["b", "a"], ["a"], ["a", "b", "c"], "ab"]),
    ({"a": [{"$gt": 1}]}, {"a": [2]}, [{"a": [1]}]),
    ({"$ref": 1, "a": 2}, {"$ref": 1, "a": 2}, [{"a": 2}]),
    ({"$pattern": "b+c"}, "abbcd", ["ac", 5]),
    ({"$pattern": r"^\d{4}-\d\d$"}, "2031-03", ["2031-03\n", "２０３１-03"]),
    ({"$pattern": "(?i)^colou?r$"}, "COLOR", ["colours"]),
    ({"$pattern": "(?gi)^(?<city>taipei|台北)[$]"}, "Taipei$", ["Taipei"]),
    ({"$pattern": r"\bMCP\b"}, "學MCP課", ["WebMCP"]),
    ({"$contains": "Ginno"}, "at Ginno's", ["ginno", ["Ginno"]]),
    ({"$gt": 0}, 0.5, [0, "1", True]),
    ({"$gte": 2}, 2, [1.9]),
    ({"$lt": 2}, 1, [2, None]),
    ({"$lte": 2}, 2, [2.1]),
    ({"$gt": 1, "$lt": 2}, 1.5, [1, 2]),
    ({"$type": "string"}, "", [1]),
    ({"$type": "number"}, 1.5, [True, "1"]),
    ({"$type": "boolean"}, False, [0]),
    ({"$type": "array"}, [], [{}]),
    ({"$type": "object"}, {}, [[], None]),
    ({"$type": "null"}, None, [0]),
    ({"$anyOf": [{"a": 1}, {"b": {"$gt": 1}}]}, {"b": 2}, [{"a": 2}, {"b": 1}]),
    ({"a": {"$any": True}}, {"a": None}, [{}]),
]


@pytest.mark.parametrize(("expected", "accepted", "refused"), MEANINGS, ids=repr)
def test_matcher_accepts_what_it_describes_and_nothing_else(expected, accepted, refused):
    assert matches(expected, accepted)
    assert [value for value in refused if matches(expected, value)] == []


@pytest.mark.parametrize("expected", [meaning[0] for meaning in MEANINGS], ids=repr)
def test_replay_finds_a_value_for_every_matcher(expected):
    assert matches(expected, example(expected, None, []))


def test_replay_prefers_a_value_that_the_schema_allows():
    schema = {"properties": {"size": {"enum": ["S", "XL"]}, "count": {"type": "integer"}}}
    expected = {"size": {"$contains": "L"}, "count": {"$any": True}}
    assert example(expected, schema, []) == {"size": "XL", "count": 1}


def test_replay_asks_for_an_example_when_it_finds_no_value():
    with pytest.raises(LabError, match='"example"'):
        example({"$gt": 2, "$lt": 1}, None, [])


def test_result_matcher_wants_the_value_that_the_tool_last_returned():
    earlier = [ToolCall("search", {}, {"ids": [name]}) for name in ("old", "new")]
    wanted = {"$result": "search/ids/0"}
    assert matches(wanted, "new", earlier)
    assert not matches(wanted, "old", earlier)
    assert not matches({"$result": "search/ids/1"}, None, earlier)
