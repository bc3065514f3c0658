"""Requests and responses as every host hands them over."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from handrail.core.turns import Refill

# The default templates. They are written in what Jinja and Django's templates have in common.
TEMPLATES = Path(__file__).parent / "templates"
# Renders one of them, or the site's own of that name.
Render = Callable[[str, dict[str, Any]], str]


class HttpRequest(NamedTuple):
    method: str
    path: str  # after the prefix, such as "tools/save_event"
    query: str
    headers: Mapping[str, str]  # looked up in lower case
    cookies: Mapping[str, str]
    body: bytes  # a host reads no more than shows it to be too large, and nothing of an upload


class Cookie(NamedTuple):
    name: str
    value: str
    path: str
    seconds: int | None  # 0 removes it, and with None it lasts until the browser closes


class Body(NamedTuple):
    status: int
    content: bytes
    headers: Mapping[str, str]
    cookies: tuple[Cookie, ...] = ()


class Redirect(NamedTuple):
    """A 303, with a notice for the host to show on the next page."""

    location: str
    notice: str
    cookies: tuple[Cookie, ...] = ()
    refused: bool = False


class Document(NamedTuple):
    """A page for a browser without JavaScript: `handrail/page.html` with this context.

    With `refill`, a host that can show the form's own page, `back`, shows that instead.
    """

    status: int
    context: dict[str, Any]
    back: str
    refill: Refill | None = None
    cache_control: str = "no-store"
    cookies: tuple[Cookie, ...] = ()


HttpResponse = Body | Redirect | Document
