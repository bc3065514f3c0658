"""An input that is more than one `Input`: a site's own model or form, and the fields beside it."""

import json
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, PrivateAttr

from handrail.core.forms import SiteForm
from handrail.core.invalid import InvalidField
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

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Only what was given, or an Undo with the same input would empty all the rest."""
        return (field for field in super().__iter__() if field[0] in self.model_fields_set)

    def hold(self, given: set[str], parts: _Parts) -> None:
        self.model_fields_set.intersection_update(given)
        self._parts = parts

    def own_model(self) -> BaseModel | None:
        return self._parts.body if self.__layout__.body else None

    def without_request(self) -> BaseModel:
        """For an effect: the site's own model if that is the whole input, or else the fields."""
        own = self.own_model()
        return own if own is not None and self.__layout__.parameters == (None,) else self

    def awaits_binding(self) -> bool:
        return self.__layout__.form is not None and self._parts.body is None

    def handler_arguments(self, call: Any) -> tuple[object, ...]:
        """A form is bound once, for the handler. Validated again after it, it might fail."""
        layout, parts = self.__layout__, self._parts
        if layout.form and parts.body is None:
            parts.body = layout.form.bind(call, dict(self), parts.faults)
        return tuple(
            parts.body if name is None else getattr(self, name) for name in layout.parameters
        )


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
