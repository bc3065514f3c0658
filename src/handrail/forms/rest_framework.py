"""The Django REST framework's `Serializer` and `ModelSerializer`."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.utils import translation
from rest_framework import serializers
from rest_framework.fields import get_attribute
from rest_framework.settings import api_settings

from handrail.core.forms import Control, Filling
from handrail.core.schemas import Schema
from handrail.forms import common
from handrail.forms.common import TEXT
from handrail.forms.django_models import as_key as as_key
from handrail.forms.django_models import (
    key_schema,
    model_field,
    reload_record,
    with_limits,
    words_for,
)

KEYWORDS = ("data", "context")
MISSING = (ObjectDoesNotExist,)

# A subclass comes before its base.
_KINDS = [
    (serializers.BooleanField, common.BOOLEAN),
    (serializers.IntegerField, common.INTEGER),
    ((serializers.FloatField, serializers.DecimalField), common.NUMBER),
    (serializers.DateTimeField, common.MOMENT),
    (serializers.DateField, common.DATE),
    (serializers.TimeField, common.TIME),
    (serializers.EmailField, TEXT | {"format": "email"}),
    (serializers.URLField, TEXT | {"format": "uri"}),
    (serializers.UUIDField, TEXT | {"format": "uuid"}),
    ((serializers.CharField, serializers.DurationField, serializers.RelatedField), TEXT),
    (serializers.DictField, {"type": "object"}),
    (serializers.Field, {}),
]
_MOMENTS = [
    (serializers.DateTimeField, datetime),
    (serializers.DateField, date),
    (serializers.TimeField, time),
]
_LISTS = (
    serializers.ListField,
    serializers.ListSerializer,
    serializers.ManyRelatedField,
    serializers.MultipleChoiceField,
)


def controls(form: Any) -> dict[str, Control]:
    # A schema is the same for everyone, so it is in the language of the source.
    with translation.override(None):
        return _controls(form)


def ignores(form: Any, name: str) -> bool:
    return name == "csrfmiddlewaretoken"


def bind(form: Any, filling: Filling) -> tuple[Any, Mapping[str, Any]]:
    """An update is partial, as a PATCH is, so a field that was not given is not touched."""
    arguments = dict(filling.arguments)
    arguments["context"] = {"request": filling.request, **arguments.get("context", {})}
    if filling.instance is not None:
        arguments = {"instance": filling.instance, "partial": True} | arguments
    # The constructor may read the data, and only what it makes says how each value is to be put.
    data = dict(filling.values)
    serializer = form(data=data, **arguments)
    refused = {}
    for name, value in filling.values.items():
        field = serializer.fields.get(name)
        del data[name]
        if field is None or not _is_asked(field):
            if field is not None or name in _declared(form):
                refused[name] = [common.NOT_ACCEPTED]
        elif value not in (None, ""):
            data[name] = _as_taken(field, value)
        elif _may_be_empty(field) or field.required or filling.instance is not None:
            data[name] = _emptied(field, value)
    serializer.is_valid()
    errors = dict(serializer.errors)
    if api_settings.NON_FIELD_ERRORS_KEY in errors:
        errors[""] = errors.pop(api_settings.NON_FIELD_ERRORS_KEY)
    return serializer, errors | refused


def cleaned(form: Any) -> Mapping[str, Any]:
    """`validated_data` lacks a field that was left out, which here is as it is stored, or None."""
    values: dict[str, Any] = form.validated_data
    for field in form.fields.values():
        if field.source_attrs and not field.read_only:
            values = _with_default(values, field.source_attrs, _stored(form.instance, field))
    return values


def reload(form: Any) -> None:
    reload_record(form.instance)
    vars(form).pop("_data", None)  # where `data` is cached


def _stored(instance: Any, field: Any) -> object:
    # What is only written may be stored as a hash.
    if instance is not None and not field.write_only:
        with suppress(AttributeError, KeyError):
            return get_attribute(instance, field.source_attrs)
    return None


def _with_default(values: Any, path: list[str], default: object) -> Any:
    """A copy that has something at this path, as a dotted `source` names it."""
    name, *rest = path
    if not isinstance(values, Mapping):
        return values
    if rest:
        return {**values, name: _with_default(values.get(name, {}), rest, default)}
    return {name: default, **values}


def _declared(form: Any) -> dict[str, Any]:
    """The fields of the class. Its own `__init__` and `get_fields` may need a request."""
    blank = object.__new__(form)
    serializers.Serializer.__init__(blank)
    is_of_model = issubclass(form, serializers.ModelSerializer)
    base = serializers.ModelSerializer if is_of_model else serializers.Serializer
    return dict(base.get_fields(blank))


def _controls(form: Any) -> dict[str, Control]:
    model = getattr(getattr(form, "Meta", None), "model", None)
    found = {}
    for name, field in _declared(form).items():
        if _is_asked(field):
            schema = _schema(field, model_field(model, field.source or name))
            if schema is not None:
                schema = common.described(schema, words_for(name, field), field.default)
            found[name] = Control(schema, field.required, _may_be_empty(field))
    return found


def _is_asked(field: Any) -> bool:
    return not (field.read_only or isinstance(field, serializers.HiddenField))


def _schema(field: Any, column: Any = None) -> Schema | None:
    if isinstance(field, serializers.FileField):
        return None
    if isinstance(field, serializers.ManyRelatedField):
        return common.list_of(_schema(field.child_relation))
    if isinstance(field, serializers.ListField | serializers.ListSerializer):
        return common.list_of(_schema(field.child))
    if isinstance(field, serializers.Serializer):
        return _object(_controls(type(field)))
    if isinstance(field, serializers.PrimaryKeyRelatedField):
        return key_schema(field.queryset)
    if isinstance(field, serializers.SlugRelatedField):
        return key_schema(field.queryset, field.slug_field)
    if isinstance(field, serializers.ChoiceField):
        is_computed = column is not None and not isinstance(column.choices, list | None)
        is_fixed = not (is_computed or isinstance(field, serializers.FilePathField))
        item = common.one_of(field.choices if is_fixed else ())
        return common.list_of(item) if isinstance(field, _LISTS) else item
    is_secret = field.style.get("input_type") == "password"
    schema = TEXT | {"format": "password"} if is_secret else common.first_match(field, _KINDS)
    return with_limits(schema or {}, field.validators)


def _object(members: Mapping[str, Control]) -> Schema | None:
    properties = {name: control.schema for name, control in members.items()}
    if None in properties.values():
        return None
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name, control in members.items() if control.required],
        "additionalProperties": False,
    }


def _may_be_empty(field: Any) -> bool:
    if isinstance(field, _LISTS):
        return bool(field.allow_empty or field.allow_null)
    return bool(field.allow_null or getattr(field, "allow_blank", False))


def _emptied(field: Any, value: str | None) -> object:
    """`null` and "" both empty a field, though a serializer may take only one of them."""
    if isinstance(field, _LISTS):
        return None if field.allow_null and value is None else []
    if field.allow_null and (value is None or not getattr(field, "allow_blank", False)):
        return None
    return ""


def _as_taken(field: Any, value: Any) -> Any:
    for kind, moment in _MOMENTS:
        if isinstance(field, kind):
            return common.from_iso(moment, value)
    return value
