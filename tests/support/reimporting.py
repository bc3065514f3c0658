"""Importing into a database that already has events."""

import pytest

from handrail_sites.events import event_store
from handrail_sites.events.files.importing import Answers, Undecided, plan_import, remember_aliases
from support.event_files import rows_of


def imported(db, content, similar=None, **options):
    options.setdefault("answers", Answers(others=similar))
    plan = plan_import(db, rows_of(content), **options)
    event_store.put(db, [*plan.new, *(after for _, after in plan.changed)])
    remember_aliases(db, plan.aliases)
    return plan


def counts(plan):
    return len(plan.new), len(plan.changed), plan.unchanged


def questions_of(db, content, similar=None):
    with pytest.raises(Undecided) as undecided:
        imported(db, content, similar)
    return undecided.value.open


def is_settled(db, content):
    """Whether importing it once more asks nothing and does nothing."""
    plan = plan_import(db, rows_of(content))
    return not (plan.new or plan.changed or plan.aliases)
