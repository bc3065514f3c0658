"""A field's names: the one in Python, the one on the wire, and others that are accepted."""

from functools import cache
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel
from pydantic_core import to_jsonable_python


def as_given(value: object) -> Any:
    """An input or a part of one as a caller would send it. A dump's aliases are for going out."""
    return _with_wire_names(value, to_jsonable_python(value, by_alias=False, round_trip=True))


@cache
def wire_names(model: type[BaseModel]) -> dict[str, str]:
    """Each field's name on the wire, by its name in Python. It is the one that the schema shows."""
    return {name: [*accepted_names(model, name), name][0] for name in model.model_fields}


def accepted_names(model: type[BaseModel], name: str) -> list[str]:
    """The keys under which Pydantic looks for this field. A longer `AliasPath` is none of them."""
    config, alias = model.model_config, model.model_fields[name].validation_alias
    if alias is None or not config.get("validate_by_alias", True):
        return [name]
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    paths = [choice.path if isinstance(choice, AliasPath) else [choice] for choice in choices]
    keys = [str(path[0]) for path in paths if len(path) == 1]
    by_name = config.get("validate_by_name") or config.get("populate_by_name")
    return [*keys, name] if by_name else keys


def _with_wire_names(value: object, dumped: Any) -> Any:
    if isinstance(value, BaseModel) and isinstance(dumped, dict):
        names = wire_names(type(value))
        return {
            names.get(name, name): _with_wire_names(getattr(value, name, None), part)
            for name, part in dumped.items()
        }
    if isinstance(value, dict) and isinstance(dumped, dict):
        parts = map(_with_wire_names, value.values(), dumped.values())
        return dict(zip(dumped, parts, strict=False))
    if isinstance(value, list | tuple) and isinstance(dumped, list):
        return list(map(_with_wire_names, value, dumped))
    return dumped
