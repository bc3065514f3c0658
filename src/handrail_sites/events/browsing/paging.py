"""Long lists: searched, and a page at a time."""

from typing import Generic, NamedTuple, Protocol, TypeVar
from urllib.parse import urlencode

from starlette.requests import Request

from handrail_sites.events.site import EventsCall

T = TypeVar("T")

PAGE = 50  # in the back office
OWN_PAGE = 12  # of a visitor's own lists, whose cards take longer to draw


class Paging(NamedTuple):
    offset: int
    previous: str | None
    next: str | None


class Shelf(Protocol[T]):
    """One of a visitor's own lists."""

    def count(self, call: EventsCall) -> int: ...

    def page(self, call: EventsCall, offset: int, size: int) -> list[T]: ...


class OwnPage(NamedTuple, Generic[T]):
    shown: list[T]
    total: int
    paging: Paging


def paging_of(request: Request, total: int, size: int = PAGE, name: str = "offset") -> Paging:
    """`name` is the list's parameter in the address. An offset past the end gives the start."""
    asked = request.query_params.get(name, "")[:9]
    offset = int(asked) if asked.isdecimal() and int(asked) < total else 0

    def link(offset: int) -> str:
        return "?" + urlencode({**request.query_params, name: offset})

    previous = link(max(offset - size, 0)) if offset else None
    following = link(offset + size) if offset + size < total else None
    return Paging(offset, previous, following)


def page_of(call: EventsCall, request: Request, shelf: Shelf[T], name: str) -> OwnPage[T]:
    total = shelf.count(call)
    paging = paging_of(request, total, OWN_PAGE, name)
    return OwnPage(shelf.page(call, paging.offset, OWN_PAGE) if total else [], total, paging)


def words_of(request: Request) -> str:
    typed = " ".join(request.query_params.get("q", "")[:100].split())
    return "".join(filter(str.isprintable, typed))
