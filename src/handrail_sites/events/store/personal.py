"""What is kept for a person and no address, and so is lost with their session."""

from sqlalchemy import Connection, delete

from handrail_sites.events.tables import proofs, saves, uploads


def erase_from_browser(db: Connection, person: str) -> None:
    for table in (saves, proofs, uploads):
        db.execute(delete(table).filter_by(person=person))
