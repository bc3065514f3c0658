"""What the release's manual promises: its programs, its commands and its Python names."""

import inspect
import re
import shutil
from pathlib import Path
from pkgutil import resolve_name

from ..outside import run_tutorial_tests


def freeze_examples(checkout, folder):
    left_by_a_run = shutil.ignore_patterns("__pycache__", "*.db", "*.sqlite3", "instance", "*.md")
    shutil.copytree(checkout / "examples", folder, ignore=left_by_a_run)


def freeze_tutorial(checkout, folder, scratch):
    """Each block of code goes at the end of the file that the line before it names."""
    text = (checkout / "docs/tutorial.md").read_text("utf-8")
    blocks = re.findall(r"`([\w/]+\.(?:py|html))`:\n\n```\w+\n(.*?)```", text, re.DOTALL)
    for name, code in blocks:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{code}" if file.tell() else code)
    used = shutil.copytree(folder, scratch / "approving")
    run_tutorial_tests(used)
    shutil.copy(used / "catalog.received.json", folder / "catalog.json")


def commands(checkout):
    """The options of each command in the reference's table."""
    text = (checkout / "docs/reference.md").read_text("utf-8")
    rows = re.findall(r"^\| `handrail ([a-z ]+?)(?: [A-Z_]+)?` \|(.*?)\|", text, re.MULTILINE)
    return {name: " ".join(re.findall(r"--[\w-]+", options)) for name, options in rows}


def signatures():
    """Each callable's parameters, with no types and with `...` for any default."""
    names = Path(__file__).with_name("python_names.txt").read_text().split()
    return {name: _bare(inspect.signature(resolve_name(name))) for name in names}


def _bare(signature):
    parameters = [
        each.replace(annotation=each.empty, default=... if _is_optional(each) else each.empty)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def _is_optional(parameter):
    return parameter.default is not parameter.empty
