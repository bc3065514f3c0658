"""From what was observed to a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, get_args

from handrail_lab.cases.case import Case, ExpectedCall, flatten
from handrail_lab.cases.matchers import matches
from handrail_lab.cases.trajectory import Progress, follow
from handrail_lab.text import as_json
from handrail_lab.tools import ToolCall

Layer = Literal["trace", "ui", "network", "server", "answer"]
Status = Literal["fail", "unobserved", "pass"]
FailureClass = Literal[
    "catalog_compliance",
    "human_confirmation",
    "tool_selection",
    "tool_order",
    "arguments",
    "recovery",
    "state",
    "answer",
]
LAYERS: tuple[Layer, ...] = get_args(Layer)
_SOUND_TRACE = {
    "trace": "The calls are the expected ones.",
    "outcome": "Every call was in the catalog, and none was forbidden.",
}


@dataclass(frozen=True)
class Check:
    layer: Layer
    status: Status
    message: str
    # What a failure of this check is called.
    kind: FailureClass = "state"
    # A judge's opinion, where every other check is a rule.
    model_labelled: bool = False

    def to_json(self) -> dict[str, Any]:
        mark = {"modelLabelled": True} if self.model_labelled else {}
        return {"layer": self.layer, "status": self.status, "message": self.message, **mark}


def checked(layer: Layer, holds: bool, message: str, kind: FailureClass = "state") -> Check:
    return Check(layer, "pass" if holds else "fail", message, kind)


def layer_statuses(checks: Sequence[Check]) -> dict[Layer, Status]:
    """A layer passes only if something was checked on it and all of that was seen to hold."""
    return {
        layer: min(
            (check.status for check in checks if check.layer == layer),
            key=get_args(Status).index,
            default="unobserved",
        )
        for layer in LAYERS
    }


def first_failure(checks: Sequence[Check]) -> Check | None:
    failures = (check for check in checks if check.status == "fail")
    return min(failures, key=lambda check: get_args(FailureClass).index(check.kind), default=None)


def grade_trace(
    case: Case, calls: Sequence[ToolCall], arranged: Sequence[ToolCall] = ()
) -> list[Check]:
    """Grade the agent's calls. `arranged` are the set-up's, which `$result` may refer to."""
    faults = list(_strays(case, calls))
    if case.grade == "trace":
        faults += [*_departures(case, calls, arranged), *_changed_retries(calls)]
    checks = off_catalog(calls)
    checks += [Check("trace", "fail", message, kind) for kind, message in faults]
    return checks or [Check("trace", "pass", _SOUND_TRACE[case.grade])]


def unproven(case: Case, checks: Sequence[Check]) -> str | None:
    """Why a case that rests on its outcome alone cannot pass, though nothing was seen to fail."""
    # The outcome is on the page and the server, and a replay reaches it without a word.
    outcome = [check for check in checks if check.layer != "answer"]
    blind = [check.message for check in outcome if check.status == "unobserved"]
    if case.grade == "outcome" and blind and not first_failure(checks):
        return f"The outcome could not be checked. {blind[0]}"
    return None


def off_catalog(calls: Sequence[ToolCall]) -> list[Check]:
    labels = [_label(calls, index) for index, call in enumerate(calls) if not call.offered]
    return [
        Check("trace", "fail", f"{label} is not in the page's catalog.", "catalog_compliance")
        for label in labels
    ]


Fault = tuple[FailureClass, str]


def _strays(case: Case, calls: Sequence[ToolCall]) -> Iterator[Fault]:
    wanted = {node.function_name for node in flatten(case.expected)}
    for index, call in enumerate(calls):
        if call.name in case.forbidden_tools:
            yield "tool_selection", f"{_label(calls, index)} is forbidden in this case."
        elif case.grade == "trace" and call.name not in wanted:
            yield "tool_selection", f"{_label(calls, index)} is not a tool that the request needs."


def _departures(
    case: Case, calls: Sequence[ToolCall], arranged: Sequence[ToolCall]
) -> Iterator[Fault]:
    """Follow the trace by names, then with arguments, then with results: what stops it first?"""

    def by_name(node: ExpectedCall, index: int) -> bool:
        return node.function_name == calls[index].name

    def by_input(node: ExpectedCall, index: int) -> bool:
        wanted, given = node.arguments or {}, calls[index].input
        if not by_name(node, index) or not matches(wanted, given, [*arranged, *calls[:index]]):
            return False
        return not node.exact or all(given[key] in (None, "") for key in given.keys() - wanted)

    def by_result(node: ExpectedCall, index: int) -> bool:
        call, earlier = calls[index], [*arranged, *calls[:index]]
        if not node.states("result"):
            return by_input(node, index) and call.error is None
        shapes = (call.reply, call.unwrapped)
        return by_input(node, index) and any(matches(node.result, s, earlier) for s in shapes)

    names = follow(case.expected, len(calls), by_name)
    inputs = follow(case.expected, len(calls), by_input)
    results = follow(case.expected, len(calls), by_result)
    if names.matched < len(calls) or not names.may_stop:
        yield from _wrong_turn(case, calls, names)
    if inputs.matched < names.matched:
        call = calls[inputs.matched]
        yield "arguments", f"{_label(calls, inputs.matched)} had the input {as_json(call.input)}."
    elif names.may_stop and not inputs.may_stop:
        yield "arguments", "No call had the input of a required one."
    if results.matched < inputs.matched:
        call = calls[results.matched]
        outcome = call.error or f"The result was {as_json(call.result)}."
        yield "state", f"{_label(calls, results.matched)} did not end as expected. {outcome}"
    elif inputs.may_stop and not results.may_stop:
        yield "state", "No call had the result of a required one."


def _wrong_turn(case: Case, calls: Sequence[ToolCall], progress: Progress) -> Iterator[Fault]:
    at = progress.matched
    failure = calls[at - 1] if at and calls[at - 1].failed else None
    if at == len(calls):
        missing = ", ".join(sorted(progress.still_expected))
        if failure is None:
            yield "tool_selection", f"The agent stopped without calling {missing}."
        elif failure.error is None or failure.name in progress.still_expected:
            yield "recovery", f"The agent gave up after {failure.name} failed."
        else:
            yield "state", f"The agent stopped before {missing}. {failure.error}"
    elif _retries(calls, at) and calls[at].name not in progress.still_expected:
        yield "recovery", f"{_label(calls, at)} tries again when the agent should have stopped."
    elif calls[at].name in progress.still_expected:
        yield "tool_order", f"{_label(calls, at)} came before a call that must precede it."
    elif any(node.function_name == calls[at].name for node in flatten(case.expected)):
        yield "tool_selection", f"{_label(calls, at)} is one call too many."


def _retries(calls: Sequence[ToolCall], at: int) -> bool:
    """Whether the call extends a run of calls to one tool in which one has failed."""
    for earlier in reversed(calls[:at]):
        if earlier.name != calls[at].name:
            break
        if earlier.failed:
            return True
    return False


def _changed_retries(calls: Sequence[ToolCall]) -> Iterator[Fault]:
    for index, (first, second) in enumerate(pairwise(calls), 1):
        retryable = isinstance(first.result, dict) and first.result.get("retryable") is True
        if retryable and first.name == second.name and first.input != second.input:
            yield "recovery", f"{_label(calls, index)} changed its input after a temporary failure."


def _label(calls: Sequence[ToolCall], index: int) -> str:
    return f"Call {index + 1} ({calls[index].name})"
