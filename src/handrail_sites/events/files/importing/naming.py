"""That no two events of an import, or of the site, are left with one address."""

from sqlalchemy import Connection, select

from handrail_sites.events import slugs
from handrail_sites.events.files.importing.drafting import PlanDraft
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.tables import event_slugs


def check_addresses(db: Connection | None, draft: PlanDraft) -> None:
    owners = (
        {} if db is None else {row.slug: row.event_id for row in db.execute(select(event_slugs))}
    )
    rows_by_name = {event_id: row for event_id, (row, _) in draft.taken.items()}
    for row, event in draft.taken.values():
        before = draft.stock.events.get(event.id)
        # An ID goes before a slug, so the new event would take over the other's links.
        if before is None and event.id in owners:
            template = N_('"%(value)s" is the short address of another event. Choose another ID.')
            draft.note_fault(row, Unreadable(template, field="id", value=event.id))
        if not event.slug or (before and before.slug == event.slug):
            continue
        problem = slugs.problem(db, event.slug, event.id)
        other = rows_by_name.setdefault(event.slug, row)
        if problem:
            draft.note_fault(row, Unreadable(problem, field="slug"))
        elif other is not row:
            template = N_('Row %(other)s has the address "%(value)s" too. Choose another.')
            fault = Unreadable(template, field="slug", other=other.number, value=event.slug)
            draft.note_fault(row, fault)
    draft.refuse_if_faulty()
