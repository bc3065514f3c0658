"""A run as JUnit XML, for CI. A test is a case, and its worst attempt speaks for it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from handrail_lab.errors import LabError
from handrail_lab.evidence.descriptions import (
    describe_cost,
    describe_findings,
    describe_rate,
    describe_worst,
)
from handrail_lab.evidence.progress import RunProgress
from handrail_lab.evidence.record import Record
from handrail_lab.evidence.scores import summarise
from handrail_lab.text import plain

_SUITE = "handrail eval"
_FAULTS = {"FAIL": "failure", "ERROR": "error"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
# The two characters that XML forbids and that `plain` lets through.
_NOT_XML = re.compile("[\ufffe\uffff]")


@contextmanager
def writing_junit(path: Path, progress: RunProgress) -> Iterator[None]:
    """Opens the file before the run, and fills it however the run ends."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("wb")
    except OSError as error:
        cause = "its folder is a file" if isinstance(error, FileExistsError) else error.strerror
        raise LabError(f"Cannot write --junit to {path}: {cause}.") from error
    with file:
        try:
            yield
        finally:
            file.write(as_junit(progress))


def as_junit(progress: RunProgress) -> bytes:
    root = Element("testsuites")
    suite = _add(root, "testsuite", {"name": _SUITE})
    for case_id, attempts in progress.attempts.items():
        _add_case(suite, case_id, attempts, progress)
    totals = {name: str(len(suite.findall(f"testcase/{tag}"))) for name, tag in _COUNTS.items()}
    totals["tests"] = str(len(progress.attempts))
    totals["time"] = _seconds(progress.records)
    suite.attrib |= totals
    root.attrib |= totals
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _add_case(
    suite: Element, case_id: str, attempts: Sequence[Record], progress: RunProgress
) -> None:
    attributes = {"classname": _SUITE, "name": case_id, "time": _seconds(attempts)}
    test = _add(suite, "testcase", attributes)
    summary = summarise(attempts) if attempts else None
    if summary and not summary["allPassed"]:
        fault = {"type": summary["failureClass"] or "rig", "message": describe_worst(summary)}
        _add(test, _FAULTS[summary["verdict"]], fault, list(_fault_lines(attempts)))
    elif len(attempts) < progress.runs:
        made = f"{len(attempts)} of {progress.runs} attempts were made." if attempts else "Not run."
        _add(test, "skipped", {"message": f"{made} {progress.stopped or 'The run ended early.'}"})
    if summary:
        layers = " ".join(f"{layer}:{status}" for layer, status in summary["layers"].items())
        lines = [layers, describe_rate(summary), describe_cost(summary["medians"])]
        _add(test, "system-out", {}, [*lines, *describe_findings(summary)])


def _fault_lines(attempts: Sequence[Record]) -> Iterator[str]:
    for number, attempt in enumerate(attempts, 1):
        yield f"Attempt {number}: {attempt['verdict']}"
        for check in attempt["checks"]:
            if check["status"] == "fail":
                mark = " (model-labelled)" if check.get("modelLabelled") else ""
                yield f"  {check['layer']}{mark}: {check['message']}"
        if attempt["error"]:
            yield f"  {attempt['error']}"


def _seconds(attempts: Sequence[Record]) -> str:
    return f"{sum(attempt['cost']['seconds'] for attempt in attempts):.3f}"


def _add(
    parent: Element, tag: str, attributes: Mapping[str, str], lines: Sequence[str] = ()
) -> Element:
    element = SubElement(parent, tag, {name: _legal(text) for name, text in attributes.items()})
    element.text = "\n".join(map(_legal, lines))
    return element


def _legal(text: str) -> str:
    """ElementTree escapes markup, but writes out characters that no XML parser accepts."""
    return _NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", plain(text))
