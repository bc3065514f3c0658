"""JSON: a list of objects, as `handrail events export` writes it or inside other objects."""

import json
from collections.abc import Iterator
from typing import Any

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.asked import are_questions
from handrail_sites.events.files.importing.problems import (
    N_,
    FileReading,
    Unreadable,
    refusal,
)
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.tables.column_names import with_optional
from handrail_sites.events.files.importing.tables.json_shapes import event_lists, flattened
from handrail_sites.events.files.importing.tables.records import read_records
from handrail_sites.events.files.importing.tables.table import Record, add_cell, note_unknown
from handrail_sites.events.files.importing.text import cell_text

# Exported, but worked out from the rest.
_DERIVED = {"state", "url", "registrationUrl", "remainingCapacity", "closesAtStart"}
_NOT_A_LIST = N_("The JSON must be a list with one object for each event.")
_OTHER_QUESTIONS = N_(
    '"questions" was ignored: it must be a list of objects with no other keys than id, label, '
    "type, options and required."
)


def read_json(text: str, reading: FileReading) -> Iterator[Row]:
    items = _items(_document(text), reading)
    limits.check_rows(len(items))
    for position, item in enumerate(items):
        items[position] = flattened(item) if isinstance(item, dict) else item
    names = list({name: None for item in items if isinstance(item, dict) for name in item})
    named, optional = with_optional(names, reading.given_up)
    fields = {name: field for name, field in zip(names, named, strict=True) if field}
    reading.optional.update((names[at], fields[names[at]]) for at in optional)
    note_unknown(sorted(set(names) - fields.keys() - _DERIVED - {"questions"}), reading)
    if all(are_questions(item.get("questions")) for item in items if isinstance(item, dict)):
        fields["questions"] = "questions"
    else:
        reading.note(_OTHER_QUESTIONS)
    columns = {field: name for name, field in fields.items()}
    # Taken from the end, so that each object's memory is freed as its record is made.
    records = [_record(len(items), items.pop(), fields, columns) for _ in range(len(items))]
    return read_records([records[::-1]], reading)


def _items(document: Any, reading: FileReading) -> list[Any]:
    if isinstance(document, dict):
        lists = dict(event_lists(document))
        if lists and lists.keys() != {"events"}:
            template = N_("The events were taken from these parts of the JSON: %(names)s")
            reading.note(template, names=", ".join(lists))
        if lists:
            return [item for listed in lists.values() for item in listed]
        document = document.get("events", [document])
    if not isinstance(document, list):
        raise refusal(_NOT_A_LIST)
    return document


def _document(text: str) -> Any:
    if text.count("{") + text.count("[") > limits.MAX_LINES:
        raise limits.too_many_rows()
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise refusal(
            N_("The JSON is malformed or cut short at line %(line)s, character %(character)s."),
            line=error.lineno,
            character=error.colno,
        ) from None
    except (RecursionError, ValueError):
        raise refusal(_NOT_A_LIST) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    item: dict[str, Any] = {}
    for name, value in pairs:
        if name in item and item[name] != value:
            raise refusal(N_('An object has the key "%(name)s" twice.'), name=name)
        item[name] = value
    return item


def _record(number: int, item: Any, fields: dict[str, str], columns: dict[str, str]) -> Record:
    record = Record(number, {}, columns, [])
    if not isinstance(item, dict):
        record.faults.append(Unreadable(_NOT_A_LIST))
        return record
    for name, value in item.items():
        field = fields.get(name)
        if field == "questions":
            # A record holds only text.
            add_cell(record, field, "" if value is None else json.dumps(value))
        elif field and isinstance(value, list | dict):
            template = N_("Expected text or a number, not a list or an object.")
            record.faults.append(Unreadable(template, field=field))
        elif field:
            # Unlike an empty cell, null and "" are stated: they clear the field.
            add_cell(record, field, "" if value is None else cell_text(value).strip())
    cells = record.cells
    if item.get("state") == "cancelled":
        cells.setdefault("status", "cancelled")
    at_start = "deadline" in cells and cells["deadline"] == cells.get("starts_at")
    if at_start and item.get("closesAtStart") is not False:
        cells["deadline"] = ""
    return record
