"""From a handler's parameters and its action's options to the model of its input."""

import inspect
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, TypeVar, get_args, get_origin

from pydantic import AliasChoices, BaseModel, Field, PydanticUserError, create_model

from handrail.core.assembled import Assembled, Layout
from handrail.core.dependencies import hint_of, own_parameters
from handrail.core.errors import SetupError
from handrail.core.forms import Control, SiteForm, adapter_for, constructor_of, takes
from handrail.core.marks import Mark, marked
from handrail.core.models import Input, NoInput
from handrail.core.names import accepted_names, wire_names
from handrail.core.schemas import Schema, as_clearable, schema_of, types_of, within_budget

Model = TypeVar("Model", bound=Input)


class InputOptions(TypedDict, total=False):
    form: type  # a Django form, a REST framework serializer or a WTForms form
    fields: Sequence[str]  # those of the form's that a caller may give; by default all
    instance: Callable[..., Any]  # finds the form's record; its parameters are fields of the input
    arguments: Callable[..., Mapping[str, Any]]  # gives the form's other arguments
    clearable: Sequence[str]  # the same as `Clearable`, for a model that is not the site's to edit
    targets: Sequence[str]  # the same as `Target`


class _Parameters(NamedTuple):
    body: type[BaseModel] | None
    order: tuple[str | None, ...]  # None for the model or the form
    plain: dict[str, Any]  # the others, as `create_model` takes fields


def input_model(handler: Callable[..., Any], options: InputOptions, *, writes: bool) -> type[Input]:
    """`writes` says whether the handler itself makes the change."""
    name = handler.__name__
    _check_options(name, options)
    body, order, plain = _parameters(handler, has_form="form" in options)
    keys = _instance_fields(name, options["instance"]) if "instance" in options else {}
    if body:
        _check_body(name, body)
    if not (plain or options):
        if body is None:
            return NoInput
        if issubclass(body, Input) and not marked(body, Mark.CLEARABLE):
            return body
    form = _site_form(name, options, plain, keys, writes) if "form" in options else None
    beside = _beside(name, keys | plain)
    models: list[type[BaseModel]] = [beside, body] if body else [beside]
    model = _flat_model(name, models, form)

    schema = _schema(name, models, form)
    emptied = {}
    for field in _with_mark(name, model, models, Mark.CLEARABLE, options.get("clearable", ())):
        # A form knows best which of its fields may be empty.
        for owner in (each for each in models if field in each.model_fields):
            wire_name = wire_names(owner)[field]
            emptied[wire_name] = _empty_value(name, owner, field, schema["properties"][wire_name])
            schema["properties"][wire_name] = as_clearable(schema["properties"][wire_name])
    targets = _with_mark(name, model, models, Mark.TARGET, options.get("targets", ()))
    model.__layout__ = Layout(
        body, form, beside, order, schema, targets, emptied, _unticked(schema)
    )
    return model


def _check_options(name: str, options: InputOptions) -> None:
    given: Mapping[str, Any] = options
    for option in given.keys() & {"fields", "instance", "arguments"}:
        if "form" not in given:
            raise SetupError(f"{name} has {option}= but no form=. Add that, or remove {option}=.")
    for option in given.keys() & {"fields", "clearable", "targets"}:
        if isinstance(given[option], str):
            raise SetupError(f'Give {name} a list of names: {option}=["{given[option]}"].')
    for option in given.keys() & {"instance", "arguments"}:
        if not callable(given[option]) or inspect.iscoroutinefunction(given[option]):
            raise SetupError(f"Make the {option}= of {name} a plain function that takes the call.")


def _parameters(handler: Callable[..., Any], *, has_form: bool) -> _Parameters:
    name, names = handler.__name__, own_parameters(handler)
    usage = SetupError(
        f"Declare it as {name}(call, form)."
        if has_form
        else f"Declare it as {name}(call) or {name}(call, given: Model), where Model is a "
        "subclass of handrail.Input or another Pydantic model. Any further parameter is a field, "
        "and needs a type."
    )
    if len(names) < (2 if has_form else 1):
        raise usage
    signature, body = inspect.signature(handler), None
    order: list[str | None] = [None] if has_form else []
    plain = {}
    for parameter in (signature.parameters[each] for each in names[1 + has_form :]):
        kind = hint_of(handler, parameter)
        if get_origin(kind) is Annotated:
            kind = get_args(kind)[0]
        is_model = inspect.isclass(kind) and issubclass(kind, BaseModel)
        if kind in (parameter.empty, Input, BaseModel) or (is_model and None in order):
            raise usage
        if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise SetupError(f"Make {parameter.name} an ordinary parameter of {name}, with no *.")
        if is_model:
            body = kind
        else:
            plain[parameter.name] = _as_field(handler, parameter)
        order.append(None if is_model else parameter.name)
    return _Parameters(body, tuple(order), plain)


def _instance_fields(name: str, find: Callable[..., Any]) -> dict[str, Any]:
    parameters = list(inspect.signature(find).parameters.values())
    if not parameters:
        raise SetupError(f"The instance= of {name} takes the call first: lambda call, id: ….")
    return {parameter.name: _as_field(find, parameter) for parameter in parameters[1:]}


def _as_field(function: Callable[..., Any], parameter: inspect.Parameter) -> tuple[Any, Any]:
    # A lambda has no annotations, and most keys are integers.
    kind = int if parameter.annotation is parameter.empty else hint_of(function, parameter)
    return kind, ... if parameter.default is parameter.empty else parameter.default


def _check_body(name: str, body: type[BaseModel]) -> None:
    if body.__pydantic_root_model__:
        raise SetupError(f"A tool takes an object. Give {name} a model with named fields.")
    for field, info in body.model_fields.items():
        if info.is_required() and not accepted_names(body, field):
            raise SetupError(f"No caller could give {field} to {name}. Make its alias one key.")


