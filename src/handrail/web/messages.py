"""Requests and responses as every host hands them over."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from handrail.core.call import Problem

# Renders one of the templates in `templates/`, or the site's own of that name. They are written
# in what Jinja and Django's templates have in common.
Render = Callable[[str, dict[str, Any]], str]


class HttpRequest(NamedTuple):
    method: str
    path: str  # after the prefix, such as "tools/save_event"
    query: str
    headers: Mapping[str, str]  # looked up in lower case
    body: bytes  # a host need not read more than one byte past the limit


class Body(NamedTuple):
    status: int
    content: bytes
    headers: Mapping[str, str]


class Redirect(NamedTuple):
    """A 303, with a notice for the host to show on the next page."""

    location: str
    notice: str
    cookies: tuple[str, ...] = ()  # values for Set-Cookie


class Document(NamedTuple):
    """A page for a browser without JavaScript: `handrail/page.html` with this context."""

    status: int
    context: dict[str, Any]
    back: str  # the page that the form was on
    problem: Problem | None = None
    cache_control: str = "no-store"


HttpResponse = Body | Redirect | Document
