"""What import-linter cannot say about the sites' layout."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import handrail_sites

SITES = Path(handrail_sites.__file__).parent


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def classes_in(folder):
    for path in folder.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        yield from (node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))


def test_features_use_each_other_but_no_modules_import_in_a_circle():
    graph = grimp.build_graph("handrail_sites", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("handrail_sites.events.site") < order.index("handrail_sites.events.app")


def test_no_two_classes_share_a_name():
    everywhere = [name for each in SITES.parent.glob("handrail*") for name in classes_in(each)]
    # Flask's and FastAPI's entry points have the product's name, and Django chooses the others.
    assert sorted(repeated(everywhere)) == ["Command", "Handrail", "Meta", "Migration"]


def test_no_features_template_hides_anothers():
    assert repeated(path.name for path in SITES.glob("events/**/templates/*.html")) == []


@pytest.mark.parametrize("name", ["events", "shop"])
def test_importing_a_site_wires_no_view_and_no_template_global(name):
    program = f"""
import jinja2
from handrail_sites.{name}.app import site, templates
assert templates.environment.globals.keys() == jinja2.Environment().globals.keys()
assert not any(action.view_function for action in site.actions.values())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
