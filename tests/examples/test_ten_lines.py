"""The count that the examples' README promises, by the rule that it states."""

import ast

import pytest

from support.manual import ROOT

EXAMPLES = ["django_booking/bookings", "fastapi_account/accounts", "flask_newsletter/newsletter"]


def counted(source):
    """The lines of both halves, and of whatever else in the file they name, but for the site."""
    definitions = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = node
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) != "site":
            definitions[ast.unparse(node.targets[0])] = node
    (commit,) = (node for node in definitions.values() if ".commit\n" in ast.unparse(node))
    needed = [commit]
    for node in needed:
        named = (definitions.get(getattr(part, "id", None)) for part in ast.walk(node))
        needed += {each for each in named if each and each not in needed}
    lines = source.splitlines()
    return [
        line
        for node in needed
        for line in lines[
            [*getattr(node, "decorator_list", ()), node][0].lineno - 1 : node.end_lineno
        ]
        if line.strip()
    ]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_consequential_action_takes_at_most_ten_lines(example):
    lines = counted((ROOT / "examples" / example / "actions.py").read_text())
    assert any(line.startswith("@site.consequential") for line in lines)
    assert len(lines) <= 10, "\n".join(lines)
    assert all(len(line) <= 100 and ";" not in line for line in lines)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_business_logic_hides_none_of_handrail(example):
    for name in ("logic.py", "models.py"):
        lines = (ROOT / "examples" / example / name).read_text().splitlines()
        ours = {line for line in lines if "handrail" in line or "call." in line}
        assert ours <= {"from handrail import Refusal"}
