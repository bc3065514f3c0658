"""`handrail shop set`."""

import typer

commands = typer.Typer(help="Manage the demo shop.", no_args_is_help=True)
