"""What a tool's input schema allows, as far as a replay needs it to choose a value.

The schema is the page's and may be wrong in any way, so a keyword that makes no sense is left out.
"""

import math
import operator
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from handrail_lab.cases import matchers

Schema = dict[str, Any]

BOUNDS = {
    "minimum": operator.ge,
    "exclusiveMinimum": operator.gt,
    "maximum": operator.le,
    "exclusiveMaximum": operator.lt,
}
_KEYWORDS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys([*BOUNDS, "multipleOf"], (int, float)),
    **dict.fromkeys(["minLength", "maxLength", "minItems", "maxItems"], (int,)),
    **dict.fromkeys(["enum", "examples", "required", "anyOf", "oneOf", "allOf"], (list,)),
    **dict.fromkeys(["format", "pattern", "description", "$ref"], (str,)),
    **dict.fromkeys(["properties", "items"], (dict,)),
    "type": (str, list),
    "uniqueItems": (bool,),
}
_DEEPEST = 6

_DAY = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)?"
_ADDRESS = ("https://example.com/", r"[a-z][a-z\d+.-]*:\S+")
# By format: a sample, and the look of a value.
_FORMATS = {
    "date": ("{tomorrow}", _DAY),
    "date-time": ("{tomorrow}T12:00:00Z", f"{_DAY}T{_TIME}"),
    "time": ("12:00:00Z", _TIME),
    "duration": ("PT1H", r"P[\dYMWDTHS]+"),
    "email": ("example@example.com", r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+"),
    "hostname": ("example.com", r"[\w-]+(\.[\w-]+)*"),
    "ipv4": ("192.0.2.1", r"\d{1,3}(\.\d{1,3}){3}"),
    "ipv6": ("2001:db8::1", r"[\da-f]*:[\da-f:]+"),
    "uri": _ADDRESS,
    "url": _ADDRESS,
    "uuid": ("00000000-0000-4000-8000-000000000000", r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"),
}


def alternatives(schema: Any, root: Any, depth: int = 0) -> Iterator[Schema]:
    """The plain schemas that this one offers a choice of, with `$ref` and `allOf` merged in."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        yield {}
        return
    own = _sensible(schema)
    if "$ref" in own:
        parts = [_referred(own.pop("$ref"), root)]
    elif own.get("allOf"):
        parts, own["allOf"] = own["allOf"][:1], own["allOf"][1:]
    else:
        parts = own.pop("anyOf", None) or own.pop("oneOf", None) or []
    if not parts:
        yield own
    for part in parts:
        for choice in alternatives(part, root, depth + 1):
            properties = {**choice.get("properties", {}), **own.get("properties", {})}
            yield from alternatives({**choice, **own, "properties": properties}, root, depth + 1)


def allows(schema: Schema, value: Any) -> bool:
    """Whether one of `alternatives` takes the value. Of its members, only their presence counts."""
    if "enum" in schema and value not in schema["enum"]:
        return False
    if "type" in schema and not any(_is_a(name, value) for name in schema["type"]):
        return False
    if isinstance(value, str):
        looks = _FORMATS.get(schema.get("format", ""))
        return (
            schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", math.inf)
            and matchers.matches({"$pattern": schema.get("pattern", "")}, value)
            and (looks is None or re.fullmatch(looks[1], value) is not None)
        )
    if isinstance(value, list):
        return bool(schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", math.inf))
    if isinstance(value, dict):
        return all(str(key) in value for key in schema.get("required", []))
    if not _is_a("number", value):
        return True
    step = schema.get("multipleOf")
    if step and Fraction(str(value)) % Fraction(str(step)):
        return False
    return all(holds(value, schema[name]) for name, holds in BOUNDS.items() if name in schema)


def format_sample(schema: Schema) -> str | None:
    if schema.get("format") not in _FORMATS:
        return None
    # Sites that take a date mostly refuse one in the past.
    tomorrow = datetime.now().astimezone().date() + timedelta(days=1)
    return _FORMATS[schema["format"]][0].format(tomorrow=tomorrow)


def _sensible(schema: Schema) -> Schema:
    own = {key: value for key, value in schema.items() if type(value) in _KEYWORDS.get(key, ())}
    if "const" in schema:
        own["enum"] = [schema["const"]]
    if isinstance(own.get("type"), str):
        own["type"] = [own["type"]]
    # Chromium gives the pattern of a form's time, month or colour field as its format.
    if own.get("format", "").startswith("^"):
        own["pattern"] = own.pop("format")
    try:
        matchers.check_pattern(own.get("pattern", ""))
    except ValueError:
        del own["pattern"]
    return own


def _referred(reference: str, root: Any) -> Any:
    """Only within the schema itself: an address is never fetched."""
    start, *path = reference.split("/")
    found = root if start == "#" else None
    for key in path:
        found = found.get(key) if isinstance(found, dict) else None
    return found


def _is_a(name: Any, value: Any) -> bool:
    if name == "integer":
        return type(value) is int
    return matchers.matches({"$type": name}, value)
