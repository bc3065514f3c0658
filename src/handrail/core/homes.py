"""An action's home: the page that the tab moves to when its tool is called from another."""

from urllib.parse import quote

from handrail.core.actions import Action
from handrail.core.assembled import Assembled
from handrail.core.inputs import InvalidField
from handrail.core.models import Input
from handrail.core.replies import Reply
from handrail.core.turns import Turn


def path_of(turn: Turn, action: Action, given: Input) -> str | None:
    """The home for this input, or None if the action has none. It is "" if it cannot be told."""
    if action.home is None:
        return None
    if isinstance(action.home, str):
        values = {name: quote(str(value), safe="") for name, value in vars(given).items()}
        path = action.home.format_map(values)
    elif isinstance(given, Assembled) and given.awaits_binding():
        # The handler has not run. For a repeated key it never will, and its form might now fail.
        return ""
    else:
        path = turn.invoke(action, action.home, given)
    if path is not None:
        action.require_local(path)
    return path


def leads_home(reply: Reply, *, by_tool: bool) -> bool:
    """A refusal leaves the person where they are, unless it names a form to go on with."""
    if reply.refusal:
        return bool(reply.refusal.form)
    return by_tool and bool(reply.result["ok"] or reply.opened or reply.still_open)


def is_repeat(given: object, bound: object) -> bool:
    """Whether a caller only says again what the page has bound."""
    # To Python, True is 1.
    return type(given) is type(bound) and given == bound


def about_another(field: str) -> InvalidField:
    refusal = InvalidField(field, "This page is about another one.")
    refusal.next_action = (
        "Here this tool acts only on what the page is about: first use a tool that leads to "
        "another page, such as a search, or ask the person to open the right one."
    )
    return refusal
