"""Organisers' files: `read_events` says what one states, `plan_import` what that would change."""

from handrail.sites.events.importing.limits import MAX_BYTES, MAX_ROWS
from handrail.sites.events.importing.planning import Plan, plan_import
from handrail.sites.events.importing.problems import ImportRefused, Problem
from handrail.sites.events.importing.reading import read_events
from handrail.sites.events.importing.row import DayOrder, Row

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "DayOrder",
    "ImportRefused",
    "Plan",
    "Problem",
    "Row",
    "plan_import",
    "read_events",
]
