"""Removing a draft. It is not in the search index, and nobody has to be told."""

from sqlalchemy import Connection, delete, exists, select

from handrail_sites.events.tables import events, registrations, saves, waiting


def has_history(db: Connection, id: str) -> bool:
    """An import can turn an event that people registered for back into a draft."""
    tables = (registrations, waiting)
    return any(db.scalar(select(exists().where(table.c.event_id == id))) for table in tables)


def remove(db: Connection, id: str) -> None:
    db.execute(delete(saves).filter_by(event_id=id))
    db.execute(delete(events).filter_by(id=id, status="draft"))
