"""A site whose only business data is notes, and whose handlers misbehave on request."""

import time
from typing import Literal, Protocol

from handrail import Call, Input, Refusal, Site, Summary
from handrail.testing.conformance import habits, payments

STOCK = 2
PRIVATE = "what only the log may know"


class Store(Protocol):
    """The table `notes`, with its column `text`, reached as the host's own sites would."""

    def add(self, call: Call, text: str) -> None: ...

    def count(self, call: Call, text: str) -> int: ...

    def lock(self, call: Call) -> None:
        """Make every other caller of this wait until the transaction ends."""


class Note(Input):
    text: str


class RiskyNote(Note):
    then: Literal["refuse", "crash"] | None = None


def conformance_site(store: Store) -> Site:
    """Its page at `/` offers the whole catalog, a form for each tool, notices and the timeline."""
    site = Site(
        catalog=[
            "count_notes",
            "add_note",
            "add_staff_note",
            "forget_me",
            "prepare_order",
            *habits.CATALOG,
            *payments.CATALOG,
        ]
    )

    @site.read(anonymous=True)
    def count_notes(call: Call, note: RiskyNote) -> dict[str, int]:
        """Count the notes with this text. With `then`, it wrongly adds one first."""
        if note.then:
            store.add(call, note.text)
        return {"count": store.count(call, note.text)}

    @site.write(done="The note is added.")
    def add_note(call: Call, note: RiskyNote) -> dict[str, int]:
        """Add a note."""
        call.about("note", note.text)
        count = _counted_slowly(store, call, note.text)
        store.add(call, note.text)
        if note.then == "refuse":
            raise Refusal("CONFLICT", "REFUSED", "The note was refused.")
        if note.then == "crash":
            raise RuntimeError(PRIVATE)
        return {"count": count + 1}

    @site.write(allow=lambda call: False)
    def add_staff_note(call: Call, note: Note) -> None:
        """Add a note that nobody may add."""
        store.add(call, note.text)

    @site.write()
    def forget_me(call: Call) -> None:
        """Erase what the ledger holds about the person."""
        call.forget()

    @site.consequential(done="The order is placed.")
    def prepare_order(call: Call, item: Note) -> Summary:
        """Open the summary of an order. Notes about the item set its price and its fate."""
        store.lock(call)
        if _counted_slowly(store, call, f"sold {item.text}") >= STOCK:
            raise Refusal("CONFLICT", "OUT_OF_STOCK", "None are left.")
        store.add(call, f"looked at {item.text}")
        price = 100 + store.count(call, f"dearer {item.text}")
        return Summary("Order this?", {"Item": item.text, "Price": price})

    @prepare_order.commit
    def place_order(call: Call, item: Note) -> dict[str, str]:
        store.add(call, f"sold {item.text}")
        if store.count(call, f"broken {item.text}") > store.count(call, f"mended {item.text}"):
            raise RuntimeError(PRIVATE)
        if store.count(call, f"withdrawn {item.text}"):
            raise Refusal("CONFLICT", "WITHDRAWN", "It is no longer sold.")
        return {"item": item.text}

    habits.declare(site, store.add)
    payments.declare(site, store.add)
    return site


def _counted_slowly(store: Store, call: Call, text: str) -> int:
    count = store.count(call, text)
    time.sleep(0.005)  # so that unguarded calls do overlap
    return count
