"""The back office's long lists: searched, and a page at a time."""

from typing import NamedTuple
from urllib.parse import urlencode

from starlette.requests import Request

PAGE = 50


class Paging(NamedTuple):
    offset: int
    previous: str | None
    next: str | None


def paging_of(request: Request, total: int) -> Paging:
    asked = request.query_params.get("offset", "")[:9]
    offset = int(asked) if asked.isdecimal() and int(asked) < total else 0

    def link(offset: int) -> str:
        return "?" + urlencode({**request.query_params, "offset": offset})

    previous = link(max(offset - PAGE, 0)) if offset else None
    following = link(offset + PAGE) if offset + PAGE < total else None
    return Paging(offset, previous, following)


def words_of(request: Request) -> str:
    typed = " ".join(request.query_params.get("q", "")[:100].split())
    return "".join(filter(str.isprintable, typed))
