"""A concrete value for a matcher, so that expected calls can be replayed."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from handrail_lab.cases import matchers
from handrail_lab.errors import LabError
from handrail_lab.text import as_json
from handrail_lab.tools import ToolCall

_BY_TYPE: dict[str, Any] = {
    "string": "example",
    "integer": 1,
    "number": 1,
    "boolean": True,
    "array": [],
    "object": {},
    "null": None,
}
_CATEGORIES = {"DIGIT": "1", "SPACE": " "}


def example(expected: Any, schema: Any, earlier: Sequence[ToolCall]) -> Any:
    """A value that `expected` matches, and that suits the tool's schema where there is a choice."""
    schema = schema if isinstance(schema, dict) else {}
    if matchers.is_matcher(expected):
        if "$anyOf" in expected:
            return example(expected["$anyOf"][0], schema, earlier)
        if "$result" in expected:
            # With nothing to refer to, the call goes ahead and the grader names the fault.
            found = matchers.look_up(expected["$result"], earlier)
            return None if found is matchers.NOT_FOUND else found
        for candidate in _candidates(expected, schema):
            if matchers.matches(expected, candidate):
                return candidate
        raise LabError(
            f'Replay found no value for {as_json(expected)}. Give that call an "example" input.'
        )
    if isinstance(expected, dict):
        properties = schema.get("properties")
        known = properties if isinstance(properties, dict) else {}
        return {key: example(value, known.get(key), earlier) for key, value in expected.items()}
    if isinstance(expected, list):
        return [example(item, schema.get("items"), earlier) for item in expected]
    return expected


def _candidates(matcher: dict[str, Any], schema: dict[str, Any]) -> Iterator[Any]:
    for keyword in ("enum", "examples"):
        if isinstance(schema.get(keyword), list):
            yield from schema[keyword]
    if "$contains" in matcher:
        yield matcher["$contains"]
    if "$pattern" in matcher:
        source = matchers.compile_pattern(matcher["$pattern"]).pattern
        spelled = _spell(import_module("re._parser").parse(source))
        contained = matcher.get("$contains", "")
        yield from (spelled, spelled + contained, contained + spelled)
    bounds = [matcher[name] for name in matchers.COMPARISONS if name in matcher]
    if bounds:
        yield from (bound + offset for offset in (0, 1, -1) for bound in bounds)
        yield sum(bounds) / len(bounds)
    if str(schema.get("type")) in _BY_TYPE:
        yield _BY_TYPE[schema["type"]]
    yield from _BY_TYPE.values()


def _spell(parsed: Any) -> str:
    """The shortest text along a parsed pattern's first alternatives. The caller checks it."""
    text = ""
    for code, argument in parsed:
        match code.name:
            case "LITERAL":
                text += chr(argument)
            case "RANGE":
                text += chr(argument[0])
            case "CATEGORY":
                text += _CATEGORIES.get(argument.name.removeprefix("CATEGORY_"), "a")
            case "IN" if argument[0][0].name != "NEGATE":
                text += _spell(argument[:1])
            case "IN" | "ANY" | "NOT_LITERAL":
                text += "a"
            case "BRANCH":
                text += _spell(argument[1][0])
            case "SUBPATTERN":
                text += _spell(argument[3])
            case "MAX_REPEAT" | "MIN_REPEAT":
                text += _spell(argument[2]) * argument[0]
    return text
