"""Case files that were written for `webmcp-evals` are replayed and graded as it would."""

from datetime import date, datetime

import pytest
from jsonschema import Draft202012Validator as Validator

from handrail_lab.cases.examples import example
from handrail_lab.cases.files import parse_cases
from handrail_lab.cases.matchers import NOT_FOUND, look_up, matches
from handrail_lab.grading import grade_trace
from handrail_lab.sites import SiteUnderTest
from handrail_lab.tools import ToolCall
from support.lab_frames import Framed
from support.lab_library import case, expect, serving

ANY, TEXT, NUMBER = {"$any": True}, {"$type": "string"}, {"$type": "number"}
BOOKING = {"guest": {"$pattern": "Ada.*King"}, "day": TEXT, "hour": TEXT, "seats": NUMBER}


@pytest.fixture
def book(run):
    with serving(Framed) as server:
        site = SiteUnderTest(server.url)
        yield lambda *calls, **more: run(case(*calls, startPath="/booking", **more), site=site)[0]


def test_form_without_autosubmit_is_pending_and_the_person_can_still_submit_it(book):
    booked = {"selector": "#booked", "text": "Booked for Ada King"}
    summary = book(
        expect("book", BOOKING, result="pending form submission"),
        expect("greet", result="Good evening"),
        expect("find_table"),
        expect("hold_table", {"id": {"$result": "find_table/tables/0/id"}}, result={"error": ANY}),
        expect={"ui": [{**booked, "count": 0}]},
        person={"afterwards": [{"click": "#book"}], "expect": {"ui": [booked]}},
    )
    assert (summary["verdict"], summary["layers"]["ui"]) == ("PASS", "pass"), summary["message"]
    assert summary["calls"][-1]["input"] == {"id": "t7"}


def test_form_that_its_page_submits_gives_its_own_result(book):
    summary = book(expect("hurry"), expect("book", BOOKING, result="Booked for Ada King"))
    assert summary["verdict"] == "PASS", summary["message"]


def test_form_waits_for_a_person_who_acts_during_the_call(book):
    # Slower than the wait after which a form counts as pending.
    hesitating = [{"press": "Shift"}] * 20
    summary = book(
        expect("book", BOOKING, result="Booked for Ada King"),
        person={"during": {"book": [*hesitating, {"click": "#book"}]}},
    )
    assert summary["verdict"] == "PASS", summary["message"]


def says(*texts, **more):
    return {"content": [{"type": "text", "text": text} for text in texts], **more}


@pytest.mark.parametrize(
    ("result", "accepted", "refused"),
    [
        (says("Saved", "Bye"), ["Saved", {"$contains": "Sav"}, says("Saved", "Bye")], ["Bye"]),
        (says('{"id": 1}'), ['{"id": 1}'], [{"id": 1}]),
        (says("Full", isError=True), [{"error": "Full"}, {"isError": True}], ["Full"]),
        ({"isError": True, "code": 7}, [{"error": '{"isError":true,"code":7}'}], [TEXT]),
        ('{"content": [{"text": "Twice encoded"}]}', ["Twice encoded"], ["Other"]),
        (says(""), [says("")], [""]),
        ({"content": "Plain"}, [{"content": "Plain"}], ["Plain"]),
    ],
    ids=repr,
)
def test_result_in_mcp_shape_matches_as_its_text_and_as_it_came(result, accepted, refused):
    def status(wanted):
        [written] = parse_cases([case(expect("save", result=wanted))], "test")
        return grade_trace(written, [ToolCall("save", {}, result)])[0].status

    assert {status(wanted) for wanted in accepted} == {"pass"}
    assert {status(wanted) for wanted in refused} == {"fail"}


def test_reference_reaches_the_wrapping_and_the_json_inside_it():
    earlier = [ToolCall("find", {}, says('{"id": "t7"}'))]
    assert look_up("find/id", earlier) == "t7"
    assert look_up("find/content/0/text", earlier) == '{"id": "t7"}'
    assert look_up("find/name", earlier) is NOT_FOUND


