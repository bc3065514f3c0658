"""Customers and their favourites."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.shop.store.products import Product
from handrail_sites.shop.tables import customers, favorites, products

_THEIRS = favorites.c.person == bindparam("person")
_ADD = Query(insert(customers))
_ACCOUNT = Query(select(customers.c.account).where(customers.c.person == bindparam("person")))
_FAVOR = Query(insert(favorites).on_conflict_do_nothing())
_UNFAVOR = Query(delete(favorites).where(_THEIRS, favorites.c.product_id == bindparam("id")))
_FAVORITES = Query(select(products).join(favorites).where(_THEIRS).order_by(favorites.c.added_at))


def add(db: Connection, person: str, account: str, now: datetime) -> None:
    _ADD.run(db, person=person, account=account, created_at=now.timestamp())


def account_of(db: Connection, person: str) -> str | None:
    """The kind of account, or None for a visitor who has not signed in."""
    account: str | None = _ACCOUNT.value(db, person=person)
    return account


def add_favorite(db: Connection, person: str, product_id: int, now: datetime) -> bool:
    """Says whether it is new."""
    return _FAVOR.run(db, person=person, product_id=product_id, added_at=now.timestamp()) == 1


def remove_favorite(db: Connection, person: str, product_id: int) -> bool:
    """Says whether it was there."""
    return _UNFAVOR.run(db, person=person, id=product_id) == 1


def favorites_of(db: Connection, person: str) -> list[Product]:
    return [Product(*row) for row in _FAVORITES.all(db, person=person)]
