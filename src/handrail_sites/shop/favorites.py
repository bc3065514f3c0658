"""Favourites: each action states the wanted end, so a repeat is harmless."""

from typing import Literal

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail import Output
from handrail_sites.shop.accounts import signed_in
from handrail_sites.shop.products import Product, ProductChoice, known_product
from handrail_sites.shop.site import ShopCall, site
from handrail_sites.shop.tables import favorites, products


class Favorite(Output):
    status: Literal["success"] = "success"
    changed: bool
    product_id: int
    is_favorite: bool
    favorites_count: int


@site.write(allow=signed_in, label="Remove favourite", done="Removed from your favourites.")
def remove_from_favorites(call: ShopCall, choice: ProductChoice) -> Favorite:
    """Take a product off the signed-in customer's favourites. If it is not there, nothing changes
    and the call still succeeds. The person can undo it."""
    product = known_product(call, choice.product_id)
    statement = delete(favorites).filter_by(person=call.person, product_id=product.id)
    changed = call.db.execute(statement).rowcount == 1
    if not changed:
        call.changed_nothing()
        call.tell(call.say("That was not one of your favourites."), undo=False)
    return _state(call, product.id, changed)


@site.write(
    allow=signed_in,
    undo=remove_from_favorites,
    label="Add favourite",
    done="Added to your favourites.",
)
def add_to_favorites(call: ShopCall, choice: ProductChoice) -> Favorite:
    """Add a product to the signed-in customer's favourites. This buys and reserves nothing. Adding
    it again changes nothing, and the person can undo it."""
    product = known_product(call, choice.product_id)
    row = {"person": call.person, "product_id": product.id, "added_at": call.now.timestamp()}
    statement = insert(favorites).on_conflict_do_nothing().returning(favorites.c.product_id)
    changed = call.db.scalar(statement, row) is not None
    if not changed:
        call.changed_nothing()
        call.tell(call.say("That is one of your favourites already."), undo=False)
    return _state(call, product.id, changed)


remove_from_favorites.undo = add_to_favorites


def favorites_of(call: ShopCall) -> list[Product]:
    theirs = select(products).join(favorites).where(favorites.c.person == call.person)
    return [Product(*row) for row in call.db.execute(theirs.order_by(favorites.c.added_at))]


def _state(call: ShopCall, product_id: int, changed: bool) -> Favorite:
    ids = [product.id for product in favorites_of(call)]
    return Favorite(
        changed=changed,
        product_id=product_id,
        is_favorite=product_id in ids,
        favorites_count=len(ids),
    )
