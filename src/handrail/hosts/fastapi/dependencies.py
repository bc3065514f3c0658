"""FastAPI's own resolution of `Depends`, for a function that is not an endpoint."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack
from functools import cache
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlencode

from fastapi import BackgroundTasks, Request
from fastapi.dependencies.models import Dependant
from fastapi.dependencies.utils import get_dependant, solve_dependencies
from fastapi.exceptions import RequestValidationError

from handrail.core.dependencies import dependencies_of
from handrail.core.errors import SetupError
from handrail.core.inputs import fields_of
from handrail.core.site import Site


class Dependencies:
    """Those of one request. The site's `db` dependency gives the transaction's own `session`.

    Every other is run again, the user's too: it may be asked for scopes that the request's was not.
    What one does after its `yield` is done after the commit.
    """

    def __init__(
        self, request: Request, stack: AsyncExitStack, db: Callable[..., Any], session: object
    ) -> None:
        self.tasks = BackgroundTasks()  # to be run if the call succeeds
        self._request = request
        self._stack = stack
        self._overrides = {db: _giving(session)}

    async def solve(
        self, function: Callable[..., Any], values: Mapping[str, Any], is_kept: bool
    ) -> dict[str, Any]:
        """A dependency's path and query parameters are the input's fields, and nothing else."""
        query = urlencode(values, doseq=True).encode()
        scope = {**self._request.scope, "path_params": values, "query_string": query}
        solved = await solve_dependencies(
            request=Request(scope, self._request.receive),
            dependant=_dependant_of(function),
            background_tasks=self.tasks if is_kept else BackgroundTasks(),
            dependency_overrides_provider=SimpleNamespace(
                dependency_overrides=self._request.app.dependency_overrides | self._overrides
            ),
            async_exit_stack=self._stack,
            embed_body_fields=False,
        )
        if solved.errors:
            raise RequestValidationError(solved.errors)
        return solved.values


def check_dependencies(site: Site) -> None:
    """A parameter that is no field could never be given, and its tool never be called."""
    for action in site.actions.values():
        for function in filter(dependencies_of, action.functions):
            missing = sorted(
                set(_required(_dependant_of(function))) - fields_of(action.model).keys()
            )
            if missing:
                raise SetupError(
                    f"A dependency of {function.__name__} needs {missing[0]}. Give {action.name} "
                    "a parameter or an input field of that name."
                )


def _required(dependant: Dependant) -> Iterator[str]:
    for parameter in (*dependant.path_params, *dependant.query_params):
        kind = parameter.field_info.annotation
        # A model of query parameters stands for its own fields.
        if parameter.field_info.is_required() and not hasattr(kind, "model_fields"):
            yield parameter.alias
    for inner in dependant.dependencies:
        yield from _required(inner)


@cache
def _dependant_of(function: Callable[..., Any]) -> Dependant:
    def endpoint() -> None: ...

    endpoint.__signature__ = inspect.Signature(dependencies_of(function))  # type: ignore[attr-defined]
    return get_dependant(path="", call=endpoint)


def _giving(value: object) -> Callable[[], Any]:
    async def dependency() -> object:
        return value

    return dependency
