"""An action's home: the page that the tab moves to when its tool is called from another."""

from collections.abc import Mapping
from string import Formatter
from typing import Any
from urllib.parse import quote

from handrail.core.actions import Action, SetupError
from handrail.core.call import Call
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


def repeated_fields(values: Mapping[str, Any], bound: Mapping[str, Any]) -> list[str]:
    """The fields in which a caller only says again what the page has fixed.

    A call that moved the tab is repeated with the same input, at a page that now binds part of it.
    """
    return [name for name in bound if name in values and _is_same(values[name], bound[name])]


def _is_same(given: object, fixed: object) -> bool:
    # To Python, True is 1.
    return type(given) is type(fixed) and given == fixed


def _require_local(action: Action, path: str) -> None:
    # Browsers drop tabs and line ends from an address, and read a backslash as a slash.
    if not path.startswith("/") or path.startswith(("//", "/\\")) or not path.isprintable():
        raise SetupError(f'The home of {action.name} must be a path on this site, such as "/cart".')
