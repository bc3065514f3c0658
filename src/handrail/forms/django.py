"""Django's `Form` and `ModelForm`."""

import copy
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Manager
from django.http import HttpRequest, QueryDict
from django.utils import translation
from django.utils.choices import BlankChoiceIterator, flatten_choices

from handrail.core.forms import Control, Filling, constructor_of, takes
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

KEYWORDS = ()
MISSING = (ObjectDoesNotExist,)

# A subclass comes before its base.
_KINDS = [
    (forms.BooleanField, common.BOOLEAN),
    (forms.FloatField | forms.DecimalField, common.NUMBER),
    (forms.IntegerField, common.INTEGER),
    (forms.DateTimeField, common.MOMENT),
    (forms.DateField, common.DATE),
    (forms.TimeField, common.TIME),
    (forms.EmailField, TEXT | {"format": "email"}),
    (forms.URLField, TEXT | {"format": "uri"}),
    (forms.UUIDField, TEXT | {"format": "uuid"}),
    (forms.JSONField, TEXT | {"contentMediaType": "application/json"}),
    (forms.Field, TEXT),
]
_MOMENTS: list[tuple[Any, Any]] = [
    (forms.DateTimeField, datetime),
    (forms.DateField, date),
    (forms.TimeField, time),
]


def controls(form: Any) -> dict[str, Control]:
    model = form._meta.model if issubclass(form, forms.BaseModelForm) else None
    # A schema is the same for everyone, so it is in the language of the source.
    with translation.override(None):
        return {
            name: _control(name, field, model_field(model, name))
            for name, field in form.base_fields.items()
            if not field.disabled
        }


def ignores(form: Any, name: str) -> bool:
    return name == "csrfmiddlewaretoken" or name.startswith("initial-")


def bind(form: Any, filling: Filling) -> tuple[Any, Mapping[str, Any]]:
    """Keeps: a field that was not given ends as it was stored, or as a new form shows it.

    So the form is made twice. Unbound, as its page would show it, it says what those values are.
    """
    instance = filling.instance
    if instance is not None and not filling.is_saved_at_once:
        # Validation writes to the instance, which may be `call.user`.
        instance = copy.copy(instance)
    shown = _construct(form, filling, instance, None)
    given = {
        name: value
        for name, value in filling.values.items()
        if name in shown.fields and not shown.fields[name].disabled
    }
    bound = _construct(form, filling, instance, _data(shown, given))
    _validate(bound, shown, given)

    errors = {name: list(problems) for name, problems in bound.errors.items()}
    for name in filling.values:
        is_locked = name not in bound.fields or bound.fields[name].disabled
        if is_locked and (name in form.base_fields or name in shown.fields):
            errors[name] = [common.NOT_ACCEPTED]
    return bound, errors


def cleaned(form: Any) -> Mapping[str, Any]:
    return dict(form.cleaned_data)


def reload(form: Any) -> None:
    reload_record(getattr(form, "instance", None))


def _control(name: str, field: Any, column: Any) -> Control:
    schema = _schema(field)
    if schema is None:
        return Control(None)
    schema = with_limits(schema, [*field.validators, *(column.validators if column else ())])
    is_box = schema == common.BOOLEAN and not isinstance(field, forms.NullBooleanField)
    return Control(
        common.described(schema, words_for(name, field), field.initial),
        required=field.required and field.initial in (None, ""),
        may_be_empty=not (field.required or is_box),
    )


def _schema(field: Any) -> Schema | None:
    if _has_no_one_value(field):
        return None
    if isinstance(field, forms.ModelChoiceField):
        item = key_schema(field.queryset, field.to_field_name)
    elif isinstance(field, forms.ChoiceField):
        item = common.one_of(_fixed_choices(field))
    elif isinstance(field.widget, forms.PasswordInput):
        return TEXT | {"format": "password"}
    else:
        return common.first_match(field, _KINDS)
    is_many = isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField)
    return common.list_of(item) if is_many else item


def _has_no_one_value(field: Any) -> bool:
    return isinstance(field, forms.FileField) or isinstance(field.widget, forms.MultiWidget)


def _fixed_choices(field: Any) -> list[object]:
    """None of those that come from a function or a folder."""
    choices: Any = field.choices
    if isinstance(choices, BlankChoiceIterator):
        choices = choices.choices
    if not isinstance(choices, list) or isinstance(field, forms.FilePathField):
        return []
    return [value for value, _ in flatten_choices(choices)]


