"""CSV and TSV, with whichever separator gives the best header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.problems import N_, FileReading, ImportRefused, refusal
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.tables.header import Header, Line, best_header, no_header
from handrail_sites.events.files.importing.tables.records import read_records
from handrail_sites.events.files.importing.tables.table import Grid, Table

_SEPARATORS = ",\t;|，"
_LINE = re.compile(r"[^\r\n]+(?:\r{0,2}\n|\r)?|\r?\n|\r")
_LONGEST_LINE = 1_000_000


def read_delimited(text: str, reading: FileReading) -> Iterator[Row]:
    grid, header = grid_and_header(text, partial(best_header, given_up=reading.given_up))
    if header.missing:
        raise no_header(header)
    return read_records([Table(grid, header, reading)], reading)


def grid_and_header(
    text: str, find_header: Callable[[Iterable[Line]], Header]
) -> tuple[Grid, Header]:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_LINES * 4:
        raise limits.too_many_rows()
    headers = {separator: find_header(_readable(text, separator)) for separator in _SEPARATORS}
    separator = max(headers, key=lambda separator: headers[separator].merit)
    return partial(_lines, text, separator), headers[separator]


def _readable(text: str, separator: str) -> Iterator[Line]:
    # Quotes that are wrong for this separator may be right for another.
    with suppress(ImportRefused):
        yield from _lines(text, separator, strict=False)


def _lines(text: str, separator: str, *, strict: bool = True) -> Iterator[Line]:
    number = 0
    reader = csv.reader(_split(text), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, 1):
            if number > limits.MAX_LINES:
                raise limits.too_many_rows()
            if any(cells):
                yield number, cells
    except csv.Error as error:
        raise refusal(
            N_("A cell is far too long, or a quotation mark in it is never closed.")
            if "limit" in str(error)
            else N_(
                "A quotation mark is not closed or is out of place, or the file is cut short. "
                'Inside a quoted value, write each " twice.'
            ),
            row=number + 1,
        ) from None


def _split(text: str) -> Iterator[str]:
    """Lines with their ends, without the copy at four bytes a character that StringIO makes."""
    for line in _LINE.finditer(text):
        if line.end() - line.start() > _LONGEST_LINE:
            raise csv.Error("line longer than the limit")
        yield line[0]
