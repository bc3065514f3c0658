"""What the shop sells."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.shop.tables import products

SHIPPING = 60
_LARGEST_ID = 2**31 - 1

_THIS_ONE = products.c.id == bindparam("id")
_ALL = Query(select(products).order_by(products.c.id))
_GET = Query(select(products).where(_THIS_ONE))
_LOCK = Query(select(products).where(_THIS_ONE).with_for_update(key_share=True))
_ADD = Query(insert(products).on_conflict_do_nothing())
_TAKE = Query(update(products).where(_THIS_ONE).values(stock=products.c.stock - bindparam("count")))


class Product(NamedTuple):
    id: int
    english: str
    chinese: str
    picture: str
    price: int
    stock: int

    @property
    def name(self) -> str:
        return f"{self.english} {self.chinese}"

    def total_for(self, quantity: int) -> int:
        return self.price * quantity + SHIPPING


def everything(db: Connection) -> list[Product]:
    return [Product(*row) for row in _ALL.all(db)]


def get(db: Connection, id: int, *, lock: bool = False) -> Product | None:
    """With `lock`, its price and stock stay as read until the transaction ends."""
    row = (_LOCK if lock else _GET).one(db, id=id) if 0 < id <= _LARGEST_ID else None
    return None if row is None else Product(*row)


def add_missing(db: Connection, new: Iterable[Product]) -> None:
    _ADD.run_many(db, (product._asdict() for product in new))


def take(db: Connection, id: int, count: int) -> None:
    _TAKE.run(db, id=id, count=count)


def change(db: Connection, id: int, *, price: int | None, stock: int | None) -> Product | None:
    """What is None stays as it is. Returns the product as it now is, if there is one."""
    if get(db, id, lock=True):
        wanted = {"price": price, "stock": stock}
        values = {name: value for name, value in wanted.items() if value is not None}
        db.execute(update(products).filter_by(id=id).values(values))
    return get(db, id)