def text(**keywords):
    return {"type": "string", **keywords}


@pytest.mark.parametrize(
    ("matcher", "schema"),
    [
        *((TEXT, text(format=name)) for name in ("date", "email", "uuid", "ipv4", "ipv6")),
        (ANY, {"anyOf": [text(format="date"), {"type": "null"}]}),
        ({"$pattern": "^2031-03"}, text(format="date")),
        ({"$pattern": r"^\d{4}-\d{2}-\d{2}$"}, text(format="date")),
        ({"$contains": "ada"}, text(format="email")),
        (TEXT, text(pattern=r"^[A-Z]{3}-\d+$")),
        (TEXT, text(pattern=r"^[A-Z]+-\d+$", minLength=9)),
        ({"$contains": "42"}, text(pattern=r"^[A-Z]{3}-\d{4}$")),
        ({"$pattern": "a.*b"}, text(pattern=r"^\w+$")),
        (TEXT, text(minLength=20)),
        (TEXT, text(maxLength=2)),
        ({"$contains": "cake"}, text(minLength=12, maxLength=12)),
        (TEXT, {"oneOf": [{"const": 1}, {"const": "b"}]}),
        (ANY, {"$ref": "#/$defs/size"}),
        (ANY, {"allOf": [text(), {"minLength": 9}]}),
        (NUMBER, {"type": "integer", "minimum": 18}),
        (NUMBER, {"type": "integer", "exclusiveMaximum": -3}),
        (NUMBER, {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}),
        (NUMBER, {"type": ["integer", "null"], "minimum": 7, "multipleOf": 5}),
        ({"$gt": 2.5}, {"type": "integer"}),
        ({"$lte": 500}, {"type": "integer", "maximum": 10}),
        ({"$type": "array"}, {"type": "array", "items": text(format="date"), "minItems": 2}),
        (ANY, {"type": "array", "items": {"enum": [1, 2]}, "minItems": 2, "uniqueItems": True}),
        (ANY, {"type": "object", "properties": {"on": text(format="date")}, "required": ["on"]}),
    ],
    ids=repr,
)
def test_replay_chooses_a_value_that_the_schema_takes(matcher, schema):
    whole = {"properties": {"field": schema}, "$defs": {"size": {"enum": ["S", "L"]}}}
    chosen = example({"field": matcher}, whole, [])
    assert matches({"field": matcher}, chosen)
    Validator(whole, format_checker=Validator.FORMAT_CHECKER).validate(chosen)


def test_field_that_is_a_date_in_words_gets_a_day_to_come():
    fields = {"date": text(), "startDate": text(), "on": text(description="As YYYY-MM-DD.")}
    fields["update"] = text()
    chosen = example(dict.fromkeys(fields, TEXT), {"properties": fields}, [])
    assert chosen.pop("update") == "example"
    today = datetime.now().astimezone().date()
    assert all(date.fromisoformat(day) > today for day in chosen.values())


def test_case_may_ask_for_an_input_that_the_schema_refuses():
    schema = {"properties": {"seats": {"maximum": 8}, "on": text(format="date")}}
    assert example({"seats": {"$gt": 8}, "on": "soon"}, schema, []) == {"seats": 9, "on": "soon"}


@pytest.mark.parametrize(
    "schema",
    [
        text(pattern="(", minLength="3", format=7, enum="a"),
        text(minLength=10**12),
        {"type": [{}], "required": [[]], "multipleOf": 0, "anyOf": [3]},
        {"$ref": "#/properties/field"},
        {"$ref": "other.json#/size"},
        {"type": "object", "required": ["field"], "properties": {"field": {"$ref": "#"}}},
    ],
    ids=repr,
)
def test_schema_that_makes_no_sense_does_not_stop_a_replay(schema):
    whole = {"type": "object", "required": ["field"], "properties": {"field": schema}}
    assert matches({"field": TEXT}, example({"field": TEXT}, whole, []))
