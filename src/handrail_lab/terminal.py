"""The lab's results as lines of plain text."""

from collections.abc import Iterator
from typing import Any

from handrail_lab.evidence.descriptions import (
    describe_amount,
    describe_cost,
    describe_findings,
    describe_rate,
    describe_worst,
)


def case_lines(summary: dict[str, Any], width: int) -> Iterator[str]:
    layers = "  ".join(f"{layer}:{status}" for layer, status in summary["layers"].items())
    level = summary["evidenceLevel"] or "--"
    yield f"{summary['verdict']:<5} {summary['id']:<{width}}  {level}  {layers}"
    if summary["runs"] > 1:
        every = "all" if summary["allPassed"] else "not all"
        yield f"      {describe_rate(summary)}; {every} {summary['runs']} passed"
    if summary["message"]:
        yield f"      {describe_worst(summary)}"
    for finding in describe_findings(summary):
        yield f"      {finding}"
    for call in summary["calls"]:
        if call["navigated"]:
            yield f"      {call['name']} loaded another document."
    if summary["interval"]:
        label = "median cost" if summary["runs"] > 1 else "cost"
        yield f"      {label}: {describe_cost(summary['medians'])}"


def closing_lines(outcome: dict[str, Any]) -> Iterator[str]:
    if any(summary["interval"] for summary in outcome["cases"]):
        yield f"Median attempt: {describe_cost(outcome['medians'])}."
    if outcome["tokens"]:
        yield f"Used in all: {describe_amount('tokens', outcome['tokens'])}."
    yield from stop_lines(outcome)
    yield total_line(outcome)


def stop_lines(outcome: dict[str, Any]) -> Iterator[str]:
    if outcome["stopped"]:
        yield f"Stopped early. {outcome['stopped']}"
    begun = {summary["id"] for summary in outcome["cases"]}
    partly = [case_id for case_id in outcome["notRun"] if case_id in begun]
    never = [case_id for case_id in outcome["notRun"] if case_id not in begun]
    if partly:
        yield f"Fewer attempts than --runs: {', '.join(partly)}."
    if never:
        yield f"Not run: {', '.join(never)}."


def total_line(outcome: dict[str, Any]) -> str:
    verdicts = [summary["verdict"] for summary in outcome["cases"]]
    tree = " with uncommitted changes" if outcome["clean"] is False else ""
    return (
        f"Passed: {verdicts.count('PASS')}. Failed: {verdicts.count('FAIL')}. "
        f"Errors: {verdicts.count('ERROR')}. Agent: {outcome['agent']}. "
        f"Revision: {outcome['revision'][:16]}{tree}."
    )
