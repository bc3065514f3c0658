"""A site's own form as an action's input. Each framework's adapter is in `handrail.forms`."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from pydantic import TypeAdapter, ValidationError

from handrail.core import refusals
from handrail.core.cleaned import to_stored
from handrail.core.errors import SetupError
from handrail.core.invalid import InvalidField, invalid_fields
from handrail.core.schemas import Schema, as_clearable, types_of, within_budget
from handrail.core.strictness import StrictReader, wrong_type

# By the base class, so that no framework is imported unless the site has done so.
_ADAPTERS = {
    "django.forms.forms.BaseForm": "handrail.forms.django",
    "rest_framework.serializers.Serializer": "handrail.forms.rest_framework",
    "wtforms.form.Form": "handrail.forms.wtforms",
}
# No database has a larger integer, and some drivers fail on one.
_LARGEST = 2**63 - 1
# What the frameworks file an error under when it is of no one field.
_OF_NO_FIELD = (None, "", "__all__", "non_field_errors")
_READERS: dict[str, TypeAdapter[Any]] = {
    "integer": TypeAdapter(Decimal),
    "number": TypeAdapter(Decimal),
    "boolean": TypeAdapter(bool),
}


class Control(NamedTuple):
    """One field, as its form's class declares it."""

    schema: Schema | None  # None if no JSON value could stand for it
    required: bool = False  # whether a new record needs it from the caller
    may_be_empty: bool = False


class Filling(NamedTuple):
    """All that one form is made from."""

    values: Mapping[str, Any]  # those that were given; None or "" empties one
    instance: Any
    arguments: Mapping[str, Any]
    request: Any
    is_saved_at_once: bool  # False if the handler only looks, and the instance must not change


class Adapter(Protocol):
    """Each is a module."""

    # What a constructor is always given, by keyword.
    KEYWORDS: Sequence[str]
    # What the framework raises for a record that does not exist.
    MISSING: tuple[type[Exception], ...]

    def controls(self, form: Any) -> dict[str, Control]: ...

    def ignores(self, form: Any, name: str) -> bool:
        """Whether the framework's own markup sends this control, which is no part of the input."""

    def bind(self, form: Any, filling: Filling) -> tuple[Any, Mapping[Any, Any]]:
        """The form after its validation, and its errors."""

    def cleaned(self, form: Any) -> Mapping[str, Any]:
        """A valid form's values, with those that it took from its record or its defaults."""

    def as_key(self, value: object) -> object:
        """A record's primary key, a list of a query's records, and anything else as it is."""

    def reload(self, form: Any) -> None:
        """Read the form's record again, since another transaction may have changed it."""


