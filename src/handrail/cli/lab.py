"""The lab's commands."""

import typer

commands = typer.Typer()
