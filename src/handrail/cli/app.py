"""The command tree. Each command imports what it needs when it runs, so that start-up is quick."""

import sys

import typer

from handrail.cli import lab
from handrail.cli.errors import CommandError

app = typer.Typer(
    help="Give browser agents real abilities on your site, safely.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(lab.commands)


def main() -> None:
    try:
        app(prog_name="handrail")
    except CommandError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