@dataclass(frozen=True)
class SiteForm:
    kind: type
    adapter: Adapter
    controls: Mapping[str, Control]  # those that were chosen
    declared: frozenset[str]  # the names of all
    added: frozenset[str]  # the handler's parameters that may stand for a field made in __init__
    instance: Callable[..., Any] | None
    instance_fields: Sequence[str]
    arguments: Callable[..., Mapping[str, Any]] | None
    is_saved_at_once: bool

    def ignores(self, name: str, value: object) -> bool:
        """The site's own template may hold a control that was not chosen, with nothing in it."""
        return self.adapter.ignores(self.kind, name) or (name in self.declared and value == "")

    def is_required(self, name: str) -> bool:
        control = self.controls[name]
        # A password is never taken from the record.
        is_stored = self.instance and (control.schema or {}).get("format") != "password"
        return control.required and not is_stored

    def schema(self, name: str) -> Schema:
        control = self.controls[name]
        schema = within_budget(control.schema or {})
        if self.instance:
            schema = {key: value for key, value in schema.items() if key != "default"}
        has_value = self.instance or schema.get("default")
        return as_clearable(schema) if control.may_be_empty and has_value else schema

    def wrong_types(self, values: Mapping[str, Any], *, strict: bool) -> list[InvalidField]:
        faults: list[InvalidField] = []
        for name, value in values.items():
            control = self.controls[name]
            schema = control.schema or {}
            if value not in (None, ""):
                faults += StrictReader({}, types=strict).faults(schema, value, name)
            elif strict and "boolean" in types_of(schema) and not control.may_be_empty:
                # It could as well mean "no" as "leave it".
                faults.append(wrong_type(name, schema))
        return faults

    def bind(self, call: Any, given: Mapping[str, Any], faults: Sequence[InvalidField]) -> Any:
        """The valid form. `faults` are refused along with whatever it finds in the other fields."""
        instance = self._find(call, given)
        wrong = {fault.field.partition(".")[0] for fault in faults}
        names = [name for name in (*self.controls, *self.added) if name not in wrong]
        values = {name: given[name] for name in names if name in given}
        arguments = self._arguments(call, instance)
        filling = Filling(values, instance, arguments, call.request, self.is_saved_at_once)
        form, found = self.adapter.bind(self.kind, filling)
        errors = {fault.field: [fault.words] for fault in faults}
        for field, problems in errors_by_field(found).items():
            if field not in wrong:
                errors.setdefault(field, []).extend(problems)
        if errors:
            raise invalid_fields(errors)
        return form

    def stored(self, form: Any) -> Any:
        """A valid form's cleaned values, as JSON."""
        return to_stored(self.adapter.cleaned(form), self.adapter.as_key)

    def typed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values by their schema alone, for comparing calls. No form has cleaned them."""
        schemas = {name: control.schema or {} for name, control in self.controls.items()}
        return {name: _typed(schemas[name], given[name]) for name in schemas if name in given}

    def _find(self, call: Any, given: Mapping[str, Any]) -> Any:
        if self.instance is None:
            return None
        keys = {name: given[name] for name in self.instance_fields if name in given}
        if any(isinstance(key, int) and abs(key) > _LARGEST for key in keys.values()):
            raise refusals.not_found()
        try:
            instance = self.instance(call, **keys)
        except self.adapter.MISSING:
            instance = None
        if instance is None:
            raise refusals.not_found()
        return instance

    def _arguments(self, call: Any, instance: Any) -> dict[str, Any]:
        named = constructor_of(self.kind).parameters
        arguments = {name: getattr(call, name) for name in ("request", "user") if name in named}
        if self.arguments:
            wants_instance = len(inspect.signature(self.arguments).parameters) > 1
            arguments |= self.arguments(call, instance) if wants_instance else self.arguments(call)
        return arguments


def adapter_for(form: object) -> Adapter:
    for base in getattr(form, "__mro__", ()):
        module = _ADAPTERS.get(f"{base.__module__}.{base.__name__}")
        if module:
            return cast(Adapter, import_module(module))
    raise SetupError(
        "form= takes the class of a Django form, a Django REST framework serializer or a WTForms "
        "form. For a Pydantic model, annotate the handler's parameter with it."
    )


def constructor_of(form: type) -> inspect.Signature:
    """Of `__init__` without `self`, since a metaclass or `__new__` may hide the class's own."""
    signature = inspect.signature(cast(Any, form).__init__)
    return signature.replace(parameters=list(signature.parameters.values())[1:])


def takes(form: type, keyword: str) -> bool:
    parameters = constructor_of(form).parameters
    return keyword in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def errors_by_field(errors: object) -> dict[str, list[str]]:
    """The sentences in a nest of errors, by their field's dotted name, or "" if they have none."""
    by_field: dict[str, list[str]] = {}
    for field, problem in _flattened(errors, ()):
        by_field.setdefault(field, []).append(problem)
    return by_field


def _typed(schema: Schema, value: object) -> object:
    if isinstance(value, list):
        return [_typed(schema.get("items", {}), item) for item in value]
    for kind in _READERS.keys() & types_of(schema):
        with suppress(ValidationError):
            return _READERS[kind].validate_python(value)
    return None if value == "" else value


def _flattened(errors: object, path: Iterable[object]) -> Iterator[tuple[str, str]]:
    if isinstance(errors, Mapping):
        for name, inner in errors.items():
            yield from _flattened(inner, path if name in _OF_NO_FIELD else [*path, name])
    elif isinstance(errors, list | tuple):
        for index, inner in enumerate(errors):
            is_nest = isinstance(inner, Mapping | list)
            yield from _flattened(inner, [*path, index] if is_nest else path)
    else:
        yield ".".join(map(str, path)), str(errors)
