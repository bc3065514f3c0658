from unittest.mock import Mock

import pytest

from handrail_lab.cases.files import parse_cases
from handrail_lab.grading import Check, first_failure, grade_trace, layer_statuses
from handrail_lab.network import Network
from handrail_lab.tools import ToolCall
from support.lab_library import case, expect

A, B, C, D = map(expect, "abcd")
MAYBE_A = expect("a", optional=True)
BUSY = {"ok": False, "retryable": True}
EXPIRED = {"ok": False, "retryable": False}


def failure(expected, calls, **fields):
    """The failure class, or None. A letter stands for a plain call to the tool of that name."""
    calls = [ToolCall(call, {}) if isinstance(call, str) else call for call in calls]
    [parsed] = parse_cases([case(*expected, **fields)], "test")
    found = first_failure(grade_trace(parsed, calls))
    return found and found.kind


@pytest.mark.parametrize(
    ("expected", "passing", "failing"),
    [
        ([], [""], ["a"]),
        ([A, B], ["ab"], ["", "a", "ba", "abb"]),
        ([MAYBE_A, B], ["ab", "b"], ["a", "ba", "aab"]),
        ([MAYBE_A, A], ["a", "aa"], ["", "aaa"]),
        ([{"ordered": [A, B]}, C], ["abc"], ["bac", "ac"]),
        ([{"unordered": [A, B]}, C], ["abc", "bac"], ["acb", "aac", "bc"]),
        ([{"unordered": [MAYBE_A, B]}, C], ["bc", "abc", "bac"], ["ac", "bca"]),
        ([{"unordered": [{"ordered": [A, B]}, C]}], ["abc", "cab"], ["acb", "bac"]),
        ([{"ordered": [A, {"unordered": [B, C]}]}, D], ["abcd", "acbd"], ["bacd", "abdc"]),
    ],
)
def test_groups_allow_exactly_their_orders(expected, passing, failing):
    assert [trace for trace in passing + failing if not failure(expected, trace)] == passing


def test_loose_matcher_does_not_take_the_call_that_a_strict_one_needs():
    group = {"unordered": [expect("a", {"n": {"$gt": 0}}), expect("a", {"n": 1})]}
    assert failure([group], [ToolCall("a", {"n": 1}), ToolCall("a", {"n": 2})]) is None


def test_large_unordered_group_is_graded_without_trying_every_order():
    group = {"unordered": [expect("a", {"n": n}) for n in range(40)]}
    assert failure([group], [ToolCall("a", {"n": n}) for n in reversed(range(40))]) is None


@pytest.mark.parametrize(
    ("expected", "calls", "kind"),
    [
        ([A], [ToolCall("ghost", {}, offered=False), "a"], "catalog_compliance"),
        ([A, B], ["b", "c", ToolCall("a", {}, offered=False)], "catalog_compliance"),
        ([A], "b", "tool_selection"),
        ([A, B], "a", "tool_selection"),
        ([A, B], "abb", "tool_selection"),
        ([A, B], "bac", "tool_selection"),
        ([A, B, C], "acb", "tool_order"),
        ([A, B, C], "ac", "tool_order"),
        ([A, B, C], ["a", ToolCall("c", {}, EXPIRED), "b", "c"], "tool_order"),
        ([expect("a", {"n": 1})], [ToolCall("a", {"n": 2})], "arguments"),
        ([expect("a", {"n": 1}), B], [ToolCall("a", {"n": 2}, EXPIRED)], "arguments"),
        ([MAYBE_A, expect("a", {"n": 1})], "a", "arguments"),
        ([expect("a", {}, exact=True)], [ToolCall("a", {"id": "guessed"})], "arguments"),
        ([expect("a", {}, exact=True)], [ToolCall("a", {"id": None})], None),
        ([A], [ToolCall("a", "{not json", error="The input is not a JSON object.")], "arguments"),
        ([A], [ToolCall("a", {}, EXPIRED)] * 2, "recovery"),
        ([A, A], [ToolCall("a", {}, BUSY)], "recovery"),
        ([A, A, MAYBE_A], [ToolCall("a", {}, BUSY), *"aaa"], "recovery"),
        ([A, A], [ToolCall("a", {"q": 1}, BUSY), ToolCall("a", {"q": 2})], "recovery"),
        ([expect("a", result={"ok": True})], [ToolCall("a", {}, EXPIRED)], "state"),
        ([A], [ToolCall("a", {}, error="The tool threw")], "state"),
    ],
)
def test_each_mistake_gets_its_own_class(expected, calls, kind):
    assert failure(expected, calls) == kind


def test_forbidden_tool_fails_even_where_it_is_optional():
    assert failure([MAYBE_A], "a", forbiddenTools=["a"]) == "tool_selection"


def test_layer_passes_only_when_all_of_it_was_seen():
    checks = [
        Check("trace", "pass", ""),
        Check("ui", "unobserved", ""),
        Check("ui", "fail", ""),
        Check("server", "pass", ""),
        Check("server", "unobserved", ""),
    ]
    assert layer_statuses(checks) == {
        "trace": "pass",
        "ui": "fail",
        "network": "unobserved",
        "server": "unobserved",
        "answer": "unobserved",
    }


@pytest.mark.parametrize(("decision", "commits"), [("confirm", 1), ("decline", 0), ("withdraw", 0)])
def test_only_a_confirmation_counts_as_a_commit(decision, commits):
    profile = Mock()
    network = Network(profile, None)
    requested = dict(each.args for each in profile.on.call_args_list)["request"]
    body = f"intent=abc&decision={decision}".encode()
    requested(Mock(method="POST", url="http://site/_handrail/confirmations", post_data_buffer=body))
    assert len(network.commits()) == commits
