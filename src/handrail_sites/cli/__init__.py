"""The `handrail` command. Each one imports what it needs when it runs, so start-up is quick."""

import sys

import typer
from pydantic import ValidationError

from handrail import SetupError
from handrail_sites.cli import event_files, event_people, lab, lab_eval, records, serving, shop
from handrail_sites.cli.errors import CommandError

app = typer.Typer(
    help="Give browser agents real abilities on your site, safely.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
events = typer.Typer(help="Manage the events of a site.", no_args_is_help=True)
events.add_typer(event_files.commands)
events.add_typer(event_people.commands)
app.add_typer(serving.commands)
app.add_typer(records.commands)
app.add_typer(lab_eval.commands)
app.add_typer(lab.commands)
app.add_typer(events, name="events")
app.add_typer(shop.commands, name="shop")


def main() -> None:
    try:
        app(prog_name="handrail")
    except (CommandError, SetupError, OSError) as error:
        sys.exit(f"Error: {error}")
    except ValidationError as error:
        if not error.title.endswith("Settings"):
            raise
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        sys.exit(f"Error: HANDRAIL_{str(first['loc'][0]).upper()} is not valid: {problem}.")
