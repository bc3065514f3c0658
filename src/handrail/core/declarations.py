"""Mistakes in one action's declaration, refused at start-up with their remedy."""

import re
from collections.abc import Callable, Collection
from string import Formatter
from typing import Any, get_type_hints

from handrail.core.actions import Action
from handrail.core.dependencies import own_parameters
from handrail.core.errors import SetupError
from handrail.core.inputs import accepted_names, wire_names
from handrail.core.models import Input, NoInput
from handrail.core.schemas import input_schema

# In characters: WebMCP's limit on a name, and Chrome's budgets for descriptions.
MAX_NAME, MAX_DESCRIPTION, MAX_FIELD_DESCRIPTION = 128, 500, 150
_NAMES_THE_USER = re.compile(
    r"(current)?(user|person|visitor|customer|account|session)(id|uuid|pk|token)?|username"
)


def check_tool(action: Action, catalog: Collection[str]) -> None:
    name = action.name
    if name not in catalog:
        raise SetupError(
            f"{name} is not in the site's catalog. Add it to Site(catalog=…) if agents should "
            "have it, or declare it with tool=False."
        )
    if len(name) > MAX_NAME or not name.isascii():
        raise SetupError(f"Rename {name}: a tool's name is at most {MAX_NAME} ASCII letters.")
    if not 0 < len(action.description) <= MAX_DESCRIPTION:
        raise SetupError(
            f"The docstring of {name} is its description for agents. Make it 1 to "
            f"{MAX_DESCRIPTION} characters long; it is {len(action.description)}."
        )
    for field, schema in input_schema(action.model)["properties"].items():
        if len(schema.get("description", "")) > MAX_FIELD_DESCRIPTION:
            raise SetupError(
                f"Shorten the description of {field} in {name} to {MAX_FIELD_DESCRIPTION} "
                "characters."
            )
    for field, info in action.model.model_fields.items():
        for spelling in (wire_names(action.model)[field], info.alias or field):
            if _NAMES_THE_USER.fullmatch(spelling.lower().replace("_", "")):
                raise SetupError(
                    f"{name} takes {spelling}, so an agent could choose who it acts as. Remove "
                    "the field and use call.user or call.person, which come from the session."
                )


def check_home(action: Action) -> None:
    """Refuse a path that no input could be put into."""
    if not isinstance(action.home, str):
        return
    action.require_local(action.home)
    required = [name for name, info in action.model.model_fields.items() if info.is_required()]
    for _, name, _, _ in Formatter().parse(action.home):
        if name is not None and name not in required:
            raise SetupError(
                f"The home of {action.name} holds {{{name}}}, which is not a required field of its "
                "input. Name one that is, or give a function: home(call, given)."
            )


def input_model(handler: Callable[..., Any]) -> type[Input]:
    name = handler.__name__
    parameters = own_parameters(handler)
    if len(parameters) == 1:
        return NoInput
    model = get_type_hints(handler).get(parameters[1]) if len(parameters) == 2 else None
    if not (isinstance(model, type) and issubclass(model, Input) and model is not Input):
        raise SetupError(
            f"Declare it as {name}(call) or {name}(call, given: Model), where Model is a subclass "
            "of handrail.Input."
        )
    for field, info in model.model_fields.items():
        if info.is_required() and not accepted_names(model, field):
            raise SetupError(f"No caller could give {field} to {name}. Make its alias one key.")
    return model
