"""What the lab's commands share: how they stop, fail and print."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Option

from handrail_lab.errors import LabError
from handrail_lab.text import as_json, plain
from handrail_sites.cli.errors import CommandError, require_extra

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@contextmanager
def running_lab() -> Iterator[None]:
    require_extra("lab", "playwright", "jsonschema", "mcp", "pydantic_ai")
    # Being told to stop is handled like Ctrl-C, so that no demo or browser is left running.
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    except (LabError, OSError) as error:
        raise CommandError(plain(str(error))) from error
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(plain(line).encode(sys.stdout.encoding, "backslashreplace"))


def show_json(value: object) -> None:
    typer.echo(as_json(value, indent=2).encode())  # UTF-8, whatever the terminal speaks.


def say(message: str) -> None:
    typer.echo(plain(message), err=True)
