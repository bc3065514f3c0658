"""XLSX: every visible sheet that has a header of event columns."""

import io
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.problems import N_, FileReading
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.tables.header import Line, best_header, no_header
from handrail_sites.events.files.importing.tables.records import read_records
from handrail_sites.events.files.importing.tables.table import Grid, Table
from handrail_sites.events.files.importing.tables.workbook_survey import (
    Errors,
    damaged,
    survey,
    too_large,
)
from handrail_sites.events.files.importing.text import cell_text


def read_workbook(data: bytes, reading: FileReading) -> Iterator[Row]:
    grids = visible_sheets(data, reading)
    headers = {name: best_header(grid(), reading.given_up) for name, grid in grids.items()}
    usable = [name for name, header in headers.items() if not header.missing]
    # Beside a sheet of events, one with only an ID and a host is of something else.
    usable = [name for name in usable if not headers[name].is_all_optional] or usable
    if not usable:
        raise no_header(max(headers.values(), key=lambda h: h.merit, default=best_header(())))
    for name, header in headers.items():
        if name not in usable and header.names:
            template = N_('The sheet "%(name)s" has no header of event columns and was ignored.')
            reading.note(template, name=name)
    tables = [
        Table(grids[name], headers[name], reading, sheet=name if len(usable) > 1 else "")
        for name in usable
    ]
    return read_records(tables, reading)


def visible_sheets(data: bytes, reading: FileReading) -> dict[str, Grid]:
    errors = survey(data)
    return {
        sheet.name: partial(_lines, sheet, errors[sheet.name])
        for sheet in _load(data, errors, reading)
    }


def _load(data: bytes, surveyed: dict[str, Errors], reading: FileReading) -> list[CalamineSheet]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            names = [
                sheet.name
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
                and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            for sheet in workbook.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    template = N_('The sheet "%(name)s" is hidden and was ignored.')
                    reading.note(template, name=sheet.name)
            if surveyed.keys() >= set(names):
                return [workbook.get_sheet_by_name(name) for name in names]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine is no `Exception`
        raise damaged() from None
    raise damaged()


def _lines(sheet: CalamineSheet, errors: Errors) -> Iterator[Line]:
    if sheet.start is None:
        return
    left = sheet.start[1]
    merged = _merged_downwards(sheet)
    above: list[str] = []
    # Rows are counted from the top of the sheet, but columns from the first that is used.
    for index, values in enumerate(sheet.iter_rows()):
        cells = list(map(cell_text, values))
        for column, error in errors.get(index, {}).items():
            cells += [""] * (column - left + 1 - len(cells))
            if column >= left:
                cells[column - left] = error
        if any(cells):
            for column in merged.get(index, ()):
                if 0 <= column - left < min(len(above), len(cells)):
                    cells[column - left] = above[column - left]
            above = cells
            yield index + 1, cells


def _merged_downwards(sheet: CalamineSheet) -> dict[int, list[int]]:
    """By row, the columns that continue the cell above: one date may serve several events."""
    merged: dict[int, list[int]] = {}
    last_row = sheet.end[0] if sheet.end else 0
    count = 0
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        rows = range(top + 1, min(bottom, last_row) + 1)
        count += len(rows)
        if count > limits.MAX_CELLS:
            raise too_large()
        for row in rows:
            merged.setdefault(row, []).append(column)
    return merged
