"""Reading the file that an import was given, and saying what was found in it."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from handrail_sites.cli.errors import CommandError

if TYPE_CHECKING:
    from handrail_sites.events.files.importing import FileProblem, ImportRefused

_OPTIONS = {
    "timezone": "--timezone ZONE",
    "day_order": "--day-order dmy or --day-order mdy",
    "encoding": "--encoding NAME",
}


def contents(file: Path, most: int) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(most)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None


def print_notes(notices: Iterable["FileProblem"]) -> None:
    for notice in notices:
        typer.echo(f"Note: {notice.message}{_way_out(notice)}", err=True)


def explanation(file: Path, refused: "ImportRefused") -> str:
    lines = [f"Nothing was imported from {file}."]
    lines += [f"  {problem}{_way_out(problem)}" for problem in refused.problems]
    if refused.more:
        lines.append(f"  These are the first {len(refused.problems)} problems; there are more.")
    return "\n".join(lines)


def _way_out(problem: "FileProblem") -> str:
    return f" ({_OPTIONS[problem.option]})" if problem.option else ""


def print_text(text: str) -> None:
    """Titles and names need not fit the terminal's encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
