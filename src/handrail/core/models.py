"""What handlers take and give."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic_core import to_jsonable_python

from handrail.core.errors import SetupError

_SECRET_COLUMN = re.compile(r"password|secret|(^|_)(token|api_key)$")

Data = TypeVar("Data", covariant=True)
Page = TypeVar("Page", covariant=True)
# By label, or as pairs where two lines share one.
Lines = Mapping[str, object] | Sequence[tuple[str, object]]


class Input(BaseModel):
    """An action's input. Its fields are the tool's schema and the form's controls."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False
    )


class NoInput(Input):
    """The input of a handler that takes only its call."""


class Output(BaseModel):
    """An action's `data`. Field names reach the agent in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


@dataclass(frozen=True, slots=True)
class Shown(Generic[Data, Page]):
    """An output, with what its view or page needs besides. The caller gets only `output`."""

    output: Data
    page: Page


@dataclass(frozen=True)
class Consent:
    """An unticked box in a summary, which no tool can tick. The answer is in `call.consents`."""

    id: str
    label: str
    _: KW_ONLY
    required: bool = False


@dataclass(frozen=True)
class Summary:
    """What confirming would really do, as the person will read it.

    It is made again at commit, and any difference stops the commit. So leave out what changes
    without changing the outcome, such as the number of seats left.
    """

    title: str
    lines: Lines = field(default_factory=dict)
    note: str = ""
    _: KW_ONLY
    confirm: str = ""  # the buttons' labels
    decline: str = ""
    # The input with its target named, if it was left open: the model, or some fields by name.
    resolved: BaseModel | Mapping[str, object] | None = None
    expires_at: datetime | None = None  # if sooner than the site's confirmation lifetime
    # If an earlier step, such as a preview, promised something else: True, or its values by label.
    changed: bool | Lines = False
    data: Mapping[str, Any] = field(default_factory=dict)  # for the agent
    consents: Sequence[Consent] = ()

    def __post_init__(self) -> None:
        ids = [consent.id for consent in self.consents]
        if len(set(ids)) < len(ids) or not all(isinstance(id, str) and id for id in ids):
            raise SetupError("Give each Consent of a summary its own id, as text.")


def as_pairs(lines: Lines) -> list[tuple[str, str]]:
    pairs = lines.items() if isinstance(lines, Mapping) else lines
    return [(label, str(value)) for label, value in pairs]


def _refuse_secret_rows(output: object) -> None:
    """An endpoint may return a whole row and leave it to `response_model` to drop the secrets."""
    if isinstance(output, Mapping | list | tuple):
        for part in output.values() if isinstance(output, Mapping) else output:
            _refuse_secret_rows(part)
    elif isinstance(output, BaseModel) and hasattr(output, "__table__"):
        for name, info in type(output).model_fields.items():
            is_text = isinstance(getattr(output, name), str | bytes)
            if is_text and _SECRET_COLUMN.search(name) and not info.exclude:
                raise SetupError(
                    f"A handler returned a {type(output).__name__} row, whose {name} would reach "
                    "the agent. Return its public model: Public.model_validate(row)."
                )


def as_data(output: object) -> dict[str, Any]:
    """A handler's return value as a JSON object."""
    if isinstance(output, Shown):
        output = output.output
    if "sqlmodel" in sys.modules:
        _refuse_secret_rows(output)
    if isinstance(output, BaseModel):
        return output.model_dump(mode="json", by_alias=True)
    if output is None:
        return {}
    if isinstance(output, Mapping):
        data: dict[str, Any] = to_jsonable_python(dict(output), by_alias=True)
        return data
    raise TypeError(
        f"A handler returns a Pydantic model, a dict or None, not {type(output).__name__}"
    )
