"""The second step: a summary of the preview, and the order that the person's decision places."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from handrail import Call, Input, Output, Refusal, Summary
from handrail_sites.shop import display
from handrail_sites.shop.actions.accounts import may_pay
from handrail_sites.shop.actions.previewing import require_stock
from handrail_sites.shop.actions.searching import known_product
from handrail_sites.shop.site import site
from handrail_sites.shop.store import orders, previews
from handrail_sites.shop.store.orders import Order
from handrail_sites.shop.store.previews import Preview
from handrail_sites.shop.store.products import SHIPPING


class PreviewChoice(Input):
    preview_id: str = Field(
        alias="previewId",
        min_length=1,
        max_length=200,
        description="The previewId that prepare_checkout returned.",
    )


class Ordered(Output):
    status: Literal["success"] = "success"
    simulated: Literal[True] = True
    order_id: str
    total: int
    already_executed: bool


@site.consequential(waits=True, passkey="enrolled", allow=may_pay, label="Place order")
def confirm_checkout(call: Call, choice: PreviewChoice) -> Summary | Ordered:
    """Open the summary of a preview and wait for the person to confirm or decline it. Only their
    confirmation places the simulated order: never press the button for them. If the status is
    pending, call again with the same previewId to go on waiting or to learn the outcome. One
    preview never makes two orders."""
    preview = _own_preview(call, choice)
    product = known_product(call, preview.product_id, lock=True)
    if order := orders.of_preview(call.db, preview.id):
        call.tell(call.say("Order %(id)s was placed already.", id=order.id))
        return _ordered(order, already=True)
    _require_current(call, preview)
    require_stock(product, preview.quantity)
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
def place_order(call: Call, choice: PreviewChoice) -> Ordered:
    assert call.confirmation is not None
    preview = _own_preview(call, choice)
    # The price is locked, and is the one in the summary that the person has just confirmed.
    total = known_product(call, preview.product_id).total_for(preview.quantity)
    order = orders.place(call.db, preview, total, call.now, call.confirmation)
    call.tell(call.say("Order %(id)s is placed.", id=order.id))
    return _ordered(order, already=False)


def _own_preview(call: Call, choice: PreviewChoice) -> Preview:
    preview = previews.own(call.db, call.person, choice.preview_id)
    if preview is None:
        raise Refusal(
            "NOT_FOUND",
            "PREVIEW_NOT_FOUND",
            "You have no such preview.",
            "Use the previewId that prepare_checkout gave this customer; do not guess one.",
        )
    return preview


def _require_current(call: Call, preview: Preview) -> None:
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


def _ordered(order: Order, *, already: bool) -> Ordered:
    return Ordered(order_id=order.id, total=order.total, already_executed=already)
