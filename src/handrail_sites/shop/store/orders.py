"""Simulated orders."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select

from handrail.ledgers.sqlalchemy import Query, lock
from handrail_sites.shop.store import products
from handrail_sites.shop.store.previews import Preview
from handrail_sites.shop.tables import orders

_ADD = Query(insert(orders))
_LAST_NUMBER = Query(select(func.max(orders.c.number)))
_OF_PREVIEW = Query(select(orders).where(orders.c.preview_id == bindparam("id")))
_OF_PERSON = Query(
    select(orders).where(orders.c.person == bindparam("person")).order_by(orders.c.number.desc())
)


class Order(NamedTuple):
    number: int
    person: str
    preview_id: str
    product_id: int
    quantity: int
    total: int
    placed_at: float
    confirmation: str

    @property
    def id(self) -> str:
        return f"DEMO-{self.number:03}"


def place(db: Connection, preview: Preview, total: int, now: datetime, confirmation: str) -> Order:
    """The caller holds the product's lock. The numbers' lock comes last, and leaves no gaps."""
    products.take(db, preview.product_id, preview.quantity)
    lock(db, "shop order numbers")
    order = Order(
        (_LAST_NUMBER.value(db) or 0) + 1,
        preview.person,
        preview.id,
        preview.product_id,
        preview.quantity,
        total,
        now.timestamp(),
        confirmation,
    )
    _ADD.run(db, **order._asdict())
    return order


def of_preview(db: Connection, preview_id: str) -> Order | None:
    row = _OF_PREVIEW.one(db, id=preview_id)
    return None if row is None else Order(*row)


def of_person(db: Connection, person: str) -> list[Order]:
    """Newest first."""
    return [Order(*row) for row in _OF_PERSON.all(db, person=person)]
