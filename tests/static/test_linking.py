"""The runtime's modules are served as one file."""

from graphlib import CycleError

import pytest

from handrail.web.linking import link


def test_linked_modules_run_once_each_and_after_what_they_import(tab):
    sources = {
        "main": 'import { a } from "./first.js";\nimport * as other from "./second.js";\n'
        "window.found = [a, other.b(), window.runs];",
        "first": 'import { b } from "./second.js";\nconst one = 1;\nexport const a = one + b();',
        "second": "const own = 10;\nwindow.runs = (window.runs ?? 0) + 1;\n"
        "export function b() { return own; }",
        "unused": "window.runs = 99;",
    }
    assert tab.page.evaluate(f"() => {{ {link('main', sources)}; return found; }}") == [11, 10, 1]


def test_what_linking_would_get_wrong_is_refused():
    with pytest.raises(ValueError, match="export let count"):
        link("main", {"main": "export let count = 0;"})
    with pytest.raises(ValueError, match="b as c"):
        link("a", {"a": 'import { b as c } from "./b.js";', "b": "export const b = 1;"})
    with pytest.raises(ValueError, match=r"b\.js and a\.js both declare own"):
        link("a", {"a": 'import * as b from "./b.js";\nlet own;', "b": "function own() {}"})
    with pytest.raises(CycleError):
        link("a", {"a": 'import { b } from "./b.js";', "b": 'import { a } from "./a.js";'})
