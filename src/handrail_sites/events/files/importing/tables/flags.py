"""Columns of yes and no, such as Cancelled or Paid. None of them publishes an event."""

from handrail_sites.events.files.importing.values import yes_or_no

_FREE = {"price": "free", "fee": ""}
_PAID = {"price": "paid"}
FLAGS: dict[str, dict[bool, dict[str, str]]] = {
    "public": {True: {}, False: {"status": "draft"}},
    "draft": {True: {"status": "draft"}, False: {}},
    "cancelled": {True: {"status": "cancelled"}, False: {}},
    "paid": {True: _PAID, False: _FREE},
    "free": {True: _FREE, False: _PAID},
}


def read_flag(field: str, text: str) -> dict[str, str] | None:
    """`None` for any other text: a Published column often holds the day on which it was."""
    answer = yes_or_no(text)
    return None if answer is None else FLAGS[field][answer]
