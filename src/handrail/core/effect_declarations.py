"""Mistakes in an effect's functions, which would otherwise first show when a person has paid."""

from collections.abc import Callable
from typing import Any

from handrail.core.actions import Action
from handrail.core.dependencies import dependencies_of
from handrail.core.errors import SetupError


def check_effect(action: Action) -> None:
    if action.effect_function is None:
        if action.success_function or action.refusal_function:
            raise SetupError(
                f"{action.name} has on_success or on_refusal, but no effect for them to follow. "
                f"Decorate the function that calls the provider with @{action.name}.effect."
            )
        return
    _require_takes(action, action.effect_function)
    if action.success_function:
        _require_takes(action, action.success_function, "returned")
    if action.refusal_function:
        _require_takes(action, action.refusal_function, "refusal")


def _require_takes(action: Action, function: Callable[..., Any], *more: str) -> None:
    wanted = f"{function.__name__}({', '.join([*action.parameters(form='values'), *more])})"
    if dependencies_of(function):
        raise SetupError(
            f"The effect of {action.name} goes on after its request, so its functions can have no "
            f"dependencies. Declare {wanted}."
        )
    if not action.takes_input(function, *more):
        raise SetupError(
            f"The effect of {action.name} takes the input as its commit half does. "
            f"Declare {wanted}."
        )
