"""A cell's text, without what programs and pasting add to it."""

import re
import unicodedata
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.text import fold

NOT_CALCULATED = "#NOT CALCULATED"

_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{3,})")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\ufeff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?e[+-]?\d\d?", re.IGNORECASE)


def cell_text(value: object) -> str:
    """A typed value of a workbook or of JSON, written so that it can be read only one way."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        text = f"{value:.15g}"
        return text + "0" if re.search(r"\.\d{3}$", text) else text  # 1.234 is no thousand
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min  # noqa: DTZ901
    # Spreadsheets keep times as fractions of a day, which can fall just short of the second.
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime) and value.year in range(1900, 9999):
        return (value + timedelta(seconds=0.5)).isoformat(timespec="seconds")
    return str(value)


def check_is_no_error(text: str) -> None:
    if text == NOT_CALCULATED:
        raise Unreadable(
            N_("The cell holds a formula with no result. Open the workbook and save it again.")
        )
    if text[0] == "#" and _ERROR.fullmatch(text):
        raise Unreadable(N_("The cell holds the spreadsheet error %(value)s."), value=text)


def clean_text(text: str, *, limit: int, between_lines: str = " ") -> str:
    if not text.isprintable():
        if _SURROGATE.search(text):
            raise Unreadable(N_("The text has half of a character, so it is damaged."))
        text = _LINE_BREAK.sub("\n", _UNSEEN.sub("", text)).replace("\xa0", " ")
        if between_lines != "\n":
            *lines, last = (
                " ".join(filter(None, map(str.strip, line.split("\t"))))
                for line in text.split("\n")
            )
            lines = [line.rstrip(between_lines) for line in lines]
            text = between_lines.join(filter(None, [*lines, last]))
    text = text.strip()
    # Composing shortens a text by three quarters at most, and is slow on a huge one.
    text = unicodedata.normalize("NFC", text) if len(text) <= limit * 4 else text
    if len(text) > limit:
        raise Unreadable(
            N_("The text is too long: %(length)s characters, and the limit is %(limit)s."),
            length=f"{len(text):,}",
            limit=f"{limit:,}",
        )
    return text


@lru_cache(maxsize=1024)
def folded(text: str) -> str:
    return " ".join(fold(text).split())


def without_exponent(text: str) -> str:
    if not _EXPONENT.fullmatch(text):
        return text
    return cell_text(float(Decimal(text)))
