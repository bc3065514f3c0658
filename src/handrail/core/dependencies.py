"""The parameters of a site's function that FastAPI supplies, and those that Handrail does.

They are told by the names of their classes, since FastAPI need not be installed.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any, get_args, get_type_hints

_MARKS = {("fastapi.params", "Depends")}
_TYPES = {("starlette.requests", "HTTPConnection"), ("starlette.background", "BackgroundTasks")}


@cache
def dependencies_of(function: Callable[..., Any]) -> tuple[inspect.Parameter, ...]:
    """Each has its annotation resolved. The first parameter is the call, and never one of them."""
    found = []
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        with suppress(NameError):  # only a type checker can read that annotation
            parameter = parameter.replace(annotation=hint_of(function, parameter))
        if _is_dependency(parameter):
            found.append(parameter)
    return tuple(found)


def hint_of(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    """One annotation by itself, since others may name what only a type checker imports."""
    if parameter.annotation is parameter.empty:
        return parameter.empty
    alone = SimpleNamespace(__annotations__={"hint": parameter.annotation})
    names = getattr(inspect.unwrap(function), "__globals__", {})
    return get_type_hints(alone, names, include_extras=True)["hint"]


def own_parameters(function: Callable[..., Any]) -> list[str]:
    """The names of the others: the call's, the input's, and a view's output."""
    supplied = {parameter.name for parameter in dependencies_of(function)}
    return [name for name in inspect.signature(function).parameters if name not in supplied]


def own_signature(function: Callable[..., Any]) -> inspect.Signature:
    """How Handrail calls it. A decorator may supply arguments too, so the outermost is asked."""
    signature = inspect.signature(function, follow_wrapped=False)
    supplied = {parameter.name for parameter in dependencies_of(function)}
    own = [parameter for name, parameter in signature.parameters.items() if name not in supplied]
    return signature.replace(parameters=own)


def call_with(
    function: Callable[..., Any], arguments: Sequence[object], supplied: Mapping[str, Any]
) -> Any:
    if not supplied:
        return function(*arguments)
    # A dependency may come before the input.
    return function(**dict(zip(own_parameters(function), arguments, strict=True)), **supplied)


def _is_dependency(parameter: inspect.Parameter) -> bool:
    marks = (parameter.default, *get_args(parameter.annotation))
    is_marked = any(_is_one_of(type(mark), _MARKS) for mark in marks)
    return is_marked or _is_one_of(parameter.annotation, _TYPES)


def _is_one_of(kind: object, names: set[tuple[str, str]]) -> bool:
    return any((base.__module__, base.__name__) in names for base in getattr(kind, "__mro__", ()))


def returned_by(function: Callable[..., Any]) -> Any:
    """Its return annotation, or None if that cannot be read."""
    annotation = inspect.signature(function).return_annotation
    returned = inspect.Parameter("returned", inspect.Parameter.KEYWORD_ONLY, annotation=annotation)
    # One that is written as text may mean something only to a type checker.
    with suppress(NameError, AttributeError, TypeError, SyntaxError):
        return hint_of(function, returned)
    return None
