"""Summing up the attempts at a case."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any

from handrail_lab.evidence.record import Record

_Z = 1.959964
_WORST_FIRST = ("FAIL", "ERROR", "PASS")
_OUTCOME = ("verdict", "failureClass", "message", "evidenceLevel", "calls", "layers")


def wilson_interval(passes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a pass rate. Unlike the normal one it stays wide at 3 out of 3."""
    centre = passes + _Z**2 / 2
    spread = _Z * sqrt(passes * (trials - passes) / trials + _Z**2 / 4)
    scale = trials + _Z**2
    return round(abs(centre - spread) / scale, 4), round((centre + spread) / scale, 4)


def summarise(attempts: Sequence[Record]) -> dict[str, Any]:
    """The worst attempt speaks for the case. The rig's errors count in no rate."""
    worst = min(attempts, key=lambda attempt: _WORST_FIRST.index(attempt["verdict"]))
    verdicts = [attempt["verdict"] for attempt in attempts]
    passes, errors = verdicts.count("PASS"), verdicts.count("ERROR")
    graded = len(attempts) - errors
    return {
        "id": worst["id"],
        **{key: worst[key] for key in _OUTCOME},
        "runs": len(attempts),
        "verdicts": verdicts,
        "passes": passes,
        "errors": errors,
        "passRate": passes / graded if graded else None,
        "interval": wilson_interval(passes, graded) if graded else None,
        "allPassed": passes == len(attempts),
    }


def describe_rate(summary: dict[str, Any]) -> str:
    if summary["interval"] is None:
        return "no graded attempt"
    low, high = summary["interval"]
    graded = summary["runs"] - summary["errors"]
    return f"{summary['passes']}/{graded} = {summary['passRate']:.0%} (95%: {low:.0%}–{high:.0%})"


def group_by(records: Iterable[Record], *keys: str) -> list[list[Record]]:
    groups: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in keys)].append(record)
    return list(groups.values())
