"""Organisers' files: `read_events` says what one states, `plan_import` what that would change."""

from handrail_sites.events.files.importing.limits import MAX_BYTES, MAX_ROWS
from handrail_sites.events.files.importing.planning import ImportPlan, plan_import
from handrail_sites.events.files.importing.problems import FileProblem, ImportRefused
from handrail_sites.events.files.importing.reading import read_events
from handrail_sites.events.files.importing.row import DayOrder, Row

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "DayOrder",
    "FileProblem",
    "ImportPlan",
    "ImportRefused",
    "Row",
    "plan_import",
    "read_events",
]
