"""A concrete value for a matcher, so that expected calls can be replayed."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from typing import Any

from handrail_lab.cases import matchers
from handrail_lab.cases.schemas import BOUNDS, Schema, allows, alternatives, format_sample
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
_CATEGORIES = {"DIGIT": "1", "SPACE": " ", "NOT_WORD": "-"}
_ANYTHING = {"$any": True}
# A schema may refer to itself, or ask for any length.
_DEEPEST = 6
_LONGEST_TEXT = 10_000
_MOST_ITEMS = 20
_DATE_FIELD = re.compile(r"(?:(?<![A-Za-z])date|Date)(?![a-z])")


def example(expected: Any, schema: Any, earlier: Sequence[ToolCall]) -> Any:
    """A value that `expected` matches, and that suits the tool's schema where there is a choice."""
    return _Chooser(schema, earlier).value(expected, schema, ())


@dataclass(frozen=True)
class _Chooser:
    root: Any
    earlier: Sequence[ToolCall]

    def value(self, expected: Any, schema: Any, path: tuple[str, ...]) -> Any:
        choices = list(alternatives(schema, self.root))
        if matchers.is_matcher(expected):
            return self._matching(expected, choices, path)
        if isinstance(expected, dict):
            known = {k: v for each in choices[::-1] for k, v in each.get("properties", {}).items()}
            return {k: self.value(v, known.get(k), (*path, k)) for k, v in expected.items()}
        if isinstance(expected, list):
            items = next((each["items"] for each in choices if "items" in each), None)
            return [self.value(item, items, path) for item in expected]
        return expected

    def _matching(
        self, matcher: dict[str, Any], choices: list[Schema], path: tuple[str, ...]
    ) -> Any:
        if "$anyOf" in matcher:
            return self.value(matcher["$anyOf"][0], {"anyOf": choices}, path)
        if "$result" in matcher:
            # With nothing to refer to, the call goes ahead and the grader names the fault.
            found = matchers.look_up(matcher["$result"], self.earlier)
            return None if found is matchers.NOT_FOUND else found
        # A case may want an input that the schema refuses, to see what the tool does with it.
        refused = []
        for schema in choices:
            for candidate in self._candidates(matcher, schema, path):
                if matchers.matches(matcher, candidate):
                    if allows(schema, candidate):
                        return candidate
                    refused.append(candidate)
        if refused:
            return refused[0]
        raise LabError(
            f'Replay found no value for {as_json(matcher)}. Give that call an "example" input.'
        )

    def _candidates(
        self, matcher: dict[str, Any], schema: Schema, path: tuple[str, ...]
    ) -> Iterator[Any]:
        yield from schema.get("enum", [])
        yield from schema.get("examples", [])
        asked = _asked_texts(matcher)
        bounds = [matcher[name] for name in matchers.COMPARISONS if name in matcher]
        yield from asked
        yield from _around(bounds)
        if path and "string" in schema.get("type", []) and _is_a_date(path[-1], schema):
            yield format_sample({"format": "date"})
        yield from (_BY_TYPE[name] for name in schema.get("type", []) if str(name) in _BY_TYPE)
        if "type" not in schema:
            yield from _BY_TYPE.values()
        yield from _texts(asked, schema)
        yield from _numbers(bounds, schema)
        if len(path) < _DEEPEST:
            yield from self._containers(schema, path)
        yield from _BY_TYPE.values()

    def _containers(self, schema: Schema, path: tuple[str, ...]) -> Iterator[Any]:
        if schema.get("required"):
            yield self.value(dict.fromkeys(map(str, schema["required"]), _ANYTHING), schema, path)
        if schema.get("minItems"):
            count = min(schema["minItems"], _MOST_ITEMS)
            choices = alternatives(schema.get("items"), self.root)
            listed = [value for choice in choices for value in choice.get("enum", [])]
            if listed:
                yield listed[:count]
            yield [self.value(_ANYTHING, schema.get("items"), (*path, ""))] * count


def _is_a_date(field: str, schema: Schema) -> bool:
    """Many schemas say so only in words."""
    return bool(_DATE_FIELD.search(field)) or "YYYY-MM-DD" in schema.get("description", "")


def _asked_texts(matcher: dict[str, Any]) -> list[str]:
    texts = [matcher["$contains"]] if "$contains" in matcher else []
    if "$pattern" in matcher:
        contained = matcher.get("$contains", "")
        # `Bob.*Smith` is most likely two words, and `webmcp-evals` takes it for that.
        for spelled in (_spelled(matcher["$pattern"], gap=" "), _spelled(matcher["$pattern"])):
            texts += [spelled, spelled + contained, contained + spelled]
    return texts


def _texts(asked: list[str], schema: Schema) -> Iterator[str]:
    """Texts of the schema's format, pattern and length, then those with what is asked laid in."""
    shortest = min(schema.get("minLength", 0), _LONGEST_TEXT)
    samples = [format_sample(schema)]
    if "pattern" in schema:
        # Each repeat is stretched further, until the text is long enough.
        extras = [*range(min(shortest, 64) + 1), shortest - 1]
        spellings = (_spelled(schema["pattern"], extra) for extra in extras)
        samples.append(next((text for text in spellings if len(text) >= shortest), None))
    samples.append("example".ljust(shortest, "x")[: schema.get("maxLength")])
    for sample in filter(None, samples):
        yield sample
        for text in asked:
            for at in range(min(len(sample), 64) + 1):
                yield sample[:at] + text + sample[at + len(text) :]
            yield from (text + sample, sample + text)


def _around(bounds: list[float]) -> Iterator[float]:
    if bounds:
        yield from (bound + offset for offset in (0, 1, -1) for bound in bounds)
        yield sum(bounds) / len(bounds)


def _numbers(asked: list[float], schema: Schema) -> Iterator[float]:
    bounds = [*asked, *(schema[name] for name in BOUNDS if name in schema)]
    step = Fraction(str(schema.get("multipleOf") or 1))
    for bound in bounds or [0]:
        below = math.floor(Fraction(str(bound)) / step)
        for multiple in (below * step, (below + 1) * step, (below - 1) * step):
            yield int(multiple) if multiple.denominator == 1 else float(multiple)
    yield from ((low + high) / 2 for low in bounds for high in bounds)


def _spelled(pattern: str, extra: int = 0, gap: str = "") -> str:
    """Text along a pattern's first alternatives, which the caller checks.

    A repeat is taken `extra` times more than it must be, and a `.*` between two parts is `gap`.
    """

    def spell(parsed: Any) -> str:
        return "".join(piece(code.name, argument) for code, argument in parsed)[:_LONGEST_TEXT]

    def piece(code: str, argument: Any) -> str:
        match code:
            case "LITERAL":
                return chr(argument)
            case "RANGE":
                return chr(argument[0])
            case "CATEGORY":
                return _CATEGORIES.get(argument.name.removeprefix("CATEGORY_"), "a")
            case "IN" if argument[0][0].name != "NEGATE":
                return spell(argument[:1])
            case "IN" | "ANY" | "NOT_LITERAL":
                return "a"
            case "BRANCH":
                return spell(argument[1][0])
            case "SUBPATTERN":
                return spell(argument[3])
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, part = argument
                if gap and least == 0 and [each.name for each, _ in part] == ["ANY"]:
                    return gap
                return spell(part) * int(min(least + extra, most, _LONGEST_TEXT))
        return ""

    parsed = import_module("re._parser").parse(matchers.compile_pattern(pattern).pattern)
    return spell(parsed).strip(gap)
