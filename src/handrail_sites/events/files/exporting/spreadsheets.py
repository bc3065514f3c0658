"""CSV that a spreadsheet opens as it was meant: in UTF-8, and with no cell run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Text that already starts with apostrophes gets one more, so that the guard can be taken off.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def spreadsheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """`None` is an empty cell, and text that could be a formula gets a leading apostrophe."""
    # Excel assumes the system's legacy encoding unless there is a byte-order mark.
    with io.TextIOWrapper(output := io.BytesIO(), encoding="utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(map(_guarded, header))
        writer.writerows(map(_guarded, row) for row in rows)
        text.flush()
        return output.getvalue()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `spreadsheet` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
