import asyncio

import pytest

from handrail_lab.cases.files import parse_cases
from handrail_lab.evaluation import EvaluationPlan, evaluate
from handrail_lab.sites import SiteUnderTest
from support.lab_library import running_library


@pytest.fixture
def library():
    with running_library() as server:
        yield server


@pytest.fixture
def run(library):
    """Evaluate cases against the library in real Chromium, and give each one's summary."""

    def run(*cases, **plan):
        numbered = [{**case, "id": f"CASE-{number}"} for number, case in enumerate(cases, 1)]
        plan.setdefault("site", SiteUnderTest(library.url))
        return asyncio.run(evaluate(EvaluationPlan(parse_cases(numbered, "test"), **plan)))["cases"]

    return run
