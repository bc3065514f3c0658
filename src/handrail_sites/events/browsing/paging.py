"""Long lists: searched, and a page at a time."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar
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


class OwnPage(NamedTuple, Generic[T]):
    shown: list[T]
    paging: Paging


def paging_of(request: Request, total: int, size: int = PAGE, name: str = "offset") -> Paging:
    """`name` is the list's parameter in the address. An offset past the end gives the start."""
    offset = _offset(request, name)
    offset = offset if offset < total else 0

    def link(offset: int) -> str:
        return "?" + urlencode({**request.query_params, name: offset})

    previous = link(max(offset - size, 0)) if offset else None
    following = link(offset + size) if offset + size < total else None
    return Paging(offset, previous, following)


def page_of(
    call: EventsCall, request: Request, read: Callable[[EventsCall, int, int], list[T]], name: str
) -> OwnPage[T]:
    """`read` takes an offset and a size. One more is read than shown, which spares a count."""
    offset = _offset(request, name)
    found = read(call, offset, OWN_PAGE + 1)
    if offset and not found:
        offset, found = 0, read(call, 0, OWN_PAGE + 1)
    return OwnPage(found[:OWN_PAGE], paging_of(request, offset + len(found), OWN_PAGE, name))


def words_of(request: Request) -> str:
    typed = " ".join(request.query_params.get("q", "")[:100].split())
    return "".join(filter(str.isprintable, typed))


def _offset(request: Request, name: str) -> int:
    asked = request.query_params.get(name, "")[:9]
    return int(asked) if asked.isdecimal() else 0
