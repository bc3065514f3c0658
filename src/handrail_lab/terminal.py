"""The lab's results as lines of plain text."""

from collections.abc import Iterator
from typing import Any

from handrail_lab.evidence.scores import describe_rate
from handrail_lab.inspection import Inspection


def catalog_lines(inspection: Inspection) -> Iterator[str]:
    catalog, findings = inspection.catalog, inspection.findings
    for tool in catalog:
        properties = tool.object_schema["properties"]
        parameters = ", ".join(properties) if isinstance(properties, dict) else "?"
        hints = [hint for hint, is_set in tool.annotations.items() if is_set]
        traits = ", ".join([tool.kind, *hints])
        yield f"{tool.name}({parameters})  [{traits}]"
        yield f"    {tool.description}"
        for finding in findings + inspection.accepted:
            if finding.tool == tool.name:
                label = finding.severity.upper() if finding in findings else "Accepted by the page,"
                yield f"    {label} {finding.rule}: {finding.message}"
        yield ""
    errors = sum(finding.severity == "error" for finding in findings)
    yield f"Tools: {len(catalog)}. Errors: {errors}. Warnings: {len(findings) - errors}."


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
