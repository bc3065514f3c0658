"""Importing a file: upload it, preview what it would change, and confirm."""

import logging
import threading
from functools import partial
from typing import Literal

from pydantic import Field

from handrail import Input, Refusal, Shown, Summary
from handrail_sites.events.files.elsewhere import Unfinished, read_elsewhere
from handrail_sites.events.files.importing import DayOrder
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.organiser.changes import who_is_told
from handrail_sites.events.organiser.importing import answering, kept_files, kept_plans, reviewing
from handrail_sites.events.organiser.importing.previews import ImportPreview, Task, preview_of
from handrail_sites.events.organiser.importing.saving import ReadyImport
from handrail_sites.events.site import EventsCall, site

READING_OPTIONS = ("timezone", "day_order", "encoding", "status")

_SHORT = 16_000  # bytes, which are planned sooner than a process starts
_TRIES = 3
# Each takes a process with the whole file in memory, and a thread that visitors' pages need too.
_PLANS_AT_ONCE = threading.BoundedSemaphore(2)

_log = logging.getLogger("handrail")


class ImportOptions(Input):
    upload_id: str = Field(max_length=64)
    timezone: str | None = Field(None, max_length=64)
    day_order: DayOrder | None = None
    encoding: str | None = Field(None, max_length=40)
    status: Literal["draft", "published"] = "draft"  # of new events whose rows give none
    answers: str = Field("", max_length=60_000)  # these two as `answering` reads them
    others: str = Field("", max_length=40)
    previewed: str | None = Field(None, max_length=40)  # the fingerprint of the plan shown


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
    return Shown(None, _preview(call, options, may_wait=True))


@site.consequential(
    tool=False, allow=is_organiser, slow=True, label="Import events", done="The file is imported."
)
def import_events(call: EventsCall, options: ImportOptions) -> Summary:
    name, plan = _accepted(call, options)
    lines = {
        call.say("File"): name,
        call.say("New drafts"): plan.new_drafts,
        call.say("New and public"): plan.new - plan.new_drafts,
        call.say("Changed"): plan.changed,
        **reviewing.status_changes(call, plan.moves),
        call.say("Unchanged"): plan.unchanged,
    }
    return Summary(
        call.say("Import this file?"),
        {label: value for label, value in lines.items() if value},
        who_is_told(call, plan.changes_for_people(call.db)),
        confirm=call.say("Import"),
    )


@import_events.commit
def apply_file(call: EventsCall, options: ImportOptions) -> dict[str, int]:
    _, plan = _accepted(call, options)
    plan.save(call.db, call.now)
    kept_files.forget(call.db, options.upload_id)
    call.about(f"{plan.new} new, {plan.changed} changed")
    call.go("/organiser?show=drafts" if plan.new_drafts else "/organiser")
    return {"new": plan.new, "changed": plan.changed, "unchanged": plan.unchanged}


def _accepted(call: EventsCall, options: ImportOptions) -> tuple[str, ReadyImport]:
    """A summary locks no event. Once it is confirmed, the plan stays true until the commit."""
    for _ in range(_TRIES):
        # On SQLite this transaction keeps everyone else from writing.
        preview = _preview(call, options, may_wait=call.db.dialect.name != "sqlite")
        if preview.plan is None:
            raise kept_files.cannot_be_imported()
        if options.previewed not in (None, preview.plan.fingerprint):
            break
        if not call.confirmation or preview.plan.holds(call.db, lock=True):
            return preview.name, preview.plan
    raise _outdated()


def _preview(call: EventsCall, options: ImportOptions, *, may_wait: bool) -> ImportPreview:
    file = kept_files.own(call, options.upload_id)
    call.about(options.upload_id)
    task = Task(
        file,
        options.timezone or call.settings.timezone,
        options.day_order,
        options.encoding,
        options.status,
        answering.read_answers(options.answers, options.others),
    )
    # A calendar's short rule can make a thousand events.
    if file.size <= _SHORT and b"RRULE" not in kept_files.content_of(call.db, file).upper():
        return preview_of(call.db, task, call.now)
    kept = kept_plans.find(call, task)
    if kept and kept.plan and kept.plan.holds(call.db):
        return kept
    if not may_wait:
        raise _outdated()
    preview = _planned_elsewhere(call, task)
    if preview.plan:
        kept_plans.keep(call, task, preview)
    return preview


def _planned_elsewhere(call: EventsCall, task: Task) -> ImportPreview:
    if not _PLANS_AT_ONCE.acquire(blocking=False):
        raise Refusal(
            "TEMPORARY_FAILURE",
            "RATE_LIMITED",
            "Long files are being read already. Reload the page in a minute.",
        )
    try:
        return read_elsewhere(call.db.engine, partial(preview_of, task=task, now=call.now))
    except Unfinished:
        _log.exception("The process that read an uploaded file did not finish.")
        raise Refusal(
            "CONFLICT",
            "IMPORT_REFUSED",
            "Reading this file was cut short, perhaps for want of memory. Reload the page, or "
            "split it into smaller files.",
        ) from None
    finally:
        _PLANS_AT_ONCE.release()


def _outdated() -> Refusal:
    return Refusal(
        "CONFLICT",
        "IMPORT_REFUSED",
        "Events have changed since this preview. Reload the page to see what the file would do"
        " now.",
    )
