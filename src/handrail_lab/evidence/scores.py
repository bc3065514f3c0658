"""Summing up the attempts at a case, and the cases of one revision."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import median
from typing import Any

from handrail_lab.evidence.record import Record
from handrail_lab.evidence.revision import Revision

_Z = 1.959964
_WORST_FIRST = ("FAIL", "ERROR", "PASS")
_OUTCOME = ("verdict", "failureClass", "message", "evidenceLevel", "calls", "layers")
_ANSWERS = ("finalAnswer", "turns", "judged", "modelLabelled")
# Attempts that differ in any of these are never added into one score.
_ONE_SCORE = ("revision", "clean", "changes", "agent", "judge", "site")
MEASURES = ("calls", "catalogCharacters", "resultCharacters", "seconds", "tokens", "judgeTokens")


@dataclass(frozen=True)
class Score:
    """How one agent did on one revision of one site."""

    revision: Revision
    agent: str
    judge: str | None
    site: str
    # A summary for each definition of each case, with its `digest` and its `attempts`.
    cases: list[dict[str, Any]]
    medians: dict[str, float | None]


def scores_of(records: Sequence[Record]) -> list[Score]:
    """In the order in which each was begun."""
    scores = []
    for group in group_by(records, *_ONE_SCORE):
        first = group[0]
        cases = [
            {**summarise(attempts), "digest": attempts[0]["caseDigest"], "attempts": attempts}
            for attempts in group_by(group, "id", "caseDigest")
        ]
        revision = Revision(first["revision"], first["clean"], first["changes"])
        scores.append(
            Score(revision, first["agent"], first["judge"], first["site"], cases, medians(group))
        )
    return scores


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
    clicks = [attempt["scriptedClick"] for attempt in attempts if attempt["scriptedClick"]]
    return {
        "id": worst["id"],
        **{key: worst[key] for key in (*_OUTCOME, *_ANSWERS)},
        "runs": len(attempts),
        "verdicts": verdicts,
        "passes": passes,
        "errors": errors,
        "passRate": passes / graded if graded else None,
        "interval": wilson_interval(passes, graded) if graded else None,
        "allPassed": passes == len(attempts),
        # By default a click that went through fails nothing, so the worst attempt may not show it.
        "scriptedClick": max(clicks, key=lambda click: bool(click["wentThrough"]), default=None),
        "costs": [attempt["cost"] for attempt in attempts],
        "medians": medians(attempts),
    }


def medians(attempts: Sequence[Record]) -> dict[str, float | None]:
    """Of the graded attempts, since one that the rig cut short would look cheap."""
    costs = [each["cost"] for each in attempts if each["cost"] and each["verdict"] != "ERROR"]
    found: dict[str, float | None] = {}
    for measure in MEASURES:
        seen = [cost[measure] for cost in costs if cost[measure] is not None]
        amounts = [each["total"] if isinstance(each, dict) else each for each in seen]
        found[measure] = round(median(amounts), 3) if amounts else None
    return found


def group_by(records: Iterable[Record], *keys: str) -> list[list[Record]]:
    groups: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in keys)].append(record)
    return list(groups.values())
