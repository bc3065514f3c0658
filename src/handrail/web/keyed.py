"""Controls that are known only at run time, such as the questions that an organiser has set.

A field that is a list of `{id, value}` has one control for each item, named `FIELD.ID`.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from handrail.core.models import Input
from handrail.core.schemas import input_schema, referred_to


def is_keyed(model: type[Input], control: str) -> bool:
    field, dot, _ = control.partition(".")
    return bool(dot) and field in _keyed_fields(model)


def as_items(model: type[Input], controls: Mapping[str, Any]) -> dict[str, Any]:
    """A form's values as its input. A keyed control that is empty is left out."""
    values = {name: value for name, value in controls.items() if not is_keyed(model, name)}
    for name, sent in controls.items():
        chosen = [text for text in sent if text] if is_keyed(model, name) else []
        if chosen:
            field, _, id = name.partition(".")
            item = {"id": id, "value": chosen if len(chosen) > 1 else chosen[0]}
            values[field] = [*values.get(field, []), item]
    return values


def as_controls(model: type[Input], values: Mapping[str, Any]) -> dict[str, Any]:
    """An input as its form's values."""
    controls = {name: value for name, value in values.items() if name not in _keyed_fields(model)}
    for field in _keyed_fields(model):
        for item in values.get(field) or ():
            if item.get("value") is not None:
                controls[f"{field}.{item.get('id')}"] = item["value"]
    return controls


@cache
def _keyed_fields(model: type[Input]) -> frozenset[str]:
    whole = input_schema(model)
    keyed = set()
    for name, schema in whole["properties"].items():
        item = referred_to(schema.get("items", {}), whole.get("$defs", {}))
        if item.get("properties", {}).keys() == {"id", "value"}:
            keyed.add(name)
    return frozenset(keyed)
