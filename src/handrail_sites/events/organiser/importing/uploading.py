"""Importing a file: upload it, preview what it would change, and confirm."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Literal

from pydantic import Field

from handrail import Input, Refusal, Shown, Summary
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
from handrail_sites.events.organiser.importing import answering, kept_files, reviewing
from handrail_sites.events.site import EventsCall, site

READING_OPTIONS = ("timezone", "day_order", "encoding", "status")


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


@site.write(
    tool=False, allow=is_organiser, slow=True, label="Upload file", done="The file is uploaded."
)
def upload_events(call: EventsCall) -> dict[str, str]:
    id = kept_files.keep(call)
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
    kept_files.forget(call.db, options.upload_id)
    call.about(f"{len(plan.new)} new, {len(plan.changed)} changed")
    drafted = any(event.status == "draft" for event in plan.new)
    call.go("/organiser?show=drafts" if drafted else "/organiser")
    return {"new": len(plan.new), "changed": len(plan.changed), "unchanged": plan.unchanged}


def _accepted(call: EventsCall, options: ImportOptions) -> tuple[str, ImportPlan]:
    preview = _preview(call, options, lock=True)
    if preview.plan is None:
        raise kept_files.cannot_be_imported()
    if options.previewed not in (None, reviewing.fingerprint(preview.plan)):
        raise Refusal(
            "CONFLICT",
            "IMPORT_REFUSED",
            "Events have changed since this preview. Reload the page to see what the file would do"
            " now.",
        )
    return preview.name, preview.plan


def _preview(call: EventsCall, options: ImportOptions, *, lock: bool) -> ImportPreview:
    stored = kept_files.own(call, options.upload_id)
    call.about(options.upload_id)
    notices: list[FileProblem] = []
    answers = answering.read_answers(options.answers, options.others)
    try:
        rows = _rows(call, options, stored, notices)
        plan = plan_import(call.db, rows, new_status=options.status, answers=answers, lock=lock)
    except ImportRefused as refused:
        return ImportPreview(stored.name, notices, refused=refused)
    except Undecided as undecided:
        return ImportPreview(stored.name, notices, undecided=undecided)
    return ImportPreview(stored.name, notices + plan.notices, plan)


def _rows(
    call: EventsCall, options: ImportOptions, file: kept_files.KeptFile, notices: list[FileProblem]
) -> list[Row]:
    read = partial(
        read_events,
        name=file.name,
        timezone=options.timezone or call.settings.timezone,
        # Not the present, so that a repeating entry has the occurrences that were previewed.
        now=datetime.fromtimestamp(file.created_at, UTC),
        day_order=options.day_order,
        encoding=options.encoding,
        notices=notices,
    )
    chosen = (options.timezone, options.day_order, options.encoding)
    return kept_files.rows_of(call.db, file, read, chosen, notices)
