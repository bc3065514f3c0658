"""Join the runtime's modules into one file as it is served.

Many small files compress badly, and a browser finds them one level of imports at a time. The
modules share one scope, so their imports and exports cost nothing. In return, a top-level name must
be unique among them, and must not be that of a global which another uses. Only the plain forms of
import and export below are understood.
"""

import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_IMPORT = re.compile(
    r'^import (?:\* as (\w+)|\{\s*\w+(?:,\s*\w+)*,?\s*\}) from "\./(\w+)\.js";$', re.MULTILINE
)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)
_ANY_OTHER = re.compile(r"^(?:import|export) .*", re.MULTILINE)
_DECLARED = re.compile(r"^(?:const|let|class|function|async function) (\w+)", re.MULTILINE)


def link(entry: str, sources: Mapping[str, str]) -> str:
    """`entry` with all that it imports, but for `import()`. Modules are named without ".js"."""
    imports: dict[str, list[str]] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        imports[name] = [imported for _, imported in _IMPORT.findall(sources[name])]
        wanted += [imported for imported in imports[name] if imported not in imports]
    order = TopologicalSorter(imports).static_order()
    bodies = {name: _body(name, sources[name]) for name in order}
    namespaces = {pair for name in bodies for pair in _IMPORT.findall(sources[name]) if pair[0]}
    for alias, name in sorted(namespaces):
        exported = ", ".join(export for _, export in _EXPORT.findall(sources[name]))
        bodies[name] += f"\nconst {alias} = {{ {exported} }};"
    _refuse_clashes(bodies)
    return "\n".join(bodies.values())


def _body(name: str, source: str) -> str:
    body = _EXPORT.sub(r"\1", _IMPORT.sub("", source))
    other = _ANY_OTHER.search(body)
    if other:
        raise ValueError(f"{name}.js cannot be linked. Write this in a plainer form: {other[0]}")
    return body


def _refuse_clashes(bodies: Mapping[str, str]) -> None:
    owners: dict[str, str] = {}
    for module, body in bodies.items():
        for name in _DECLARED.findall(body):
            if name in owners:
                both = f"{owners[name]}.js and {module}.js"
                raise ValueError(f"{both} both declare {name}. Rename one: they share a scope.")
            owners[name] = module
