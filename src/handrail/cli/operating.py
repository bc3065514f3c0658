"""Commands for whoever runs a site."""

import typer

commands = typer.Typer()