def _site_form(
    name: str, options: InputOptions, plain: Collection[str], keys: Collection[str], writes: bool
) -> SiteForm:
    kind = options["form"]
    adapter = adapter_for(kind)
    _check_constructor(name, kind, adapter.KEYWORDS, has_arguments="arguments" in options)
    every = adapter.controls(kind)
    return SiteForm(
        kind,
        adapter,
        _chosen(name, every, options.get("fields", list(every))),
        declared=frozenset(every),
        added=frozenset(plain).difference(keys, every),
        instance=options.get("instance"),
        instance_fields=tuple(keys),
        arguments=options.get("arguments"),
        is_saved_at_once=writes,
    )


def _check_constructor(
    name: str, form: type, keywords: Sequence[str], *, has_arguments: bool
) -> None:
    for keyword in keywords:
        if not takes(form, keyword):
            raise SetupError(f"{form.__name__} must take {keyword}=. Give its __init__ **kwargs.")
    for parameter in constructor_of(form).parameters.values():
        is_many = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        is_known = parameter.name in ("request", "user", "data", "instance", *keywords)
        if parameter.default is parameter.empty and not (is_many or is_known or has_arguments):
            raise SetupError(
                f"{form.__name__} needs {parameter.name}. Declare {name} with "
                f'arguments=lambda call: {{"{parameter.name}": …}}.'
            )


def _chosen(name: str, every: Mapping[str, Control], fields: Sequence[str]) -> dict[str, Control]:
    for field in fields:
        if field not in every:
            raise SetupError(
                f"The form of {name} has no field {field!r} to give. It has: {', '.join(every)}. "
                "For one that its __init__ adds, give the handler a parameter of that name."
            )
        if every[field].schema is None or field.startswith("_"):
            raise SetupError(
                f"{name} cannot take {field}, since a tool has no value of its kind, such as a "
                "file. Leave it out: list the others in fields=[…]."
            )
    return {field: every[field] for field in fields}


def _beside(name: str, fields: dict[str, Any]) -> type[Input]:
    try:
        return _create(f"{name}_parameters", Input, fields)
    except PydanticUserError as error:
        raise SetupError(
            f"Each of {', '.join(fields)} is a field of the input of {name}. Give each a type "
            "that JSON can carry."
        ) from error


def _flat_model(name: str, models: list[type[BaseModel]], form: SiteForm | None) -> type[Assembled]:
    """It names the fields and says which are required. Checking them is left to their owners."""
    fields = []
    for model in models:
        for field, info in model.model_fields.items():
            spellings = accepted_names(model, field)
            default = ... if info.is_required() else None
            # A field that only an `AliasPath` leads to is one that no caller can give.
            if spellings:
                alias = AliasChoices(*spellings)
                fields.append((field, Field(default, alias=info.alias, validation_alias=alias)))
    if form:
        fields += [(field, ... if form.is_required(field) else None) for field in form.controls]
    _require_distinct(name, [field for field, _ in fields])
    flat = _create(f"{name}_input", Assembled, {field: (Any, info) for field, info in fields})
    _require_distinct(name, list(wire_names(flat).values()))
    return flat


def _require_distinct(name: str, fields: list[str]) -> None:
    for field in fields:
        if fields.count(field) > 1:
            raise SetupError(f"{name} has two fields named {field}. Rename the parameter.")


def _create(name: str, base: type[Model], fields: dict[str, Any]) -> type[Model]:
    with warnings.catch_warnings():
        # A site's field may be named `copy` or `model_name`, whatever Pydantic keeps for itself.
        warnings.simplefilter("ignore", UserWarning)
        return create_model(name, __base__=base, **fields)


def _schema(name: str, models: list[type[BaseModel]], form: SiteForm | None) -> Schema:
    properties: Schema = {}
    definitions: Schema = {}
    required: list[str] = []
    for model in models:
        own, is_ours = schema_of(model), issubclass(model, Input)
        required += own.get("required", ())
        for field, part in own["properties"].items():
            properties[field] = part if is_ours else within_budget(part)
        for title, part in own.get("$defs", {}).items():
            if "properties" in part and not is_ours:
                part = part | {"additionalProperties": False}
            if definitions.setdefault(title, part) != part:
                raise SetupError(f"The input of {name} has two types named {title}. Rename one.")
    if form:
        properties |= {field: form.schema(field) for field in form.controls}
        required += filter(form.is_required, form.controls)
    schema = {"type": "object", "properties": properties, "required": required}
    return schema | {"$defs": definitions} if definitions else schema


def _with_mark(
    name: str, flat: type[Input], models: list[type[BaseModel]], mark: Mark, named: Sequence[str]
) -> frozenset[str]:
    for field in named:
        if field not in flat.model_fields:
            known = ", ".join(flat.model_fields) or "none"
            raise SetupError(f"{name} has no field {field!r}. Its fields: {known}.")
    return frozenset(named).union(*(marked(model, mark) for model in models))


def _empty_value(name: str, model: type[BaseModel], field: str, schema: Schema) -> object:
    if type(None) in get_args(model.model_fields[field].annotation):
        return None
    if types_of(schema) == ["string"] and not schema.keys() & {"format", "enum"}:
        return ""
    if types_of(schema) == ["array"]:
        return []
    raise SetupError(
        f"{field} in {name} is clearable, but has no empty value. Add `| None` to its type."
    )


def _unticked(schema: Schema) -> dict[str, object]:
    nothing: dict[str, object] = {"boolean": False, "array": []}
    return {
        field: nothing[kind]
        for field, part in schema["properties"].items()
        for kind in types_of(part)
        if kind in nothing
    }
