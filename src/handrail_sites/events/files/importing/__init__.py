"""Organisers' files: `read_events` says what one states, `plan_import` what that would change."""

from handrail_sites.events.files.importing.aliases import remember_aliases
from handrail_sites.events.files.importing.limits import MAX_BYTES, MAX_ROWS
from handrail_sites.events.files.importing.planning import ImportPlan, plan_import
from handrail_sites.events.files.importing.problems import FileProblem, ImportRefused
from handrail_sites.events.files.importing.questions import (
    Answers,
    Candidate,
    Question,
    Similar,
    Undecided,
    key_of_all,
)
from handrail_sites.events.files.importing.reading import read_events
from handrail_sites.events.files.importing.row import DayOrder, Row

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Answers",
    "Candidate",
    "DayOrder",
    "FileProblem",
    "ImportPlan",
    "ImportRefused",
    "Question",
    "Row",
    "Similar",
    "Undecided",
    "key_of_all",
    "plan_import",
    "read_events",
    "remember_aliases",
]
