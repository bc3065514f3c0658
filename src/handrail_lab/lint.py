"""What is wrong with a catalog, and how to fix it. Nothing here calls a tool."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for

from handrail_lab.providers.names import refused_by
from handrail_lab.tools import Tool

# Chrome's budgets, in characters.
NAME_BUDGET = 30
DESCRIPTION_BUDGET = 500
PARAMETER_BUDGET = 150
# Stands for the tool in a finding that is about none of them.
WHOLE_PAGE = ""

_READS = {"fetch", "find", "get", "list", "lookup", "query", "read", "retrieve", "search"}
_CONSEQUENCES = {"book", "buy", "charge", "checkout", "confirm", "delete", "pay", "purchase"}
_CONSEQUENCES |= {"cancel", "place", "refund", "send", "transfer"}
_WRITES = _CONSEQUENCES | {"add", "create", "edit", "register", "remove", "save", "update"}
_IDENTITY = re.compile(
    r"(current)?(user|customer|account|member|owner|tenant|session|person)id"
    r"|(access|auth|bearer|csrf|session|refresh)?token|apikey|password|cookie|csrf|isadmin"
)


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Literal["error", "warning"]
    tool: str
    message: str


def lint(catalog: Sequence[Tool]) -> list[Finding]:
    findings = [
        finding
        for tool in catalog
        for rules in (_name, _wording, _schema, _parameters, _hints)
        for finding in rules(tool)
    ]
    return findings + list(_overlaps(catalog))


def _overlaps(catalog: Sequence[Tool]) -> Iterator[Finding]:
    told: set[str] = set()
    for first, second in combinations(catalog, 2):
        if second.name in told or not _overlap(first, second):
            continue
        if second.frame_origin:
            # Ten copies of one widget would otherwise draw 45 warnings.
            told.add(second.name)
        message = (
            f"An agent cannot tell it from '{first.name}'. Merge the two, or say in each "
            "description when to use it and not the other."
        )
        yield Finding("overlapping-tools", "warning", second.name, message)


def _over_budget(rule: str, tool: Tool, what: str, text: str, budget: int) -> Iterator[Finding]:
    if len(text) > budget and not tool.is_remote:
        message = f"{what} has {len(text)} characters. Shorten it to Chrome's budget of {budget}."
        yield Finding(rule, "warning", tool.name, message)


def _name(tool: Tool) -> Iterator[Finding]:
    providers = refused_by(tool.name)
    if providers:
        message = (
            f"Some model providers refuse this name ({', '.join(providers)}). Use at most 64 "
            "letters, digits, underscores and hyphens, and begin with a letter."
        )
        yield Finding("provider-name", "warning", tool.name, message)


def _wording(tool: Tool) -> Iterator[Finding]:
    yield from _over_budget("name-budget", tool, "The name", tool.name, NAME_BUDGET)
    yield from _over_budget(
        "description-budget", tool, "The description", tool.description, DESCRIPTION_BUDGET
    )
    if not tool.description.strip():
        message = "It has no description. Say what it does and when to use it."
        yield Finding("missing-description", "error", tool.name, message)


def _schema(tool: Tool) -> Iterator[Finding]:
    if tool.output_schema is not None:
        fault = _draft_fault(tool.output_schema, "outputSchema")
        if fault:
            yield Finding("invalid-schema", "error", tool.name, fault)
    if tool.schema is None:
        return
    fault = _schema_fault(tool.schema)
    if fault:
        yield Finding("invalid-schema", "error", tool.name, fault)
    # The browser writes a form's schema, and refuses unknown parameters itself.
    if tool.is_form:
        return
    for path, schema in _subschemas(tool.schema):
        is_object = "properties" in schema or not path
        if is_object and schema.get("additionalProperties", True) in (True, {}):
            where = f"'{path}'" if path else "The input"
            message = f'{where} accepts unknown fields. Set "additionalProperties": false.'
            yield Finding("open-schema", "warning", tool.name, message)


def _draft_fault(schema: dict[str, Any], name: str) -> str | None:
    names_a_draft = isinstance(schema.get("$schema"), str)
    draft = validator_for(schema, Draft202012Validator) if names_a_draft else Draft202012Validator
    try:
        draft.check_schema(schema)
    except SchemaError as error:
        return f"{name} is not JSON Schema. Correct {error.json_path}: {error.message}."
    return None


def _schema_fault(schema: dict[str, Any]) -> str | None:
    fault = _draft_fault(schema, "inputSchema")
    if fault:
        return fault
    if schema.get("type") != "object":
        return 'A tool\'s input is an object. Set "type": "object" at the top of inputSchema.'
    for name in schema.get("required", []):
        if name not in schema.get("properties", {}):
            return f"'{name}' is required but not defined. Add it to \"properties\"."
    return None


def _parameters(tool: Tool) -> Iterator[Finding]:
    for path, parent in _subschemas(tool.schema):
        for name, schema in _entries(parent, "properties"):
            label = f"'{path}.{name}'" if path else f"'{name}'"
            description = schema.get("description") if isinstance(schema, dict) else None
            if isinstance(description, str) and description.strip():
                what = f"The description of {label}"
                yield from _over_budget(
                    "parameter-budget", tool, what, description, PARAMETER_BUDGET
                )
            else:
                fix = "a toolparamdescription attribute" if tool.is_form else 'a "description"'
                message = f"{label} is not described. Give it {fix}."
                yield Finding("undescribed-parameter", "warning", tool.name, message)
            if _IDENTITY.fullmatch("".join(_words(name))):
                message = (
                    f"{label} lets the agent say who it acts for. Remove it, and take identity "
                    "from the session on the server."
                )
                yield Finding("identity-as-input", "error", tool.name, message)


def _hints(tool: Tool) -> Iterator[Finding]:
    if tool.is_form:  # A form cannot carry annotations.
        return
    verb = next(iter(_words(tool.name)), "")
    read_only = tool.annotations.get("readOnlyHint")
    warning_hint = "destructiveHint" if tool.is_remote else "consequentialHint"
    consequential = tool.annotations.get(warning_hint)
    if read_only and (consequential or verb in _WRITES):
        clash = warning_hint if consequential else f"the verb '{verb}'"
        message = f"readOnlyHint contradicts {clash}. Remove whichever is untrue."
        yield Finding("contradictory-hints", "error", tool.name, message)
    elif verb in _CONSEQUENCES and not consequential:
        message = f"'{verb}' sounds hard to undo. If it is, set {warning_hint}: true."
        yield Finding("missing-hints", "warning", tool.name, message)
    elif verb in _READS and not read_only:
        message = f"'{verb}' sounds like a read. If it changes nothing, set readOnlyHint: true."
        yield Finding("missing-hints", "warning", tool.name, message)
    elif not tool.annotations:
        message = "It has no annotations. Set readOnlyHint to say whether it changes anything."
        yield Finding("missing-hints", "warning", tool.name, message)
    elif tool.is_remote and not read_only and consequential is None:
        message = "Clients take it for destructive. If it is not, set destructiveHint: false."
        yield Finding("missing-hints", "warning", tool.name, message)


def _overlap(first: Tool, second: Tool) -> bool:
    verb, subject = _purpose(first)
    other_verb, other_subject = _purpose(second)
    if (verb, subject) == (other_verb, other_subject) and _inputs(first) == _inputs(second):
        return True
    ours, theirs = set(_words(first.description)), set(_words(second.description))
    # Opposites such as add and remove are described in nearly the same words.
    threshold = 0.8 if verb == other_verb else 1.0
    return bool(ours) and len(ours & theirs) / len(ours | theirs) >= threshold


def _purpose(tool: Tool) -> tuple[str, list[str]]:
    verb, *subject = _words(tool.name) or [tool.name]
    return "read" if verb in _READS else verb, [word.removesuffix("s") for word in subject]


def _inputs(tool: Tool) -> set[str]:
    return {name for name, _ in _entries(tool.schema or {}, "properties")}


def _words(text: str) -> list[str]:
    """The words of a sentence, a snake_case name or a camelCase one. A Han character is a word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return re.findall(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+", spaced)


def _entries(schema: dict[str, Any], keyword: str) -> list[tuple[str, Any]]:
    found = schema.get(keyword)
    return list(found.items()) if isinstance(found, dict) else []


def _subschemas(schema: Any, path: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(schema, dict):
        return
    yield path, schema
    for name, child in _entries(schema, "properties") + _entries(schema, "$defs"):
        yield from _subschemas(child, f"{path}.{name}" if path else name)
    yield from _subschemas(schema.get("items"), f"{path}[]")
    for keyword in ("anyOf", "oneOf"):
        if path and isinstance(schema.get(keyword), list):
            for option in schema[keyword]:
                yield from _subschemas(option, path)
