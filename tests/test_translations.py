"""Every sentence that a person can be shown exists in Traditional Chinese."""

import ast
import re
from pathlib import Path

import jinja2
import pytest

import handrail
import handrail_sites
from handrail.core.inputs import PROBLEMS
from handrail.core.translations import Translations

PACKAGE = Path(handrail.__file__).parent
APPLICATIONS = Path(handrail_sites.__file__).parent
SITES = sorted(path.parent for path in APPLICATIONS.glob("*/locales"))
LIBRARY = [PACKAGE / name for name in ("core", "web", "hosts", "ledgers")]
# Which argument of each function is shown to the person.
SHOWN = {"say": 0, "N_": 0, "Refusal": 2, "PasskeyRequired": 0, "InvalidField": 1}


def in_python(path):
    source = path.read_text()
    # A validator's error is shown beside its control.
    shown = SHOWN | (
        {"ValueError": 0} if "Input" in source and APPLICATIONS in path.parents else {}
    )
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        texts = call.args[shown[name] :][:1] if name in shown else []
        if name in ("read", "write", "consequential"):
            texts = [keyword.value for keyword in call.keywords if keyword.arg in ("label", "done")]
        yield from (text.value for text in texts if isinstance(text, ast.Constant))


def in_template(path):
    for call in jinja2.Environment().parse(path.read_text()).find_all(jinja2.nodes.Call):
        if getattr(call.node, "name", "") == "_" and isinstance(call.args[0], jinja2.nodes.Const):
            yield call.args[0].value


def untranslated(folders, locales, more=()):
    sentences = set(more)
    for folder in folders:
        for path in folder.rglob("*"):
            if path.suffix in (".py", ".html", ".txt"):
                sentences.update(in_python(path) if path.suffix == ".py" else in_template(path))
    assert sentences
    translations = Translations(locales)

    def is_translated(text):
        translated = translations.translate("zh-TW", text)
        names = [set(re.findall(r"%\(\w+\)", each)) for each in (text, translated)]
        return translated != text and names[0] == names[1]

    return sorted(text for text in sentences if not is_translated(text))


def test_the_library_speaks_chinese():
    assert untranslated(LIBRARY, [], PROBLEMS.values()) == []


@pytest.mark.parametrize("site", SITES, ids=lambda path: path.name)
def test_each_site_speaks_chinese(site):
    assert untranslated([site], [APPLICATIONS / "theme/locales", *site.glob("**/locales")]) == []
