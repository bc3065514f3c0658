"""Reading case files and scripts, however an editor saved them."""

# ruff: noqa: RUF012 (Pydantic copies defaults)

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import Discriminator, Tag, TypeAdapter, ValidationError

from handrail_lab.cases.answers import ScriptedWords
from handrail_lab.cases.case import Case
from handrail_lab.cases.fields import CasePart, Expected, Name
from handrail_lab.errors import LabError


class ScriptedCall(CasePart):
    name: Name
    input: Expected = {}


class ScriptedAnswer(CasePart):
    """Ends a turn."""

    answer: ScriptedWords


def _kind_of_item(item: Any) -> str:
    speaks = isinstance(item, ScriptedAnswer) or (isinstance(item, dict) and "answer" in item)
    return "<answer>" if speaks else "<name>"


ScriptItem = Annotated[
    Annotated[ScriptedCall, Tag("<name>")] | Annotated[ScriptedAnswer, Tag("<answer>")],
    Discriminator(_kind_of_item),
]
Script = dict[str, list[ScriptItem]]

# Pydantic's words for these name our classes, or say less.
_WORDS = {"extra_forbidden": "unknown field", "model_type": "should be an object"}
_HINTS = {
    **dict.fromkeys(("answer", "answers", "expectedAnswer"), "facts go in expect.answer"),
    **dict.fromkeys(("turns", "conversation"), "later turns go in then"),
}


def read_cases(path: Path) -> list[Case]:
    return parse_cases(_read_json(path), str(path))


def parse_cases(entries: Any, source: str) -> list[Case]:
    if not isinstance(entries, list) or not entries:
        raise LabError(f"{source} should hold a list of one or more cases.")
    cases = []
    namesakes: Counter[str] = Counter()
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise LabError(f"{source}: case {number} should be an object.")
        if "id" not in entry:
            # Names need not be unique, or present.
            name = str(entry.get("name") or f"case-{number}")
            namesakes[name] += 1
            entry = {**entry, "id": name if namesakes[name] == 1 else f"{name} #{namesakes[name]}"}
        try:
            cases.append(Case.model_validate(entry))
        except ValidationError as error:
            raise LabError(f"{source}: case {number} ('{entry['id']}'): {_faults(error)}") from None
    for case_id, count in Counter(case.id for case in cases).items():
        if count > 1:
            raise LabError(f"{source}: {count} cases have the id '{case_id}'.")
    return cases


def read_script(path: Path) -> Script:
    content = _read_json(path)
    if not isinstance(content, dict) or not content:
        raise LabError(
            f'{path} should look like {{"CASE-ID": [{{"name": "tool", "input": {{}}}}]}}.'
        )
    try:
        return TypeAdapter(Script).validate_python(content)
    except ValidationError as error:
        shapes = 'An item is {"name": "tool", "input": {}} or {"answer": "text"}.'
        raise LabError(f"{path}: {_faults(error)}. {shapes}") from None


def _read_json(path: Path) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise LabError(f"{path}: the key '{key}' appears {count} times in one object.")
        return dict(pairs)

    def refuse(constant: str) -> None:
        raise LabError(f"{path}: {constant} is not a JSON value.")

    try:
        data = path.read_bytes()
        # Recognises UTF-8, UTF-16 and UTF-32, with or without a byte order mark.
        text = data.decode(json.detect_encoding(data))
        return json.loads(text, object_pairs_hook=once_each, parse_constant=refuse)
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LabError(f"{path}, line {line}: this is not Unicode. Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise LabError(f"{path} is not JSON at {where}: {error.msg}.") from error
    except RecursionError as error:
        raise LabError(f"{path} is nested too deeply.") from error


def _faults(error: ValidationError) -> str:
    faults = []
    for fault in error.errors():
        field = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}"
            for part in fault["loc"]
            if not str(part).startswith("<")  # A union member's tag is not a field.
        )
        message = _WORDS.get(fault["type"], fault["msg"])
        if fault["type"] == "extra_forbidden" and (hint := _HINTS.get(str(fault["loc"][-1]))):
            message += f" ({hint})"
        where = f"{field.removeprefix('.')}: " if field else ""
        faults.append(where + message.removeprefix("Value error, "))
    return "; ".join(faults)
