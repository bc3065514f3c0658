"""An inspection as lines of plain text."""

from collections.abc import Iterator

from handrail_lab.inspection import Inspection
from handrail_lab.lint import WHOLE_PAGE


def catalog_lines(inspection: Inspection) -> Iterator[str]:
    catalog, findings = inspection.catalog, inspection.findings
    for tool in catalog:
        properties = tool.object_schema["properties"]
        parameters = ", ".join(properties) if isinstance(properties, dict) else "?"
        hints = [hint for hint, is_set in tool.annotations.items() if is_set]
        traits = ", ".join([tool.kind, *hints])
        yield f"{tool.name}({parameters})  [{traits}]"
        yield f"    {tool.description}"
        yield from (f"    {line}" for line in _finding_lines(inspection, tool.name))
        yield ""
    about_the_page = list(_finding_lines(inspection, WHOLE_PAGE))
    if about_the_page:
        yield from [*about_the_page, ""]
    errors = sum(finding.severity == "error" for finding in findings)
    yield f"Tools: {len(catalog)}. Errors: {errors}. Warnings: {len(findings) - errors}."


def _finding_lines(inspection: Inspection, tool: str) -> Iterator[str]:
    for finding in inspection.findings + inspection.accepted:
        if finding.tool == tool:
            is_accepted = finding in inspection.accepted
            label = "Accepted by the page," if is_accepted else finding.severity.upper()
            yield f"{label} {finding.rule}: {finding.message}"
