"""Assistants' links, in a SQLAlchemy connection's open transaction."""

from sqlalchemy import Connection, delete, func, insert, select, update

from handrail.core.ports import Link, LinkEnding
from handrail.ledgers.sqlalchemy.tables import links
from handrail.ledgers.writing import cutoffs


class SqlLinks:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def get(self, id: str) -> Link | None:
        columns = (links.c[name] for name in Link._fields)
        row = self._db.execute(select(*columns).filter_by(id=id)).first()
        return None if row is None else Link(*row)

    def add(self, link: Link) -> None:
        self._db.execute(insert(links), link._asdict())

    def settle(self, id: str, status: LinkEnding, now: float, confirmation: str = "") -> bool:
        live = update(links).filter_by(id=id, status="pending").where(links.c.expires_at > now)
        settled = live.values(status=status, confirmation=confirmation, payload="")
        return self._db.execute(settled).rowcount == 1

    def count_pending(self, caller: str | None = None) -> int:
        pending = select(func.count()).select_from(links).filter_by(status="pending")
        return self._db.execute(
            pending.filter_by(caller=caller) if caller else pending
        ).scalar_one()

    def sweep(self, now: float) -> int:
        overdue = update(links).filter_by(status="pending").where(links.c.expires_at <= now)
        erased = self._db.execute(overdue.values(status="expired", payload="")).rowcount
        ended = links.c.status.in_(("used", "cancelled", "expired"))
        old = delete(links).where(ended, links.c.expires_at < cutoffs(now)[1])
        return erased + self._db.execute(old).rowcount

    def forget(self, person: str) -> None:
        self._db.execute(delete(links).filter_by(person=person, status="pending"))
