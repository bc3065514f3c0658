"""Favourites: each action states the wanted end, so a repeat is harmless."""

from typing import Literal

from handrail import Call, Output
from handrail_sites.shop.actions.accounts import signed_in
from handrail_sites.shop.actions.searching import ProductChoice, known_product
from handrail_sites.shop.site import site
from handrail_sites.shop.store import customers


class Favorite(Output):
    status: Literal["success"] = "success"
    changed: bool
    product_id: int
    is_favorite: bool
    favorites_count: int


@site.write(allow=signed_in, label="Remove favourite", done="Removed from your favourites.")
def remove_from_favorites(call: Call, choice: ProductChoice) -> Favorite:
    """Take a product off the signed-in customer's favourites. If it is not there, nothing changes
    and the call still succeeds. The person can undo it."""
    product = known_product(call, choice.product_id)
    changed = customers.remove_favorite(call.db, call.person, product.id)
    if not changed:
        call.tell(call.say("That was not one of your favourites."), undo=False)
    return _state(call, product.id, changed)


@site.write(
    allow=signed_in,
    undo=remove_from_favorites,
    label="Add favourite",
    done="Added to your favourites.",
)
def add_to_favorites(call: Call, choice: ProductChoice) -> Favorite:
    """Add a product to the signed-in customer's favourites. This buys and reserves nothing. Adding
    it again changes nothing, and the person can undo it."""
    product = known_product(call, choice.product_id)
    changed = customers.add_favorite(call.db, call.person, product.id, call.now)
    if not changed:
        call.tell(call.say("That is one of your favourites already."), undo=False)
    return _state(call, product.id, changed)


remove_from_favorites.undo = add_to_favorites


def _state(call: Call, product_id: int, changed: bool) -> Favorite:
    ids = [product.id for product in customers.favorites_of(call.db, call.person)]
    return Favorite(
        changed=changed,
        product_id=product_id,
        is_favorite=product_id in ids,
        favorites_count=len(ids),
    )
