"""`handrail events import` and `handrail events export`."""

import typer

commands = typer.Typer()
