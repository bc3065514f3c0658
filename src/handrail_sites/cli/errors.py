"""How a command fails: a message on standard error, a non-zero exit and no traceback."""

from importlib.util import find_spec


class CommandError(Exception):
    """A failure whose message tells the user what to do."""


def require_extra(extra: str, *modules: str) -> None:
    """Say what to install when one of an extra's modules is missing."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise CommandError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not found). Install it from "
            f"where you got Handrail, for example: pip install './handrail[{extra}]'"
        )
