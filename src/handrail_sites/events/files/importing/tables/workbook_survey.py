"""A look inside a workbook before calamine loads it.

Calamine allocates a sheet's whole rectangle and a copy of each cell's text, and aborts the process
if it cannot. It also reports error cells as empty, which would turn #REF! seats into no limit.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.problems import N_, refusal
from handrail_sites.events.files.importing.text import NOT_CALCULATED

Errors = dict[int, dict[int, str]]  # by row and column, counted from 0
Attributes = dict[str, str]

_HIGHEST_RATIO = 300  # real sheets pack to a tenth or a fiftieth
_COLUMN = re.compile("[A-Z]{1,3}")
_FAULTS = (BadZipFile, expat.ExpatError, zlib.error, EOFError, OSError, RuntimeError)


def survey(data: bytes) -> dict[str, Errors]:
    """Each sheet's error cells, once the workbook is known to be whole and within the limits."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            plausible = max(10 * limits.MEGABYTE, len(data) * _HIGHEST_RATIO)
            if unpacked > min(limits.MAX_UNPACKED_BYTES, plausible):
                raise too_large()
            names = archive.namelist()
            # Reading every part through shows that the declared sizes are true.
            if archive.testzip() or len({name.lower() for name in names}) < len(names):
                raise damaged()
            tally = _Tally(_string_lengths(archive))
            return {name: tally.sheet(archive, path) for name, path in _sheets(archive).items()}
    except (*_FAULTS, LookupError, ValueError, OverflowError):
        raise damaged() from None


def damaged() -> Exception:
    return refusal(
        N_("This is not a complete XLSX workbook: it is damaged, cut short or of another kind.")
    )


def too_large() -> Exception:
    return refusal(
        N_(
            "The workbook is too large once unpacked: the limits are %(size)s MB and %(cells)s "
            "cells. Delete stray cells far from the table, or save it as CSV."
        ),
        size=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
        cells=f"{limits.MAX_CELLS:,}",
    )


def _parse(
    archive: ZipFile,
    path: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
) -> None:
    def refuse_entities(*_: object) -> None:
        raise damaged()

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    with archive.open(path) as part:
        while chunk := part.read(limits.MEGABYTE):
            parser.Parse(chunk)
    parser.Parse(b"", True)


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _sheets(archive: ZipFile) -> dict[str, str]:
    targets, sheets = {}, {}

    def start(tag: str, attributes: Attributes) -> None:
        named = {_local(name): value for name, value in attributes.items()}
        if _local(tag) == "Relationship":
            targets[named["Id"]] = posixpath.join("/xl", named["Target"]).lstrip("/")
        elif _local(tag) == "sheet" and named.get("state", "visible") == "visible":
            sheets[named["name"]] = targets[named["id"]]

    _parse(archive, "xl/_rels/workbook.xml.rels", start)
    _parse(archive, "xl/workbook.xml", start)
    return sheets


def _string_lengths(archive: ZipFile) -> list[int]:
    lengths: list[int] = []

    def start(tag: str, attributes: Attributes) -> None:
        if _local(tag) == "si":
            lengths.append(0)
        if max(len(lengths), int(attributes.get("uniqueCount", 0))) > limits.MAX_CELLS:
            raise too_large()

    def text(piece: str) -> None:
        if lengths:
            lengths[-1] += len(piece)

    for path in archive.namelist():
        if path.lower() == "xl/sharedstrings.xml":
            _parse(archive, path, start, text)
    return lengths


@lru_cache(maxsize=256)
def _column_number(letters: str) -> int:
    if not _COLUMN.fullmatch(letters):
        raise ValueError(letters)
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1]))


class _Tally:
    """Adds up what loading the sheets would take, and stops at a limit."""

    def __init__(self, string_lengths: list[int]) -> None:
        self._string_lengths = string_lengths
        self._characters = self._cells = self._rows = 0

    def sheet(self, archive: ZipFile, path: str) -> Errors:
        self._errors: Errors = {}
        self._row = self._column = self._height = self._width = 0
        self._kind = self._tag = ""
        _parse(archive, path, self._start, self._text)
        self._cells += self._height * self._width
        return self._errors

    def _start(self, tag: str, attributes: Attributes) -> None:
        self._tag = tag = _local(tag)
        if tag == "c":
            self._kind = attributes.get("t", "")
            place = attributes.get("r")
            if place:
                letters = place.rstrip("0123456789")
                self._row = int(place.removeprefix(letters))
                self._column = _column_number(letters)
            else:
                self._column += 1
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag in ("v", "is", "f"):
            if self._row > self._height or self._column > self._width:
                self._grow()
            if tag == "f" and self._kind != "str":  # until its value is seen
                self._errors.setdefault(self._row - 1, {})[self._column - 1] = NOT_CALCULATED

    def _grow(self) -> None:
        self._rows += self._row > self._height
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._rows > limits.MAX_ROWS + 1000 or self._height > limits.MAX_LINES:
            raise limits.too_many_rows()  # the exact count is taken below the headers
        if self._cells + self._height * self._width > limits.MAX_CELLS:
            raise too_large()

    def _text(self, piece: str) -> None:
        if self._tag != "v":
            return
        self._tag = ""
        row = self._errors.get(self._row - 1)
        if row:
            row.pop(self._column - 1, None)
            if not row:
                del self._errors[self._row - 1]
        if self._kind == "s":
            self._characters += self._string_lengths[int(piece)]
            if self._characters > limits.MAX_UNPACKED_BYTES // 3:  # bytes to a Chinese character
                raise too_large()
        elif self._kind == "e":
            self._errors.setdefault(self._row - 1, {})[self._column - 1] = piece
