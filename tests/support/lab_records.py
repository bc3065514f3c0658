"""Records of attempts that were never made, for testing what is done with records."""

from types import SimpleNamespace

from handrail_lab.cases.files import parse_cases
from handrail_lab.cost import Cost
from handrail_lab.evidence.record import Conditions, make_record
from handrail_lab.evidence.revision import Revision
from handrail_lab.grading import Check
from handrail_lab.journal import Journal
from support.lab_library import case

WRONG = Check("trace", "fail", "The wrong tool.", "tool_selection")
OPINION = Check("answer", "fail", "The judge says fail.", "answer", model_labelled=True)


def record(
    id="CASE",
    *checks,
    revision="aaaa",
    agent="script",
    site="demo",
    judge=None,
    wording=None,
    cost=None,
    **happened,
):
    [written] = parse_cases([case(id=id, description=wording)], "test")
    journal = Journal(False, written.prompt, checks=list(checks), cost=cost or Cost(), **happened)
    conditions = Conditions(
        SimpleNamespace(name=agent, is_model=False),
        Revision(revision, clean=True),
        "Chromium",
        site,
        fresh_data=True,
        judge=judge,
    )
    return make_record(written, journal, conditions)
