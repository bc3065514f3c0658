"""The `handrail` command."""

from handrail.cli.app import app, main

__all__ = ["app", "main"]
