"""The record of one attempt: everything that was seen, the verdict, and no secret."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from handrail_lab.agents import Agent
from handrail_lab.cases.case import Case
from handrail_lab.evidence.revision import Revision
from handrail_lab.grading import LAYERS, first_failure, layer_statuses
from handrail_lab.journal import Journal

Record = dict[str, Any]

# An E4 result becomes E5 when an earlier run agrees with it on all of these.
_REPEATED = ("id", "caseDigest", "agent", "judge", "revision", "clean", "freshData", "verdict")


@dataclass(frozen=True)
class Conditions:
    """What all attempts of one run have in common."""

    agent: Agent
    revision: Revision
    browser: str
    # The URL under test, or "demo" for the lab's own, whose port changes with every run.
    site: str
    fresh_data: bool
    judge: str | None = None
    earlier_runs: Sequence[Record] = ()
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


def make_record(case: Case, journal: Journal, conditions: Conditions) -> Record:
    failure = first_failure(journal.checks)
    agent, revision = conditions.agent, conditions.revision
    definition = case.model_dump_json(by_alias=True, exclude_unset=True)
    record: Record = journal.secrets.scrub(
        {
            "id": case.id,
            "name": case.name,
            "verdict": "FAIL" if failure else "ERROR" if journal.error else "PASS",
            "failureClass": failure.kind if failure else None,
            "message": failure.message if failure else journal.error,
            # Whether it is a judge's word that fails the attempt, and whether one had a say at all.
            "modelLabelled": failure is not None and failure.model_labelled,
            "judged": [check.to_json() for check in journal.checks if check.model_labelled],
            "error": journal.error,
            "evidenceLevel": None,
            "layers": layer_statuses(journal.checks),
            "checks": [check.to_json() for check in journal.checks],
            "runStarted": conditions.started,
            "revision": revision.commit,
            "clean": revision.clean,
            "changes": revision.changes,
            "browser": conditions.browser,
            "agent": agent.name,
            "model": agent.name if agent.is_model else None,
            "judge": conditions.judge,
            "site": conditions.site,
            "freshData": conditions.fresh_data,
            "caseDigest": hashlib.sha256(definition.encode()).hexdigest(),
            "prompt": journal.prompt,
            "calls": [call.to_json() for call in journal.calls],
            "finalAnswer": journal.answer,
            "turns": [turn.to_json() for turn in journal.turns],
            "scriptedClick": journal.scripted_click,
            "cost": journal.cost.to_json(),
            "timeline": journal.timeline,
            "requests": journal.requests,
            "state": journal.state,
        }
    )
    record["evidenceLevel"] = evidence_level(record, conditions.earlier_runs)
    return record


def completed(record: Record) -> Record:
    """A record of any release, with the fields that today's have. What it lacks was not seen."""
    unseen: Record = dict.fromkeys(("judge", "scriptedClick", "cost"))
    unseen |= {"modelLabelled": False, "judged": [], "turns": []}
    layers = dict.fromkeys(LAYERS, "unobserved") | record["layers"]
    return unseen | record | {"layers": layers}


def evidence_level(record: Record, earlier_runs: Sequence[Record]) -> str | None:
    if record["verdict"] == "ERROR":
        return None
    if not record["model"]:
        return "E3"
    repeats = any(all(old[key] == record[key] for key in _REPEATED) for old in earlier_runs)
    return "E5" if repeats and record["clean"] and record["freshData"] else "E4"
