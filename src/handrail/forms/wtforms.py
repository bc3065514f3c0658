"""WTForms' `Form`, and so Flask-WTF's `FlaskForm`."""

import copy
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from typing import Any

import wtforms
from wtforms import validators, widgets
from wtforms.fields import SelectFieldBase
from wtforms.fields.core import UnboundField

from handrail.core.forms import Control, Filling
from handrail.core.schemas import Schema
from handrail.forms import common
from handrail.forms.common import TEXT

KEYWORDS = ("formdata", "obj", "meta")
MISSING = ()

# A form's time has no offset, which JSON Schema's own format demands.
_LOCAL_MOMENT = TEXT | {"pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$"}
# A subclass comes before its base.
_KINDS = [
    (wtforms.BooleanField, common.BOOLEAN),
    (wtforms.IntegerField, common.INTEGER),
    ((wtforms.FloatField, wtforms.DecimalField), common.NUMBER),
    (wtforms.DateField, common.DATE),
    (wtforms.TimeField, common.TIME),
    (wtforms.DateTimeField, _LOCAL_MOMENT),
    (wtforms.PasswordField, TEXT | {"format": "password"}),
    (wtforms.EmailField, TEXT | {"format": "email"}),
    (wtforms.URLField, TEXT | {"format": "uri"}),
    (wtforms.Field, TEXT),
]
_MOMENTS: list[tuple[Any, Any]] = [
    (wtforms.DateField, date),
    (wtforms.TimeField, time),
    (wtforms.DateTimeField, datetime),
]
_LIMITS = {"minlength": "minLength", "maxlength": "maxLength", "min": "minimum", "max": "maximum"}
_COMPOUND = (wtforms.FormField, wtforms.FieldList)


class _Posted(dict[str, list[str]]):
    def getlist(self, name: str) -> list[str]:
        return self.get(name, [])


def controls(form: Any) -> dict[str, Control]:
    return {name: _control(field) for name, field in _declared(form) if _is_asked(field)}


def ignores(form: Any, name: str) -> bool:
    unbound = getattr(form, name, None)
    is_shown_only = isinstance(unbound, UnboundField) and not _is_asked(_alone(name, unbound))
    return name == "csrf_token" or is_shown_only


def bind(form: Any, filling: Filling) -> tuple[Any, Mapping[Any, Any]]:
    """Keeps: a field that was not given ends as it was stored, or as a new form shows it.

    So the form is made twice. Unbound, as its page would show it, it says what those values are.
    """
    # Handrail has checked its own token, and the site's.
    meta = {**filling.arguments.get("meta", {}), "csrf": False}
    arguments = {"obj": filling.instance, **filling.arguments, "meta": meta}
    shown = form(formdata=None, **arguments)
    given = {
        name: value
        for name, value in filling.values.items()
        if name in shown and _is_asked(shown[name])
    }
    posted = _Posted({shown[name].name: _texts(shown[name], given[name]) for name in given})
    bound = form(formdata=posted, **arguments)
    # These are the names in Python, which a field's own `name=` may differ from.
    for name in bound.data:
        if name not in given and name in shown:
            _keep(bound[name], shown[name], filling.instance)
        elif given.get(name) in (None, "") and bound[name].process_errors:
            # `Optional` forgives the error, and the stored value would stay.
            bound[name].data = None
    if "instance" not in bound:
        bound.instance = filling.instance
    bound.validate()

    errors = dict(bound.errors)
    for name in filling.values:
        is_field = name in shown or isinstance(getattr(form, name, None), UnboundField)
        if is_field and not (name in given and name in bound):
            errors[name] = [common.NOT_ACCEPTED]
    return bound, errors


def cleaned(form: Any) -> Mapping[str, Any]:
    return dict(form.data)


def as_key(value: object) -> object:
    # Asked of the row itself, since a site with WTForms need not have SQLAlchemy.
    key = getattr(getattr(value, "_sa_instance_state", None), "identity", None)
    if key is None:
        return value
    return key[0] if len(key) == 1 else key


def reload(form: Any) -> None:
    """The site's session does that for its rows."""


def _declared(form: Any) -> Iterator[tuple[str, Any]]:
    members = [(name, getattr(form, name)) for name in dir(form) if not name.startswith("_")]
    unbound = [pair for pair in members if isinstance(pair[1], UnboundField)]
    for name, field in sorted(unbound, key=lambda pair: pair[1].creation_counter):
        yield name, _alone(name, field)


