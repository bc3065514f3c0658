"""What the shop sells."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import Field
from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.postgresql import insert

from handrail import Input, Output, Refusal
from handrail_sites.shop.site import ShopCall
from handrail_sites.shop.tables import products

SHIPPING = 60
_LARGEST_ID = 2**31 - 1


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


class ProductChoice(Input):
    product_id: int = Field(alias="productId", ge=1, description="The product's productId.")


class Listing(Output):
    product_id: int
    name: str
    price: int
    in_stock: bool


def listing(product: Product) -> Listing:
    return Listing(
        product_id=product.id, name=product.name, price=product.price, in_stock=product.stock > 0
    )


def known_product(call: ShopCall, product_id: int, *, lock: bool = False) -> Product:
    """The product, which the call is then about."""
    product = get(call.db, product_id, lock=lock)
    if product is None:
        raise Refusal(
            "NOT_FOUND",
            "PRODUCT_NOT_FOUND",
            "There is no such product.",
            "Use a productId that this shop gave you; do not guess one.",
        )
    call.about(product.id, product.name)
    return product


def everything(db: Connection) -> list[Product]:
    return [Product(*row) for row in db.execute(select(products).order_by(products.c.id))]


def get(db: Connection, id: int, *, lock: bool = False) -> Product | None:
    """With `lock`, its price and stock stay as read until the transaction ends."""
    if not 0 < id <= _LARGEST_ID:
        return None
    statement = select(products).filter_by(id=id)
    if lock:
        statement = statement.with_for_update(key_share=True)
    row = db.execute(statement).first()
    return None if row is None else Product(*row)


def add_missing(db: Connection, new: Iterable[Product]) -> None:
    db.execute(insert(products).on_conflict_do_nothing(), [each._asdict() for each in new])


def take(db: Connection, id: int, count: int) -> None:
    db.execute(update(products).filter_by(id=id).values(stock=products.c.stock - count))


def change(db: Connection, id: int, *, price: int | None, stock: int | None) -> Product | None:
    """What is None stays as it is. Returns the product as it now is, if there is one."""
    if get(db, id, lock=True):
        wanted = {"price": price, "stock": stock}
        values = {name: value for name, value in wanted.items() if value is not None}
        db.execute(update(products).filter_by(id=id).values(values))
    return get(db, id)
