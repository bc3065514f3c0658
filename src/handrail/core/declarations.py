"""Mistakes in one action's declaration, refused at start-up with their remedy."""

import re
from collections.abc import Collection
from string import Formatter

from handrail.core.actions import Action
from handrail.core.assembled import layout_of
from handrail.core.errors import SetupError
from handrail.core.marks import Mark, marked
from handrail.core.names import wire_names
from handrail.core.schemas import MAX_FIELD_DESCRIPTION, input_schema

# In characters: WebMCP's limit on a name, and Chrome's budget for a description.
MAX_NAME, MAX_DESCRIPTION = 128, 500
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
    layout = layout_of(action.model)
    targets = layout.targets if layout else marked(action.model, Mark.TARGET)
    for field, info in action.model.model_fields.items():
        for spelling in (wire_names(action.model)[field], info.alias or field):
            if field not in targets and _NAMES_THE_USER.fullmatch(
                spelling.lower().replace("_", "")
            ):
                raise SetupError(
                    f"{name} takes {spelling}, so an agent could choose who it acts as. Remove "
                    "the field and use call.user or call.person, which come from the session. "
                    f'If it names whom or what the action is about, say targets=["{field}"].'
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
