"""The runtime's modules are served as one file."""

from graphlib import CycleError

import pytest

from handrail.web.linking import link


def test_linked_modules_run_once_each_and_keep_their_own_names(tab):
    sources = {
        "main": 'import { a } from "./first.js";\nimport * as other from "./second.js";\n'
        "window.found = [a, other.b(), window.runs];",
        "first": 'import { b } from "./second.js";\nconst own = 1;\nexport const a = own + b();',
        "second": "const own = 10;\nwindow.runs = (window.runs ?? 0) + 1;\n"
        "export function b() { return own; }",
        "unused": "window.runs = 99;",
    }
    assert tab.page.evaluate(f"() => {{ {link('main', sources)}; return found; }}") == [11, 10, 1]


def test_what_linking_would_get_wrong_is_refused():
    with pytest.raises(ValueError, match="export let count"):
        link("main", {"main": "export let count = 0;"})
    with pytest.raises(CycleError):
        link("a", {"a": 'import { b } from "./b.js";', "b": 'import { a } from "./a.js";'})
