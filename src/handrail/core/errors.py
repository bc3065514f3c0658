"""Mistakes in how a site is declared, installed or set up."""

from importlib.util import find_spec


class SetupError(Exception):
    """A mistake in how a site is declared or set up. The message says how to fix it."""


class MissingExtra(SetupError, ImportError):
    """Code that tries an optional host catches it as the failed import that it is."""


def require_extra(extra: str, *modules: str) -> None:
    """Say what to install when one of an extra's modules is missing."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtra(
            f"This needs the '{extra}' extra ({', '.join(missing)} not found). Install "
            f"handrail-slim[{extra}] from where you got Handrail, for example: "
            f"pip install './handrail/slim[{extra}]'. "
            f"If you have the full distribution, install handrail[{extra}] instead."
        )
