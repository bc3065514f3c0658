"""What Django's forms and the REST framework's serializers both take from Django."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core import validators
from django.core.exceptions import FieldDoesNotExist, ObjectDoesNotExist
from django.db import models
from django.utils.html import strip_tags

from handrail.core.schemas import Schema
from handrail.forms.common import INTEGER, TEXT, limited

_LIMITS = {
    validators.MinLengthValidator: "minLength",
    validators.MaxLengthValidator: "maxLength",
    validators.MinValueValidator: "minimum",
    validators.MaxValueValidator: "maximum",
}
# From here on a limit is only the column's size, which tells an agent nothing.
_COLUMN_LIMIT = 2**31 - 1


def model_field(model: Any, name: str) -> Any:
    try:
        field = model._meta.get_field(name) if model else None
    except FieldDoesNotExist:
        return None
    return field if isinstance(field, models.Field) else None


def with_limits(schema: Schema, checks: Iterable[Any]) -> Schema:
    limits = [(_LIMITS[type(each)], each.limit_value) for each in checks if type(each) in _LIMITS]
    is_large = [isinstance(limit, int) and abs(limit) >= _COLUMN_LIMIT for _, limit in limits]
    return limited(
        schema, (pair for pair, large in zip(limits, is_large, strict=True) if not large)
    )


def key_schema(queryset: Any, name: str | None = None) -> Schema:
    """The type of a related record's key. Which records there are is no schema's business."""
    if queryset is None:
        return {"type": ["integer", "string"]}
    key = model_field(queryset.model, name) if name else queryset.model._meta.pk
    while key is not None and key.is_relation:
        key = key.target_field
    return INTEGER if isinstance(key, models.IntegerField) else TEXT


def words_for(name: str, field: Any) -> str:
    return strip_tags(str(field.help_text or field.label or name.replace("_", " ").capitalize()))


def as_key(value: object) -> object:
    if isinstance(value, models.Manager):
        value = value.all()
    if isinstance(value, models.QuerySet):
        return list(value)
    return value.pk if isinstance(value, models.Model) else value


def reload_record(record: object) -> None:
    """One that was never saved, or has been deleted, stays as it is."""
    if isinstance(record, models.Model):
        with suppress(ObjectDoesNotExist):
            record.refresh_from_db()
