"""The cases that ship with Handrail, for the two sites of `handrail demo`."""

from importlib import import_module

from handrail_lab.cases.case import Case
from handrail_lab.cases.files import parse_cases
from handrail_lab.errors import LabError

SUITES = ("events", "shop", "errands")


def load_suite(name: str) -> list[Case]:
    if name not in SUITES:
        raise LabError(f"There is no suite '{name}'. The suites are: {', '.join(SUITES)}.")
    return parse_cases(import_module(f"{__name__}.{name}").CASES, f"The {name} suite")
