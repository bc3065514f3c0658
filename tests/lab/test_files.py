import json

import pytest

from handrail_lab.cases.files import read_cases, read_script
from handrail_lab.errors import LabError
from handrail_lab.evaluation import choose
from support.lab_cli import saved
from support.lab_library import case, expect

UPSTREAM_CASE = {
    "name": "續借",
    "messages": [
        {"role": "user", "type": "message", "content": "幫我續借"},
        {"role": "model", "type": "functioncall", "name": "loans", "arguments": {}},
        {"role": "user", "type": "functionresponse", "name": "loans", "response": {"result": []}},
    ],
    "expectedCall": [
        {"unordered": [{"functionName": "renew", "mockOutput": {}, "result": {"$any": True}}]},
        {"functionName": "loans", "arguments": None, "optional": True},
    ],
}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_case_file_is_read_however_it_was_saved(tmp_path, encoding):
    text = json.dumps([UPSTREAM_CASE], ensure_ascii=False, indent=2).replace("\n", "\r\n")
    (tmp_path / "evals.json").write_bytes(text.encode(encoding))
    [read] = read_cases(tmp_path / "evals.json")
    assert (read.id, read.prompt) == ("續借", UPSTREAM_CASE["messages"])


def test_case_without_id_goes_by_its_name_or_its_place(tmp_path):
    nameless = {**UPSTREAM_CASE, "name": None}
    cases = read_cases(saved(tmp_path / "e.json", [UPSTREAM_CASE, nameless, UPSTREAM_CASE]))
    assert [each.id for each in cases] == ["續借", "case-2", "續借 #2"]


@pytest.mark.parametrize(
    ("broken", "named"),
    [
        ({"messages": []}, "messages: "),
        ({"messages": [{"role": "robot", "content": "hi"}]}, "messages[0].role: "),
        ({"answer": "Yes"}, "answer: unknown field (facts go in expect.answer)"),
        ({"turns": []}, "turns: unknown field (later turns go in then)"),
        ({"then": ["Yes"]}, "then[0]: should be an object"),
        ({"forbidenTools": []}, "forbidenTools: unknown field"),
        ({"expectedCall": [{"arguments": {}}]}, "expectedCall[0]: should be an object with one of"),
        ({"expectedCall": [{"ordered": [expect(7)]}]}, "expectedCall[0].ordered[0].functionName"),
        ({"expectedCall": [expect("a", [])]}, "arguments: should be an object"),
        ({"expectedCall": [expect("a", {"q": {"$regex": "a"}})]}, "$regex is not a matcher"),
        ({"expectedCall": [expect("a", {"q": {"$pattern": "("}})]}, "not a regular expression"),
        ({"expectedCall": [expect("a", {"q": {"$gt": "1"}})]}, "$gt takes a number"),
        ({"expectedCall": [expect("a", {"q": {"$type": "int"}})]}, "$type takes one of"),
        ({"grade": "result"}, "grade: "),
        ({"grade": "outcome"}, "'BAD'): a case graded by outcome needs something to check"),
        ({"grade": "outcome", "expect": {"ui": []}}, "needs something to check"),
        ({"grade": "outcome", "person": {"expect": {"url": "/"}}}, "never checked"),
        ({"expect": {"url": "books"}}, "expect.url: should be a matcher, or an address"),
        ({"setup": [{"clik": "a"}]}, "setup[0]: should be an object with one of: goto, click"),
        ({"expect": {"server": [{"get": "/"}]}}, "expect.server[0]: needs equals or unchanged"),
    ],
)
def test_broken_case_is_named_with_its_field(tmp_path, broken, named):
    with pytest.raises(LabError) as refusal:
        read_cases(saved(tmp_path / "e.json", [case(), {**case(id="BAD"), **broken}]))
    assert "case 2 ('BAD')" in str(refusal.value)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON at line 1"),
        (b"[\n{,}]", "not JSON at line 2, column 2"),
        (b"[]", "one or more cases"),
        (b"[3]", "case 1 should be an object"),
        (b"[NaN]", "NaN is not a JSON value"),
        (b'[{"id": "a", "id": "b"}]', "'id' appears 2 times"),
        ('["台北"]'.encode("big5"), "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (json.dumps([case(), case()]).encode(), "2 cases have the id 'CASE'"),
    ],
    ids=range(9),
)
def test_unreadable_case_file_says_why(tmp_path, content, cause):
    (tmp_path / "e.json").write_bytes(content)
    with pytest.raises(LabError, match=cause):
        read_cases(tmp_path / "e.json")


def test_only_a_case_graded_by_outcome_may_leave_out_its_calls(tmp_path):
    bare = {"messages": UPSTREAM_CASE["messages"], "expect": {"url": "/loans"}}
    [read] = read_cases(saved(tmp_path / "e.json", [{**bare, "grade": "outcome"}]))
    assert read.expected == []
    with pytest.raises(LabError, match="expectedCall: Field required"):
        read_cases(saved(tmp_path / "e.json", [bare]))


def test_broken_script_names_the_case_and_field(tmp_path):
    with pytest.raises(LabError, match=r'ORD-01\[0\]\.name: Field required.*"answer"'):
        read_script(saved(tmp_path / "s.json", {"ORD-01": [{"input": {}}]}))


def test_script_runs_the_cases_that_it_covers_and_no_unknown_one(tmp_path):
    cases = read_cases(saved(tmp_path / "e.json", [case(id="A"), case(id="B")]))
    assert [each.id for each in choose(cases, [], {"B": []})] == ["B"]
    with pytest.raises(LabError, match="no calls for the case 'A'"):
        choose(cases, ["A"], {"B": []})
    with pytest.raises(LabError, match=r"no case 'C'\. The cases are: A, B"):
        choose(cases, [], {"C": []})
