"""Whether a value is the one a case expects, with the meaning that `webmcp-evals` gives matchers.

An object matches when it has at least the expected keys, an array item by item. An object whose
keys all start with `$` is a matcher. `$result` (a value from an earlier call's result) and `$anyOf`
are our own.
"""

import operator
import re
from collections.abc import Sequence
from typing import Any, TypeGuard

from handrail_lab.tools import ToolCall

COMPARISONS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
NOT_FOUND = object()

_TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}


def is_matcher(expected: Any) -> TypeGuard[dict[str, Any]]:
    return isinstance(expected, dict) and bool(expected) and all(k[:1] == "$" for k in expected)


def matches(expected: Any, actual: Any, earlier: Sequence[ToolCall] = ()) -> bool:
    if is_matcher(expected):
        return all(_holds(name, operand, actual, earlier) for name, operand in expected.items())
    if _type(expected) != _type(actual):
        return False
    if isinstance(expected, dict):
        return all(k in actual and matches(v, actual[k], earlier) for k, v in expected.items())
    if isinstance(expected, list):
        return len(expected) == len(actual) and all(
            matches(wanted, found, earlier) for wanted, found in zip(expected, actual, strict=True)
        )
    return bool(expected == actual)


def look_up(reference: str, earlier: Sequence[ToolCall]) -> Any:
    """Follow `tool/key/0/key` into the latest result of that tool that has such a value."""
    tool, *path = reference.split("/")
    for call in reversed(earlier):
        for value in call.readings if call.name == tool else ():
            try:
                for key in path:
                    value = value[int(key) if isinstance(value, list) else key]
            except (LookupError, TypeError, ValueError):
                continue
            return value
    return NOT_FOUND


def compile_pattern(source: str) -> re.Pattern[str]:
    """A JavaScript regular expression, with optional leading flags such as `(?i)`."""
    flags = re.NOFLAG
    prefix = re.match(r"\(\?([A-Za-z]+)\)", source)
    if prefix:
        source = source[prefix.end() :]
        for letter in prefix[1]:
            if letter not in "dgimsuvy":
                raise re.error(f"unknown flag '{letter}'")
            flags |= _FLAGS.get(letter, re.NOFLAG)
        if "y" in prefix[1]:
            source = rf"\A(?:{source})"

    def translate(token: re.Match[str]) -> str:
        text = token[0]
        if text == "$":  # Python's also matches before a final line break.
            return text if flags & re.MULTILINE else r"\Z"
        if text == "(?<":
            return "(?P<"
        # JavaScript's digits, word characters and word boundaries are ASCII.
        return f"(?a:{text})" if re.fullmatch(r"\\[dDwWbB]", text) else text

    return re.compile(re.sub(r"\\.|\[(?:\\.|[^\]])*\]|\$|\(\?<(?![=!])", translate, source), flags)


def check_matchers(expected: Any) -> Any:
    """Refuse a matcher that is misspelt or malformed, which would else pass or fail everything."""
    if is_matcher(expected):
        for name, operand in expected.items():
            _check(name, operand)
    elif isinstance(expected, dict | list):
        for child in expected.values() if isinstance(expected, dict) else expected:
            check_matchers(child)
    return expected


def _check(name: str, operand: Any) -> None:
    if name in COMPARISONS:
        if _type(operand) != "number":
            raise ValueError(f"{name} takes a number")
    elif name == "$type":
        if operand not in _TYPES.values():
            raise ValueError(f"$type takes one of {', '.join(sorted(set(_TYPES.values())))}")
    elif name in ("$pattern", "$contains", "$result"):
        if not isinstance(operand, str):
            raise ValueError(f"{name} takes a string")
        if name == "$pattern":
            check_pattern(operand)
    elif name == "$anyOf":
        if not isinstance(operand, list) or not operand:
            raise ValueError("$anyOf takes a list of one or more alternatives")
        check_matchers(operand)
    elif name != "$any":
        raise ValueError(f"{name} is not a matcher")


def check_pattern(source: str) -> str:
    try:
        compile_pattern(source)
    except re.error as error:
        raise ValueError(f"the pattern '{source}' is not a regular expression: {error}") from error
    return source


def _holds(name: str, operand: Any, actual: Any, earlier: Sequence[ToolCall]) -> bool:
    if name in COMPARISONS:
        return _type(actual) == "number" and bool(COMPARISONS[name](actual, operand))
    if name == "$pattern":
        return isinstance(actual, str) and compile_pattern(operand).search(actual) is not None
    if name == "$contains":
        return isinstance(actual, str) and operand in actual
    if name == "$type":
        return bool(_type(actual) == operand)
    if name == "$result":
        return bool(look_up(operand, earlier) == actual)
    if name == "$anyOf":
        return any(matches(alternative, actual, earlier) for alternative in operand)
    return name == "$any"


def _type(value: Any) -> str:
    return _TYPES[type(value)]
