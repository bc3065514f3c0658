"""The lab's results as lines of plain text."""

from collections.abc import Iterator
from typing import Any

from handrail_lab.evidence.scores import describe_rate


def case_lines(summary: dict[str, Any], width: int) -> Iterator[str]:
    layers = "  ".join(f"{layer}:{status}" for layer, status in summary["layers"].items())
    level = summary["evidenceLevel"] or "--"
    yield f"{summary['verdict']:<5} {summary['id']:<{width}}  {level}  {layers}"
    if summary["runs"] > 1:
        every = "all" if summary["allPassed"] else "not all"
        yield f"      {describe_rate(summary)}; {every} {summary['runs']} passed"
    if summary["message"]:
        kind = f"{summary['failureClass']}: " if summary["failureClass"] else ""
        yield f"      {kind}{summary['message']}"
    for call in summary["calls"]:
        if call["navigated"]:
            yield f"      {call['name']} loaded another document."


def total_line(outcome: dict[str, Any]) -> str:
    verdicts = [summary["verdict"] for summary in outcome["cases"]]
    tree = " with uncommitted changes" if outcome["clean"] is False else ""
    return (
        f"Passed: {verdicts.count('PASS')}. Failed: {verdicts.count('FAIL')}. "
        f"Errors: {verdicts.count('ERROR')}. Agent: {outcome['agent']}. "
        f"Revision: {outcome['revision'][:16]}{tree}."
    )
