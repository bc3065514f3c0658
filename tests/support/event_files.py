"""Small organisers' files, and what importing makes of them."""

import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from handrail_sites.events.files.importing import ImportRefused, plan_import, read_events

NOW = datetime(2031, 1, 1, tzinfo=UTC)


def rows_of(content, name="events.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_events(data, name, **{"timezone": "Asia/Taipei", "now": NOW, **options})


def events_of(content, name="events.csv", **options):
    return plan_import(None, rows_of(content, name, **options)).new


def problems_of(content, name="events.csv", **options):
    with pytest.raises(ImportRefused) as refused:
        events_of(content, name, **options)
    return refused.value.problems


def problem_of(content, name="events.csv", **options):
    (problem,) = problems_of(content, name, **options)
    return problem


def times_of(event):
    return event.starts_at.isoformat(), event.ends_at.isoformat()


def calendar(*entries, head=""):
    """Each entry is its properties, separated by spaces."""
    lines = ["BEGIN:VCALENDAR", *head.splitlines()]
    for entry in entries:
        lines += ["BEGIN:VEVENT", *entry.split(), "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def workbook(prepare=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if prepare:
        prepare(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def repacked(data, changes):
    """The archive with some parts rewritten, each by its function."""
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        parts = {name: old.read(name) for name in old.namelist()}
        parts |= {name: change(parts.get(name, b"")) for name, change in changes.items()}
        for name, part in parts.items():
            new.writestr(name, part)
    return saved.getvalue()


def notes_of(content, name="events.csv", **options):
    notices = []
    rows_of(content, name, notices=notices, **options)
    return "\n".join(notice.message for notice in notices)
