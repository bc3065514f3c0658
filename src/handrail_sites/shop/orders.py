"""Simulated orders."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, tuple_, update

from handrail.ledgers.sqlalchemy import confirmation_problems, lock
from handrail_sites.shop.previews import CheckoutPreview
from handrail_sites.shop.products import take
from handrail_sites.shop.tables import orders, previews, products


class Order(NamedTuple):
    number: int
    person: str
    preview_id: str
    product_id: int
    quantity: int
    total: int
    placed_at: float
    confirmation: str
    paid: int = 0  # until the provider says so

    @property
    def id(self) -> str:
        return f"DEMO-{self.number:03}"


def place(
    db: Connection, preview: CheckoutPreview, total: int, now: datetime, confirmation: str
) -> Order:
    """The caller holds the product's lock. The numbers' lock comes last, so none is given twice."""
    take(db, preview.product_id, preview.quantity)
    lock(db, "shop order numbers")
    last_number = db.scalar(select(func.max(orders.c.number))) or 0
    order = Order(
        last_number + 1,
        preview.person,
        preview.id,
        preview.product_id,
        preview.quantity,
        total,
        now.timestamp(),
        confirmation,
    )
    db.execute(insert(orders), order._asdict())
    return order


def mark_paid(db: Connection, order: Order) -> None:
    db.execute(update(orders).filter_by(number=order.number).values(paid=1))


def withdraw(db: Connection, order: Order) -> None:
    """Undo `place`, so that its preview can be ordered again."""
    take(db, order.product_id, -order.quantity)
    db.execute(delete(orders).filter_by(number=order.number))


def of_preview(db: Connection, preview_id: str) -> Order | None:
    row = db.execute(select(orders).filter_by(preview_id=preview_id)).first()
    return None if row is None else Order(*row)


def of_person(db: Connection, person: str) -> list[Order]:
    """Newest first."""
    theirs = select(orders).filter_by(person=person).order_by(orders.c.number.desc())
    return [Order(*row) for row in db.execute(theirs)]


def problems(db: Connection) -> Iterator[str]:
    """What must hold of stock and orders, whatever has happened."""
    for id in db.scalars(select(products.c.id).where(products.c.stock < 0)):
        yield f"Product {id} has negative stock."

    ordered = tuple_(orders.c.person, orders.c.product_id, orders.c.quantity)
    previewed = tuple_(previews.c.person, previews.c.product_id, previews.c.quantity)
    astray = select(orders.c.number).outerjoin(previews, orders.c.preview_id == previews.c.id)
    for number in db.scalars(astray.where(previews.c.id.is_(None) | (ordered != previewed))):
        yield f"Order {number} is not what its preview showed."

    twice = select(orders.c.preview_id).group_by(orders.c.preview_id).having(func.count() > 1)
    for id in db.scalars(twice):
        yield f"Preview {id} made more than one order."
    yield from confirmation_problems(db, orders.c.confirmation)
