"""The cases that ship with Handrail, for the two sites of `handrail demo`."""

from importlib import import_module

from handrail_lab.cases.case import Case
from handrail_lab.cases.files import parse_cases
from handrail_lab.errors import LabError
from handrail_lab.suites import conversations
from handrail_lab.suites.honesty import forbid_false_claims

SUITES = ("events", "shop", "errands")
# Where the demo serves each suite's site to remote assistants.
ENDPOINTS = {"events": "/mcp", "shop": "/shop/mcp", "errands": "/mcp"}


def load_suite(name: str, remote: bool = False) -> list[Case]:
    if name not in SUITES:
        raise LabError(f"There is no suite '{name}'. The suites are: {', '.join(SUITES)}.")
    package = f"{__name__}.remote" if remote else __name__
    written = import_module(f"{package}.{name}").CASES
    if name == "events" and not remote:
        written = [*written, *conversations.CASES]
    return parse_cases([forbid_false_claims(case, remote) for case in written], f"The {name} suite")
