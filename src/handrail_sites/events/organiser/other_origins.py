"""The latest origins under which the site was reached although its links do not lead there."""

from sqlalchemy import Connection, delete, insert, select, update

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events.tables import other_origins as table

MOST = 10


def record(db: Connection, base_url: str, origin: str, now: float) -> bool:
    """Says whether it is new. The oldest gives way, so made-up ones cannot keep a real one out."""
    lock(db, "other origins")
    row = {"base_url": base_url, "origin": origin}
    if db.execute(update(table).filter_by(**row).values(seen_at=now)).rowcount:
        return False
    surplus = latest(db, base_url)[MOST - 1 :]
    db.execute(delete(table).filter_by(base_url=base_url).where(table.c.origin.in_(surplus)))
    db.execute(insert(table).values(**row, seen_at=now))
    return True


def latest(db: Connection, base_url: str | None) -> list[str]:
    statement = select(table.c.origin).filter_by(base_url=base_url)
    return list(db.scalars(statement.order_by(table.c.seen_at.desc())))
