"""What must hold of the shop's tables, whatever has happened."""

from collections.abc import Iterator

from sqlalchemy import Connection, func, select, tuple_

from handrail.ledgers.sqlalchemy import confirmation_problems
from handrail_sites.shop.tables import orders, previews, products


def problems(db: Connection) -> Iterator[str]:
    for id in db.scalars(select(products.c.id).where(products.c.stock < 0)):
        yield f"Product {id} has negative stock."

    ordered, previewed = (
        tuple_(table.c.person, table.c.product_id, table.c.quantity) for table in (orders, previews)
    )
    astray = select(orders.c.number).outerjoin(previews, orders.c.preview_id == previews.c.id)
    for number in db.scalars(astray.where(previews.c.id.is_(None) | (ordered != previewed))):
        yield f"Order {number} is not what its preview showed."

    twice = select(orders.c.preview_id).group_by(orders.c.preview_id).having(func.count() > 1)
    for id in db.scalars(twice):
        yield f"Preview {id} made more than one order."
    yield from confirmation_problems(db, orders.c.confirmation)
