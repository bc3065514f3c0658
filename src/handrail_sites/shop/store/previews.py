"""Checkout previews. A customer has at most one that is not superseded."""

import secrets
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.shop.store.products import Product
from handrail_sites.shop.tables import orders, previews

_THEIRS = previews.c.person == bindparam("person")
_CURRENT = _THEIRS & (previews.c.superseded == 0)
_ADD = Query(insert(previews))
_OWN = Query(select(previews).where(_THEIRS, previews.c.id == bindparam("id")))
_LATEST = Query(select(previews).where(_CURRENT))
_SUPERSEDE = Query(update(previews).where(_CURRENT).values(superseded=1))


class Preview(NamedTuple):
    id: str
    person: str
    product_id: int
    quantity: int
    total: int  # as it was quoted
    expires_at: float
    superseded: int = 0

    def has_expired(self, now: datetime) -> bool:
        return now.timestamp() >= self.expires_at


def start(db: Connection, person: str, product: Product, quantity: int, until: float) -> Preview:
    supersede(db, person)
    id = f"pv-{secrets.token_hex(8)}"
    preview = Preview(id, person, product.id, quantity, product.total_for(quantity), until)
    _ADD.run(db, **preview._asdict())
    return preview


def supersede(db: Connection, person: str) -> None:
    _SUPERSEDE.run(db, person=person)


def own(db: Connection, person: str, id: str) -> Preview | None:
    row = _OWN.one(db, person=person, id=id)
    return None if row is None else Preview(*row)


def latest(db: Connection, person: str) -> Preview | None:
    row = _LATEST.one(db, person=person)
    return None if row is None else Preview(*row)


def remove_expired(db: Connection, before: datetime) -> int:
    """Those that led to an order stay, so that asking again still finds the order."""
    ordered = exists().where(orders.c.preview_id == previews.c.id)
    stale = delete(previews).where(previews.c.expires_at < before.timestamp(), ~ordered)
    return db.execute(stale).rowcount
