"""Checkout previews. A customer has at most one that is not superseded."""

import secrets
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select, update

from handrail_sites.shop.products import Product
from handrail_sites.shop.tables import orders, previews


class CheckoutPreview(NamedTuple):
    id: str
    person: str
    product_id: int
    quantity: int
    total: int  # as it was quoted
    expires_at: float
    superseded: int = 0

    def has_expired(self, now: datetime) -> bool:
        return now.timestamp() >= self.expires_at


def start(
    db: Connection, person: str, product: Product, quantity: int, until: float
) -> CheckoutPreview:
    supersede(db, person)
    id = f"pv-{secrets.token_hex(8)}"
    preview = CheckoutPreview(id, person, product.id, quantity, product.total_for(quantity), until)
    db.execute(insert(previews), preview._asdict())
    return preview


def supersede(db: Connection, person: str) -> None:
    db.execute(update(previews).filter_by(person=person, superseded=0).values(superseded=1))


def own(db: Connection, person: str, id: str) -> CheckoutPreview | None:
    row = db.execute(select(previews).filter_by(person=person, id=id)).first()
    return None if row is None else CheckoutPreview(*row)


def latest(db: Connection, person: str) -> CheckoutPreview | None:
    row = db.execute(select(previews).filter_by(person=person, superseded=0)).first()
    return None if row is None else CheckoutPreview(*row)


def remove_expired(db: Connection, before: datetime) -> int:
    """Those that led to an order stay, so that asking again still finds the order."""
    ordered = exists().where(orders.c.preview_id == previews.c.id)
    expired = delete(previews).where(previews.c.expires_at < before.timestamp(), ~ordered)
    return db.execute(expired).rowcount
