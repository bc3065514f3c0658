"""FastAPI's own resolution of `Depends`, for a function that is not an endpoint."""

import inspect
from collections.abc import Callable, Mapping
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


class Dependencies:
    """Those of one request. `known` has the values of the site's own for the session and user.

    What a dependency does after its `yield` is done when `stack` closes, after the commit.
    """

    def __init__(
        self, request: Request, stack: AsyncExitStack, known: Mapping[Callable[..., Any], object]
    ) -> None:
        self.tasks = BackgroundTasks()  # to be run if the call succeeds
        self._request = request
        self._stack = stack
        self._known = known

    async def solve(
        self, function: Callable[..., Any], values: Mapping[str, Any], is_kept: bool
    ) -> dict[str, Any]:
        """A dependency's path and query parameters are the input's fields, and nothing else."""
        query = urlencode(values, doseq=True).encode()
        scope = {**self._request.scope, "path_params": values, "query_string": query}
        overrides = {dependency: _giving(value) for dependency, value in self._known.items()}
        solved = await solve_dependencies(
            request=Request(scope, self._request.receive),
            dependant=_dependant_of(function),
            background_tasks=self.tasks if is_kept else BackgroundTasks(),
            dependency_overrides_provider=SimpleNamespace(
                dependency_overrides=self._request.app.dependency_overrides | overrides
            ),
            async_exit_stack=self._stack,
            embed_body_fields=False,
        )
        if solved.errors:
            raise RequestValidationError(solved.errors)
        return solved.values


@cache
def _dependant_of(function: Callable[..., Any]) -> Dependant:
    def endpoint() -> None: ...

    endpoint.__signature__ = inspect.Signature(dependencies_of(function))  # type: ignore[attr-defined]
    return get_dependant(path="", call=endpoint)


def _giving(value: object) -> Callable[[], Any]:
    async def dependency() -> object:
        return value

    return dependency
