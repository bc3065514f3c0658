"""Importing a file: upload it, preview what it would change, and confirm."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from handrail import Call, Input, Refusal, Summary
from handrail.hosts.starlette import uploaded_file
from handrail_sites.events.files.importing import (
    DayOrder,
    FileProblem,
    ImportPlan,
    ImportRefused,
    Row,
    plan_import,
    read_events,
)
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.organiser.consequences import who_is_told
from handrail_sites.events.schedule import apply_changes
from handrail_sites.events.site import site
from handrail_sites.events.store import uploads

_REMEMBERED = 600  # seconds


class Upload(Input):
    upload_id: str = Field(max_length=64)
    timezone: str | None = Field(None, max_length=64)
    day_order: DayOrder | None = None
    encoding: str | None = Field(None, max_length=40)
    status: Literal["draft", "published"] = "draft"  # of new events whose rows give none


@dataclass
class Preview:
    name: str
    notices: list[FileProblem]
    plan: ImportPlan | None
    refused: ImportRefused | None


# The last file read. Reading a large one takes seconds, which the preview can spare but the
# import's own transaction should not.
_last: dict[Upload, tuple[float, list[Row], list[FileProblem]]] = {}


@site.write(
    tool=False, allow=is_organiser, slow=True, label="Upload file", done="The file is uploaded."
)
def upload_events(call: Call) -> dict[str, str]:
    file = uploaded_file(call)
    id = uploads.add(call.db, call.person, file.name, file.content, call.now)
    call.about(id)
    call.go(f"/organiser/import/{id}")
    return {"uploadId": id}


@site.read(tool=False, allow=is_organiser, slow=True, label="Preview import")
def preview_import(call: Call, upload: Upload) -> Preview:
    return _preview(call, upload, lock=False)


@site.consequential(
    tool=False, allow=is_organiser, slow=True, label="Import events", done="The file is imported."
)
def import_events(call: Call, upload: Upload) -> Summary:
    name, plan = _accepted(call, upload)
    drafts = sum(event.status == "draft" for event in plan.new)
    lines = {
        call.say("File"): name,
        call.say("New drafts"): drafts,
        call.say("New and public"): len(plan.new) - drafts,
        call.say("Changed"): len(plan.changed),
        call.say("Unchanged"): plan.unchanged,
    }
    return Summary(
        call.say("Import this file?"),
        {label: value for label, value in lines.items() if value},
        who_is_told(call, plan.changed),
        confirm=call.say("Import"),
    )


@import_events.commit
def apply_file(call: Call, upload: Upload) -> dict[str, int]:
    _, plan = _accepted(call, upload)
    apply_changes(call.db, plan.new, plan.changed, call.now)
    uploads.remove(call.db, upload.upload_id)
    _last.clear()
    call.about(f"{len(plan.new)} new, {len(plan.changed)} changed")
    drafted = any(event.status == "draft" for event in plan.new)
    call.go("/organiser?show=drafts" if drafted else "/organiser")
    return {"new": len(plan.new), "changed": len(plan.changed), "unchanged": plan.unchanged}


def free_abandoned_preview() -> None:
    if any(time.monotonic() > until for until, *_ in list(_last.values())):
        _last.clear()


def _accepted(call: Call, upload: Upload) -> tuple[str, ImportPlan]:
    preview = _preview(call, upload, lock=True)
    if preview.plan is None:
        raise Refusal(
            "CONFLICT",
            "IMPORT_REFUSED",
            "This file cannot be imported as things now stand. Reload the page to see why.",
        )
    return preview.name, preview.plan


def _preview(call: Call, upload: Upload, *, lock: bool) -> Preview:
    stored = uploads.get(call.db, call.person, upload.upload_id)
    if stored is None:
        raise Refusal(
            "NOT_FOUND", "UPLOAD_NOT_FOUND", "This file was imported already, or is no longer kept."
        )
    call.about(stored.id)
    notices: list[FileProblem] = []
    try:
        rows = _rows(call, upload, stored, notices)
        plan = plan_import(call.db, rows, new_status=upload.status, lock=lock)
    except ImportRefused as refused:
        return Preview(stored.name, notices, None, refused)
    return Preview(stored.name, notices, plan, None)


def _rows(
    call: Call, upload: Upload, stored: uploads.Stored, notices: list[FileProblem]
) -> list[Row]:
    if remembered := _last.get(upload):
        notices += remembered[2]
        return remembered[1]
    _last.clear()
    rows = read_events(
        uploads.content(call.db, stored.id),
        stored.name,
        timezone=upload.timezone or call.settings.timezone,
        # Not the present, so that a repeating entry has the occurrences that were previewed.
        now=datetime.fromtimestamp(stored.created_at, UTC),
        day_order=upload.day_order,
        encoding=upload.encoding,
        notices=notices,
    )
    _last[upload] = (time.monotonic() + _REMEMBERED, rows, notices)
    return rows
