"""The first step of checking out: a preview, which orders and reserves nothing."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from handrail import Call, Output, Refusal
from handrail_sites.shop import display
from handrail_sites.shop.actions.accounts import signed_in
from handrail_sites.shop.actions.searching import Listing, ProductChoice, known_product, listing
from handrail_sites.shop.site import HOME, site
from handrail_sites.shop.store import orders, previews
from handrail_sites.shop.store.products import SHIPPING, Product

MOST = 10


class Wish(ProductChoice):
    quantity: int = Field(ge=1, le=MOST, description=f"How many, from 1 to {MOST}.")


class Previewed(Output):
    status: Literal["preview_ready"] = "preview_ready"
    simulated: Literal[True] = True
    preview_id: str
    product: Listing
    quantity: int
    subtotal: int
    shipping: int
    total: int
    shipping_address: str
    payment: str
    expires_at: str


@site.write(
    allow=signed_in,
    prepares=True,
    label="Preview order",
    done="Your preview is ready. Nothing has been ordered.",
)
def prepare_checkout(call: Call, wish: Wish) -> Previewed:
    """Work out what buying one product would cost, with shipping, and show that preview on the
    page. It orders and reserves nothing, and replaces the customer's unfinished preview. If the
    person wants to buy it, give the previewId to confirm_checkout. Orders here are simulated."""
    product = known_product(call, wish.product_id)
    require_stock(product, wish.quantity)
    until = call.now.timestamp() + call.settings.confirmation_ttl
    preview = previews.start(call.db, call.person, product, wish.quantity, until)
    call.go(f"{HOME}/checkout")
    return Previewed(
        preview_id=preview.id,
        product=listing(product),
        quantity=preview.quantity,
        subtotal=preview.total - SHIPPING,
        shipping=SHIPPING,
        total=preview.total,
        shipping_address=display.address(call),
        payment=display.payment(call),
        expires_at=datetime.fromtimestamp(until, display.ZONE).isoformat(timespec="seconds"),
    )


@site.write(tool=False, allow=signed_in, label="Discard preview", done="The preview is discarded.")
def discard_preview(call: Call) -> None:
    preview = previews.latest(call.db, call.person)
    order = orders.of_preview(call.db, preview.id) if preview else None
    if order:
        call.tell(call.say("Order %(id)s was placed already.", id=order.id))
    elif preview is None:
        call.tell(call.say("There was no preview left to discard."))
    else:
        previews.supersede(call.db, call.person)


def require_stock(product: Product, quantity: int) -> None:
    if product.stock < quantity:
        raise Refusal(
            "CONFLICT",
            "OUT_OF_STOCK",
            "There are not that many in stock. Nothing was ordered.",
            "Tell the person how many are available, and ask what they would like to do.",
            data={"available": product.stock},
        )