def _alone(name: str, unbound: Any) -> Any:
    """The field without its form, whose `__init__` may need a request."""
    unbound = copy.copy(unbound)
    if callable(unbound.kwargs.get("choices")):
        unbound.kwargs = unbound.kwargs | {"choices": None}
    return unbound.bind(wtforms.Form(meta={"locales": ["en"]}), name)


def _is_asked(field: Any) -> bool:
    attributes = field.render_kw or {}
    is_locked = any(
        flag in field.flags or attributes.get(flag) for flag in ("disabled", "readonly")
    )
    # WTForms has a `Button` only since 3.3.
    is_button = isinstance(field.widget, widgets.SubmitInput) or field.type == "ButtonField"
    return not (is_locked or is_button)


def _control(field: Any) -> Control:
    schema = _schema(field)
    if schema is None:
        return Control(None)
    limits = [(keyword, getattr(field.flags, flag)) for flag, keyword in _LIMITS.items()]
    schema = common.limited(schema, limits)
    is_optional = any(isinstance(each, validators.Optional) for each in field.validators)
    must_choose = "enum" in schema and not (is_optional or "" in _fixed_choices(field))
    is_needed = bool(field.flags.required or must_choose)
    takes_nothing = isinstance(field, wtforms.StringField) or schema["type"] == "array"
    return Control(
        common.described(schema, field.description or field.label.text, field.default),
        required=is_needed and field.default in (None, ""),
        may_be_empty=not is_needed and (is_optional or takes_nothing),
    )


def _schema(field: Any) -> Schema | None:
    if isinstance(field, (wtforms.FileField, *_COMPOUND)):
        return None
    if not isinstance(field, SelectFieldBase):
        return common.first_match(field, _KINDS)
    choices = [choice for choice in _fixed_choices(field) if choice != ""]
    if getattr(field, "coerce", None) is int:
        item = common.one_of(map(int, choices)) | common.INTEGER
    else:
        item = common.one_of(choices)
    return common.list_of(item) if _is_many(field) else item


def _is_many(field: Any) -> bool:
    is_select = isinstance(field, wtforms.SelectMultipleField)
    return is_select or bool(getattr(field.widget, "multiple", False))


def _fixed_choices(field: Any) -> list[str]:
    if not (isinstance(field, wtforms.SelectField) and field.choices):
        return []
    # Listing them coerces each, which may fail. `copy.copy` would give an unbound field.
    plain = object.__new__(type(field))
    vars(plain).update(vars(field), data=None, coerce=str)
    return [str(choice[0]) for choice in wtforms.SelectField.iter_choices(plain)]


def _texts(field: Any, value: Any) -> list[str]:
    """What a browser would post."""
    if isinstance(field, wtforms.BooleanField) and isinstance(value, bool):
        return ["y"] if value else []
    if isinstance(value, list):
        return [str(item) for item in value if item not in (None, "")]
    if value in (None, ""):
        return [] if _is_many(field) else [""]
    for kind, moment in _MOMENTS:
        if isinstance(field, kind):
            read = common.from_iso(moment, value)
            # One with an offset stays as it is and is refused, where its format would drop that.
            if isinstance(read, moment) and getattr(read, "tzinfo", None) is None:
                return [read.strftime(field.format[0])]
            break
    return [str(value)]


def _keep(field: Any, shown: Any, instance: Any) -> None:
    """Undo what its absence from the post did to a field."""
    if isinstance(field, wtforms.FileField | wtforms.SubmitField):
        return
    if isinstance(field, wtforms.PasswordField):
        # Its stored value, perhaps a hash, must neither pass for input nor be overwritten.
        field.data = ""
        field.populate_obj = lambda obj, name: None
    elif isinstance(field, _COMPOUND):
        field.process(None, shown.object_data)
    else:
        field.data, field.process_errors = shown.data, []
        # `Optional` and `InputRequired` look at what was posted.
        is_empty = shown.data is None or shown.data is False or shown.data in ("", [])
        field.raw_data = [] if is_empty else [str(shown.data)]
        if is_empty and (instance is not None or "" in _fixed_choices(field)):
            field.validate_choice = False
