"""An input that is more than one `Input`: a site's own model or form, and the fields beside it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, PrivateAttr

from handrail.core.cleaned import CleanedValues, from_stored
from handrail.core.forms import SiteForm
from handrail.core.invalid import InvalidField, all_of
from handrail.core.models import Input
from handrail.core.names import wire_names
from handrail.core.schemas import Schema
from handrail.core.strictness import read_model


@dataclass(slots=True)
class _Parts:
    body: Any = None  # the model's instance, or the form once it is bound
    # Of the form's fields, to be told along with the form's own.
    faults: Sequence[InvalidField] = ()


class Assembled(Input):
    """All the fields side by side, as the pipeline wants them. A handler gets `arguments`."""

    __layout__: ClassVar["Layout"]
    _parts: _Parts = PrivateAttr(default_factory=_Parts)

    @classmethod
    def model_json_schema(cls, *args: Any, **options: Any) -> Schema:
        return cls.__layout__.schema

    def hold(self, given: set[str], parts: _Parts) -> None:
        self.model_fields_set.intersection_update(given)
        self._parts = parts

    def own_model(self) -> BaseModel | None:
        return self._parts.body if self.__layout__.body else None

    def given_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in self.model_fields_set}

    def refuse_wrong_types(self) -> None:
        """For a caller who is nobody, as whom the form cannot be bound."""
        if self._parts.faults:
            raise all_of(self._parts.faults)

    def awaits_binding(self) -> bool:
        return self.__layout__.form is not None and self._parts.body is None

    def handler_arguments(self, call: Any) -> tuple[object, ...]:
        """A form is bound once, for the handler. Validated again after it, it might fail."""
        layout, parts = self.__layout__, self._parts
        if layout.form and parts.body is None:
            parts.body = layout.form.bind(call, self.given_fields(), parts.faults)
        return self._arguments_with(parts.body)

    def effect_arguments(self, stored: Any) -> tuple[object, ...]:
        """The same with no request, and so with what `stored_form` gave in place of a form."""
        form = self.__layout__.form
        if form is None:
            return self._arguments_with(self._parts.body)
        keys = {name: getattr(self, name) for name in form.instance_fields}
        return self._arguments_with(CleanedValues(**keys | from_stored(stored)))

    def stored_form(self) -> Any:
        """The form's cleaned values as JSON, or None if no form is bound."""
        form, bound = self.__layout__.form, self._parts.body
        return None if form is None or bound is None else form.stored(bound)

    def reload_form(self) -> None:
        if self.__layout__.form and self._parts.body is not None:
            self.__layout__.form.adapter.reload(self._parts.body)

    def _arguments_with(self, body: object) -> tuple[object, ...]:
        parameters = self.__layout__.parameters
        return tuple(body if name is None else getattr(self, name) for name in parameters)


@dataclass(frozen=True)
class Layout:
    body: type[BaseModel] | None
    form: SiteForm | None
    beside: type[Input]
    parameters: tuple[str | None, ...]  # the handler's, after the call; None for the body or form
    schema: Schema
    targets: frozenset[str]
    # By name on the wire: what a clearable field becomes, and what a box does that was not ticked.
    emptied: Mapping[str, object]
    unticked: Mapping[str, object]

    @property
    def controls(self) -> Mapping[str, object]:
        return self.form.controls if self.form else {}

    def ignores(self, name: str, value: object) -> bool:
        return self.form is not None and self.form.ignores(name, value)

    def read(
        self, model: type[Assembled], source: str, faults: list[InvalidField], *, strict: bool
    ) -> Assembled | None:
        """The input, or None if it is wrong. Adds what is wrong to `faults`."""
        sent, parts = json.loads(source), _Parts()
        values = {name: sent[name] for name in self.controls if name in sent}
        if self.form:
            parts.faults = self.form.wrong_types(values, strict=strict)
        for part in filter(None, (self.beside, self.body)):
            own = {name: sent[name] for name in wire_names(part).values() if name in sent}
            read = read_model(part, own, faults, strict=strict)
            values |= {name: getattr(read, name, None) for name in part.model_fields}
            if part is self.body:
                parts.body = read
        if faults:
            faults += parts.faults
            return None
        names = wire_names(model)
        whole = model.model_validate({names[name]: values.get(name) for name in names})
        whole.hold({name for name in names if names[name] in sent}, parts)
        return whole


def layout_of(model: type[Input]) -> Layout | None:
    return model.__layout__ if issubclass(model, Assembled) else None


def stored_form_of(given: Input) -> Any:
    return given.stored_form() if isinstance(given, Assembled) else None
