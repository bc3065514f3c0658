"""Checking out: a preview that reserves nothing, its summary, and the person's order."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from handrail import Input, Output, Refusal, Summary
from handrail_sites.shop import display, orders, previews, provider
from handrail_sites.shop.accounts import may_pay, signed_in
from handrail_sites.shop.orders import Order
from handrail_sites.shop.previews import CheckoutPreview
from handrail_sites.shop.products import (
    SHIPPING,
    Listing,
    Product,
    ProductChoice,
    known_product,
    listing,
)
from handrail_sites.shop.site import HOME, ShopCall, site

MOST = 10


class Purchase(ProductChoice):
    quantity: int = Field(ge=1, le=MOST, description=f"How many, from 1 to {MOST}.")


class PreviewReady(Output):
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


class PreviewChoice(Input):
    preview_id: str = Field(
        alias="previewId",
        min_length=1,
        max_length=200,
        description="The previewId that prepare_checkout returned.",
    )


class PlacedOrder(Output):
    status: Literal["success"] = "success"
    simulated: Literal[True] = True
    order_id: str
    total: int
    already_executed: bool


@site.write(
    allow=signed_in,
    prepares=True,
    label="Preview order",
    done="Your preview is ready. Nothing has been ordered.",
)
def prepare_checkout(call: ShopCall, purchase: Purchase) -> PreviewReady:
    """Work out what buying one product would cost, with shipping, and show that preview on the
    page. It orders and reserves nothing, and replaces the customer's unfinished preview. If the
    person wants to buy it, give the previewId to confirm_checkout. Orders here are simulated."""
    product = in_stock(call, purchase)
    until = call.now.timestamp() + call.settings.confirmation_ttl
    preview = previews.start(call.db, call.person, product, purchase.quantity, until)
    call.go(f"{HOME}/checkout")
    return PreviewReady(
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
def discard_preview(call: ShopCall) -> None:
    preview = previews.latest(call.db, call.person)
    order = orders.of_preview(call.db, preview.id) if preview else None
    if order or preview is None:
        call.changed_nothing()
    if order and not order.paid:
        call.tell(call.say("This order is being paid for, so it cannot be discarded."))
    elif order:
        call.tell(call.say("Order %(id)s was placed already.", id=order.id))
    elif preview is None:
        call.tell(call.say("There was no preview left to discard."))
    else:
        previews.supersede(call.db, call.person)


@site.consequential(waits=True, passkey="enrolled", allow=may_pay, label="Place order")
def confirm_checkout(call: ShopCall, choice: PreviewChoice) -> Summary | PlacedOrder:
    """Open the summary of a preview and wait for the person to confirm or decline it. Only their
    confirmation places the simulated order: never press the button for them. If the status is
    pending, call again with the same previewId to go on waiting or to learn the outcome. One
    preview never makes two orders."""
    preview = _own_preview(call, choice)
    product = known_product(call, preview.product_id, lock=True)
    order = orders.of_preview(call.db, preview.id)
    if order:
        _require_paid(order)
        call.tell(call.say("Order %(id)s was placed already.", id=order.id))
        return _ordered(order, already=True)
    _require_current(call, preview)
    _require_stock(product, preview.quantity)
    total = product.total_for(preview.quantity)
    lines = {
        call.say("Product"): product.name,
        call.say("Quantity"): f"{preview.quantity} × {display.money(product.price)}",
        call.say("Shipping"): display.money(SHIPPING),
        call.say("Total"): display.money(total),
        call.say("Deliver to"): display.address(call),
        call.say("Payment"): display.payment(call),
    }
    promised = {call.say("Total"): display.money(preview.total)}
    return Summary(
        call.say("Place this order?"),
        lines,
        call.say("This order is simulated: nothing is charged or shipped."),
        confirm=call.say("Place order"),
        expires_at=datetime.fromtimestamp(preview.expires_at, UTC),
        changed=promised if total != preview.total else False,
    )


@confirm_checkout.commit
def place_order(call: ShopCall, choice: PreviewChoice) -> PlacedOrder:
    assert call.confirmation is not None
    preview = _own_preview(call, choice)
    # The price is locked, and is the one in the summary that the person has just confirmed.
    total = known_product(call, preview.product_id).total_for(preview.quantity)
    order = orders.place(call.db, preview, total, call.now, call.confirmation)
    call.tell(call.say("Order %(id)s is placed.", id=order.id))
    if call.remote:
        call.go(f"{HOME}/orders")
    return _ordered(order, already=False)


@confirm_checkout.effect
def pay(call: ShopCall, choice: PreviewChoice) -> str:
    assert call.confirmation is not None
    total, behaviour = call.data["total"], call.settings.shop_payments
    try:
        return provider.charge(total, key=call.confirmation, behaviour=behaviour)
    except provider.Declined:
        raise Refusal(
            "CONFLICT",
            "PAYMENT_DECLINED",
            "The payment was declined, so nothing was ordered.",
            "Tell the person that the payment was declined. Try again only if they ask.",
            data={"status": "declined"},
        ) from None


@confirm_checkout.on_success
def mark_paid(call: ShopCall, choice: PreviewChoice, charge_id: str) -> None:
    orders.mark_paid(call.db, _unpaid_order(call, choice))


@confirm_checkout.on_refusal
def withdraw_order(call: ShopCall, choice: PreviewChoice, refusal: Refusal) -> None:
    orders.withdraw(call.db, _unpaid_order(call, choice))


def in_stock(call: ShopCall, purchase: Purchase) -> Product:
    product = known_product(call, purchase.product_id)
    _require_stock(product, purchase.quantity)
    return product


def _unpaid_order(call: ShopCall, choice: PreviewChoice) -> Order:
    order = orders.of_preview(call.db, choice.preview_id)
    assert order is not None, "its commit placed it"
    return order


def _require_paid(order: Order) -> None:
    if not order.paid:
        raise Refusal(
            "CONFLICT",
            "PAYMENT_UNSETTLED",
            "This was ordered, but its payment is not settled.",
            "Do not order it again: tell the person to ask the shop about the payment.",
        )


def _own_preview(call: ShopCall, choice: PreviewChoice) -> CheckoutPreview:
    preview = previews.own(call.db, call.person, choice.preview_id)
    if preview is None:
        raise Refusal(
            "NOT_FOUND",
            "PREVIEW_NOT_FOUND",
            "You have no such preview.",
            "Use the previewId that prepare_checkout gave this customer; do not guess one.",
        )
    return preview


def _require_stock(product: Product, quantity: int) -> None:
    if product.stock < quantity:
        raise Refusal(
            "CONFLICT",
            "OUT_OF_STOCK",
            "There are not that many in stock. Nothing was ordered.",
            "Tell the person how many are available, and ask what they would like to do.",
            data={"available": product.stock},
        )


def _require_current(call: ShopCall, preview: CheckoutPreview) -> None:
    if preview.superseded:
        raise Refusal(
            "CONFLICT",
            "CONFIRMATION_SUPERSEDED",
            "This preview was replaced or discarded, so it cannot be ordered.",
            "Use the newest previewId, or ask the person what they want to buy.",
        )
    if preview.has_expired(call.now):
        raise Refusal(
            "CONFLICT",
            "CONFIRMATION_EXPIRED",
            "This preview has expired. Nothing was ordered.",
            "Ask the person whether they still want it before calling prepare_checkout again.",
            data={"status": "expired"},
        )


def _ordered(order: Order, *, already: bool) -> PlacedOrder:
    return PlacedOrder(order_id=order.id, total=order.total, already_executed=already)
