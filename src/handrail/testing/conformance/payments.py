"""The part of the suite's site that pays, and its provider, which misbehaves on request."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from handrail import Call, Input, Refusal, Site, Summary

CATALOG = ("prepare_payment", "prepare_async_payment", "ask_provider")

_LONGEST_HOLD = 30  # seconds


class Payment(Input):
    text: str
    then: Literal["decline", "lose", "hold"] | None = None


class Enquiry(Input):
    text: str


@dataclass
class _Charges:
    """What the provider knows of the payments that have one text."""

    keys: list[str | None] = field(default_factory=list)
    lent: set[str] = field(default_factory=set)  # what an effect had, and should not have
    released: threading.Event = field(default_factory=threading.Event)


def declare(site: Site, add: Callable[[Call, str], None]) -> None:
    charges_by_text: defaultdict[str, _Charges] = defaultdict(_Charges)

    @site.read()
    def ask_provider(call: Call, enquiry: Enquiry) -> dict[str, Any]:
        """Release a payment that is held, and list the key of each try."""
        charges = charges_by_text[enquiry.text]
        charges.released.set()
        return {"keys": charges.keys, "lent": sorted(charges.lent)}

    @site.consequential()
    def prepare_payment(call: Call, payment: Payment) -> Summary:
        """Open the summary of a payment, which may be made any number of times."""
        return Summary("Pay for this?", {"Item": payment.text})

    @site.consequential()
    def prepare_async_payment(call: Call, payment: Payment) -> Summary:
        """The same, through an async client."""
        return Summary("Pay for this?", {"Item": payment.text})

    @prepare_payment.effect
    def charge(call: Call, payment: Payment) -> str:
        charges = charges_by_text[payment.text]
        charges.keys.append(call.confirmation)
        charges.lent |= {name for name in ("db", "user", "request") if getattr(call, name)}
        if payment.then == "decline":
            raise Refusal("CONFLICT", "PAYMENT_DECLINED", "The card was declined.")
        if payment.then == "lose" and len(charges.keys) == 1:
            raise TimeoutError
        if payment.then == "hold":
            charges.released.wait(_LONGEST_HOLD)
        return f"charged {call.data['price']}"

    @prepare_async_payment.effect
    async def charge_later(call: Call, payment: Payment) -> str:
        await asyncio.sleep(0)
        return charge(call, payment)

    def reserve(call: Call, payment: Payment) -> dict[str, int]:
        add(call, f"reserved {payment.text}")
        return {"price": 100}

    def mark_paid(call: Call, payment: Payment, receipt: str) -> dict[str, str]:
        add(call, f"paid {payment.text}")
        call.tell("The payment is made.")
        return {"receipt": receipt}

    def put_back(call: Call, payment: Payment, refusal: Refusal) -> None:
        add(call, f"put back {payment.text}")

    for action in (prepare_payment, prepare_async_payment):
        action.commit(reserve)
        action.on_success(mark_paid)
        action.on_refusal(put_back)
