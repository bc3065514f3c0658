"""JSON: a list of objects, as `handrail events export` writes it."""

import json
from collections.abc import Iterator
from typing import Any

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.problems import (
    N_,
    FileReading,
    Unreadable,
    refusal,
    two_values,
)
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.tables.header import field_named
from handrail_sites.events.files.importing.tables.records import Record, read_records
from handrail_sites.events.files.importing.values import cell_text

# Exported, but worked out from the rest.
_DERIVED = {"state", "url", "registrationUrl", "remainingCapacity", "closesAtStart"}
_NOT_A_LIST = N_("The JSON must be a list with one object for each event.")


def read_json(text: str, reading: FileReading) -> Iterator[Row]:
    items = _items(text)
    limits.check_rows(len(items))
    names = {name for item in items if isinstance(item, dict) for name in item}
    meanings = {name: field_named(name) for name in sorted(names)}
    fields = {name: field for name, field in meanings.items() if field}
    reading.note_ignored(sorted(names - fields.keys() - _DERIVED))
    columns = {field: name for name, field in fields.items()}
    # Taken from the end, so that each object's memory is freed as its record is made.
    records = [_record(len(items), items.pop(), fields, columns) for _ in range(len(items))]
    return read_records([records[::-1]], reading)


def _items(text: str) -> list[Any]:
    if text.count("{") + text.count("[") > limits.MAX_LINES:
        raise limits.too_many_rows()
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise refusal(
            N_("The JSON is malformed or cut short at line %(line)s, character %(character)s."),
            line=error.lineno,
            character=error.colno,
        ) from None
    except (RecursionError, ValueError):
        document = None
    if isinstance(document, dict):
        document = document.get("events", [document])
    if not isinstance(document, list):
        raise refusal(_NOT_A_LIST)
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    item: dict[str, Any] = {}
    for name, value in pairs:
        if name in item and item[name] != value:
            raise refusal(N_('An object has the key "%(name)s" twice.'), name=name)
        item[name] = value
    return item


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _record(number: int, item: Any, fields: dict[str, str], columns: dict[str, str]) -> Record:
    record = Record(number, {}, columns, [])
    if not isinstance(item, dict):
        record.faults.append(Unreadable(_NOT_A_LIST))
        return record
    for name, value in item.items():
        field = fields.get(name)
        if not field:
            continue
        if field == "topics" and _is_list_of_text(value):
            value = ", ".join(value)
        if isinstance(value, list | dict):
            template = N_("Expected text or a number, not a list or an object.")
            record.faults.append(Unreadable(template, field=field))
            continue
        # Unlike an empty cell, null and "" are stated: they clear the field.
        text = "" if value is None else cell_text(value).strip()
        if record.cells.setdefault(field, text) != text:
            record.faults.append(two_values(field, record.cells[field], text))
    cells = record.cells
    if item.get("state") == "cancelled":
        cells.setdefault("status", "cancelled")
    at_start = "deadline" in cells and cells["deadline"] == cells.get("starts_at")
    if at_start and item.get("closesAtStart") is not False:
        cells["deadline"] = ""
    return record
