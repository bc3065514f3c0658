"""What a site can say of a field, in its annotation: `note: Clearable[str | None] = None`."""

from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar, get_args

from pydantic import BaseModel

T = TypeVar("T")


class Mark(Enum):
    CLEARABLE = "clearable"
    TARGET = "target"


# `null` or "" empties the field, where otherwise it would mean that it is not given.
Clearable: TypeAlias = Annotated[T, Mark.CLEARABLE]
# The field names whom or what the action is about, and never who is acting.
Target: TypeAlias = Annotated[T, Mark.TARGET]


def marked(model: type[BaseModel], mark: Mark) -> set[str]:
    return {
        name
        for name, info in model.model_fields.items()
        if any(each is mark for each in (*info.metadata, *_inner_marks(info.annotation)))
    }


def _inner_marks(annotation: Any) -> list[object]:
    """Pydantic does not lift the mark out of `Clearable[str] | None`."""
    return [mark for part in get_args(annotation) for mark in getattr(part, "__metadata__", ())]
