"""The mistakes that a type checker finds in a site's code."""

import subprocess
import sys

SITE = """
from dataclasses import dataclass

from handrail import Call, Input, Output, Shown, Site, Summary, Update

site = Site(catalog=[])


@dataclass
class Member:
    name: str


class Loan(Input):
    book: str


class Fine(Input):
    amount: int


class Found(Output):
    total: int


@site.consequential(tool=False)
def prepare_loan(call: Call[Member, list[str]], loan: Loan) -> Summary:
    call.user.nmae  # wrong
    call.db.append(1)  # wrong
    return Summary(call.user.name)


@prepare_loan.commit  # wrong
def pay(call: Call, fine: Fine) -> None:
    call.user.anything, call.db.anything


@prepare_loan.commit
def lend(call: Call[Member], loan: Loan) -> None: ...


@site.read(tool=False)
def search(call: Call, loan: Loan) -> Shown[Found, list[str]]:
    return Shown(Found(total=1), ["A title"])


@search.view
def show(call: Call, loan: Loan, found: Shown[Found, list[str]]) -> Update:
    return Update({"titles": found.page[0]})


@search.view  # wrong
def show_another(call: Call, loan: Loan, found: Found) -> Update:
    return Update()


def page(call: Call) -> str:
    return call.read(search, {}).output.total  # wrong
"""


def test_mypy_finds_exactly_the_mistakes(tmp_path):
    (tmp_path / "library.py").write_text(SITE)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "library.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    marked = {number for number, line in enumerate(SITE.splitlines(), 1) if "# wrong" in line}
    assert found == marked, report
