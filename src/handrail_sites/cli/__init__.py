"""The `handrail` command."""

from handrail_sites.cli.app import app, main

__all__ = ["app", "main"]
