"""Mistakes in an effect's functions, which would otherwise first show when a person has paid."""

import inspect
from collections.abc import Callable
from typing import Any

from handrail.core.actions import Action
from handrail.core.dependencies import dependencies_of
from handrail.core.errors import SetupError
from handrail.core.models import NoInput


def check_effect(action: Action) -> None:
    if action.effect_function is None:
        if action.success_function or action.refusal_function:
            raise SetupError(
                f"{action.name} has on_success or on_refusal, but no effect for them to follow. "
                f"Decorate the function that calls the provider with @{action.name}.effect."
            )
        return
    own = ["call"] if action.model is NoInput else ["call", "given"]
    _require_takes(action, action.effect_function, own)
    if action.success_function:
        _require_takes(action, action.success_function, ["call", "given", "returned"])
    if action.refusal_function:
        _require_takes(action, action.refusal_function, ["call", "given", "refusal"])


def _require_takes(action: Action, function: Callable[..., Any], arguments: list[str]) -> None:
    wanted = f"{function.__name__}({', '.join(arguments)})"
    if dependencies_of(function):
        raise SetupError(
            f"The effect of {action.name} goes on after its request, so its functions can have no "
            f"dependencies. Declare {wanted}."
        )
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        raise SetupError(f"For the effect of {action.name}, declare {wanted}.") from None
