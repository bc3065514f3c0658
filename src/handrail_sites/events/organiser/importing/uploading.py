"""Importing a file: upload it, preview what it would change, and confirm.

In between, the file is kept in the database, so that any worker can read it.
"""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pydantic import Field
from sqlalchemy import delete, insert, select

from handrail import Input, Refusal, Shown, Summary
from handrail.hosts.starlette import uploaded_file
from handrail_sites.events.files.importing import (
    DayOrder,
    FileProblem,
    ImportPlan,
    ImportRefused,
    Row,
    Undecided,
    plan_import,
    read_events,
    remember_aliases,
)
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.organiser.changes import apply_changes, who_is_told
from handrail_sites.events.organiser.importing import answering, reviewing
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.tables import uploads

READING_OPTIONS = ("timezone", "day_order", "encoding", "status")

_REMEMBERED = 600  # seconds


class ImportOptions(Input):
    upload_id: str = Field(max_length=64)
    timezone: str | None = Field(None, max_length=64)
    day_order: DayOrder | None = None
    encoding: str | None = Field(None, max_length=40)
    status: Literal["draft", "published"] = "draft"  # of new events whose rows give none
    answers: str = Field("", max_length=60_000)  # these two as `answering` reads them
    others: str = Field("", max_length=40)
    previewed: str | None = Field(None, max_length=40)  # the fingerprint of the plan shown


@dataclass
class ImportPreview:
    name: str
    notices: list[FileProblem]
    plan: ImportPlan | None = None
    refused: ImportRefused | None = None
    undecided: Undecided | None = None


class _ReadFile(NamedTuple):
    until: float
    rows: list[Row]
    notices: list[FileProblem]


# The last file read. Reading a large one takes seconds, which the preview can spare but the
# import's own transaction should not.
_last: dict[tuple[str | None, ...], _ReadFile] = {}


@site.write(
    tool=False, allow=is_organiser, slow=True, label="Upload file", done="The file is uploaded."
)
def upload_events(call: EventsCall) -> dict[str, str]:
    file = uploaded_file(call)
    id = secrets.token_hex(12)
    row = {"id": id, "person": call.person, "name": file.name, "content": file.content}
    call.db.execute(insert(uploads), row | {"created_at": call.now.timestamp()})
    call.about(id)
    call.go(f"/organiser/import/{id}")
    return {"uploadId": id}


@site.read(tool=False, allow=is_organiser, slow=True, label="Preview import")
def preview_import(call: EventsCall, options: ImportOptions) -> Shown[None, ImportPreview]:
    return Shown(None, _preview(call, options, lock=False))


@site.consequential(
    tool=False, allow=is_organiser, slow=True, label="Import events", done="The file is imported."
)
def import_events(call: EventsCall, options: ImportOptions) -> Summary:
    name, plan = _accepted(call, options)
    drafts = sum(event.status == "draft" for event in plan.new)
    lines = {
        call.say("File"): name,
        call.say("New drafts"): drafts,
        call.say("New and public"): len(plan.new) - drafts,
        call.say("Changed"): len(plan.changed),
        **reviewing.status_changes(call, plan.changed),
        call.say("Unchanged"): plan.unchanged,
    }
    return Summary(
        call.say("Import this file?"),
        {label: value for label, value in lines.items() if value},
        who_is_told(call, plan.changed),
        confirm=call.say("Import"),
    )


@import_events.commit
def apply_file(call: EventsCall, options: ImportOptions) -> dict[str, int]:
    _, plan = _accepted(call, options)
    apply_changes(call.db, plan.new, plan.changed, call.now)
    remember_aliases(call.db, plan.aliases)
    call.db.execute(delete(uploads).filter_by(id=options.upload_id))
    _last.clear()
    call.about(f"{len(plan.new)} new, {len(plan.changed)} changed")
    drafted = any(event.status == "draft" for event in plan.new)
    call.go("/organiser?show=drafts" if drafted else "/organiser")
    return {"new": len(plan.new), "changed": len(plan.changed), "unchanged": plan.unchanged}


def free_abandoned_preview() -> None:
    if any(time.monotonic() > read.until for read in list(_last.values())):
        _last.clear()


def _accepted(call: EventsCall, options: ImportOptions) -> tuple[str, ImportPlan]:
    preview = _preview(call, options, lock=True)
    if preview.plan is None:
        raise Refusal(
            "CONFLICT",
            "IMPORT_REFUSED",
            "This file cannot be imported as things now stand. Reload the page to see why.",
        )
    if options.previewed not in (None, reviewing.fingerprint(preview.plan)):
        raise Refusal(
            "CONFLICT",
            "IMPORT_REFUSED",
            "Events have changed since this preview. Reload the page to see what the file would do"
            " now.",
        )
    return preview.name, preview.plan


def _preview(call: EventsCall, options: ImportOptions, *, lock: bool) -> ImportPreview:
    own = select(uploads.c.name, uploads.c.created_at).filter_by(person=call.person)
    stored = call.db.execute(own.filter_by(id=options.upload_id, event_id=None)).first()
    if stored is None:
        raise Refusal(
            "NOT_FOUND", "UPLOAD_NOT_FOUND", "This file was imported already, or is no longer kept."
        )
    call.about(options.upload_id)
    notices: list[FileProblem] = []
    answers = answering.read_answers(options.answers, options.others)
    try:
        rows = _rows(call, options, stored.name, stored.created_at, notices)
        plan = plan_import(call.db, rows, new_status=options.status, answers=answers, lock=lock)
    except ImportRefused as refused:
        return ImportPreview(stored.name, notices, refused=refused)
    except Undecided as undecided:
        return ImportPreview(stored.name, notices, undecided=undecided)
    return ImportPreview(stored.name, notices + plan.notices, plan)


def _rows(
    call: EventsCall,
    options: ImportOptions,
    name: str,
    uploaded_at: float,
    notices: list[FileProblem],
) -> list[Row]:
    reading = (options.upload_id, options.timezone, options.day_order, options.encoding)
    remembered = _last.get(reading)
    if remembered:
        notices += remembered.notices
        return remembered.rows
    _last.clear()
    content = call.db.scalar(select(uploads.c.content).filter_by(id=options.upload_id))
    rows = read_events(
        bytes(content or b""),
        name,
        timezone=options.timezone or call.settings.timezone,
        # Not the present, so that a repeating entry has the occurrences that were previewed.
        now=datetime.fromtimestamp(uploaded_at, UTC),
        day_order=options.day_order,
        encoding=options.encoding,
        notices=notices,
    )
    _last[reading] = _ReadFile(time.monotonic() + _REMEMBERED, rows, notices)
    return rows