def _construct(form: Any, filling: Filling, instance: Any, data: QueryDict | None) -> Any:
    arguments = dict(filling.arguments)
    takes_data = takes(form, "data")
    if takes_data:
        arguments["data"] = data
    if data is None or not takes_data:
        arguments = {name: _as_if_sent(value, data) for name, value in arguments.items()}
    names_instance = "instance" in constructor_of(form).parameters
    if names_instance or (instance is not None and issubclass(form, forms.BaseModelForm)):
        made = form(**{"instance": instance} | arguments)
    else:
        made = form(**arguments)
        if instance is not None:
            made.instance, made.initial = instance, _values_of(instance, made) | made.initial
    if data is not None and not takes_data:
        made.data, made.is_bound = data, True
    return made


def _as_if_sent(argument: Any, data: QueryDict | None) -> Any:
    """A form may ask its request whether it is being shown or sent, and read its data there."""
    if not isinstance(argument, HttpRequest):
        return argument
    request: Any = copy.copy(argument)
    request.method = "GET" if data is None else "POST"
    request.GET, request.POST = QueryDict(), QueryDict() if data is None else data
    return request


def _values_of(instance: Any, form: Any) -> dict[str, Any]:
    values = {name: getattr(instance, name) for name in form.fields if hasattr(instance, name)}
    return {
        name: list(value.all()) if isinstance(value, Manager) else value
        for name, value in values.items()
    }


def _data(shown: Any, given: Mapping[str, Any]) -> QueryDict:
    """What a browser would post. A form's own code may read any field from it."""
    data = QueryDict(mutable=True)
    for name, field in shown.fields.items():
        if name in given:
            value = given[name]
        elif _has_no_one_value(field) or _is_secret(field):
            continue
        else:
            value = shown[name].value()
            column = model_field(_model(shown), name)
            if value is None and column and column.has_default():
                continue  # so that the model's default stays
        if isinstance(value, list | tuple | set):
            texts = [str(item) for item in value if item not in (None, "")]
            data.setlist(shown.add_prefix(name), texts)
        elif value in (None, "") and getattr(field.widget, "allow_multiple_selected", False):
            data.setlist(shown.add_prefix(name), [])
        elif not (value is False and isinstance(field.widget, forms.CheckboxInput)):
            data[shown.add_prefix(name)] = _as_posted(field, value)
    return data


def _model(form: Any) -> Any:
    return form._meta.model if isinstance(form, forms.BaseModelForm) else None


def _as_posted(field: Any, value: Any) -> Any:
    """Text, unless the form's own formats might misread it."""
    if value is None:
        return ""
    if field.localize and isinstance(value, int | float):
        return value
    for kind, moment in _MOMENTS:
        if isinstance(field, kind):
            return common.from_iso(moment, value)
    return str(value)


def _is_secret(field: Any) -> bool:
    """Its page shows it empty, so its stored value, perhaps a hash, must not pass for input."""
    return isinstance(field.widget, forms.PasswordInput) and not field.widget.render_value


def _validate(bound: Any, shown: Any, given: Mapping[str, Any]) -> None:
    """Django takes a disabled field's value from `initial`, with no round trip through text."""
    model = _model(bound)
    columns = [column.attname for column in model._meta.concrete_fields] if model else []
    before = {name: getattr(bound.instance, name) for name in columns}
    left_out = {name: field for name, field in bound.fields.items() if name not in given}
    kept = [
        name
        for name, field in left_out.items()
        if not (field.disabled or isinstance(field, forms.FileField) or _is_secret(field))
    ]
    for name in kept:
        field = bound.fields[name]
        field.disabled, field.strip, field.widget.supports_microseconds = True, False, True
        if name in shown.fields:
            shown.fields[name].widget.supports_microseconds = True
            bound.initial[name] = shown.get_initial_for_field(shown.fields[name], name)
    bound.full_clean()
    bound.changed_data = [name for name in bound.changed_data if name in given]
    for name in kept:
        bound.fields[name].disabled = False

    secrets = [name for name, field in left_out.items() if _is_secret(field)]
    for name in before if bound.errors else before.keys() & secrets:
        setattr(bound.instance, name, before[name])
