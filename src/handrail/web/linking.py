"""Join the runtime's modules into one file as it is served.

Many small files compress badly, and a browser finds them one level of imports at a time. Each
module keeps its own scope. Only the plain forms of import and export below are understood.
"""

import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_IMPORT = re.compile(r'^import (?:\* as )?(\w+|\{[\w\s,]+\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)
_ANY_OTHER = re.compile(r"^(?:import|export) .*", re.MULTILINE)


def link(entry: str, sources: Mapping[str, str]) -> str:
    """`entry` with all that it imports, but for `import()`. Modules are named without ".js"."""
    imports: dict[str, list[str]] = {}
    wanted = [entry]
    while wanted:
        name = wanted.pop()
        imports[name] = [imported for _, imported in _IMPORT.findall(sources[name])]
        wanted += [imported for imported in imports[name] if imported not in imports]
    order = TopologicalSorter(imports).static_order()
    return "\n".join(_in_own_scope(name, sources[name]) for name in order)


def _in_own_scope(name: str, source: str) -> str:
    exported = ", ".join(export for _, export in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
    other = _ANY_OTHER.search(body)
    if other:
        raise ValueError(f"{name}.js cannot be linked. Write this in a plainer form: {other[0]}")
    return f"const ${name} = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();"
