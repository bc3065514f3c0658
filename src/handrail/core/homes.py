"""An action's home: the page that the tab moves to when its tool is called from another."""

from string import Formatter
from urllib.parse import quote

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.errors import SetupError
from handrail.core.inputs import InvalidField
from handrail.core.models import Input
from handrail.core.replies import Reply


def check(action: Action) -> None:
    """Raise `SetupError` for a path that no input could be put into."""
    if not isinstance(action.home, str):
        return
    _require_local(action, action.home)
    required = [name for name, info in action.model.model_fields.items() if info.is_required()]
    for _, name, _, _ in Formatter().parse(action.home):
        if name is not None and name not in required:
            raise SetupError(
                f"The home of {action.name} holds {{{name}}}, which is not a required field of its "
                "input. Name one that is, or give a function: home(call, given)."
            )


def path_of(call: Call, action: Action, given: Input) -> str | None:
    """The home for this input, or None if the action has none."""
    if action.home is None:
        return None
    if isinstance(action.home, str):
        path = action.home.format_map({name: quote(str(value), safe="") for name, value in given})
    else:
        path = action.invoke(action.home, call, given)
    if path is not None:
        _require_local(action, path)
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


def _require_local(action: Action, path: str) -> None:
    # Browsers drop tabs and line ends from an address, and read a backslash as a slash.
    if not path.startswith("/") or path.startswith(("//", "/\\")) or not path.isprintable():
        raise SetupError(f'The home of {action.name} must be a path on this site, such as "/cart".')
