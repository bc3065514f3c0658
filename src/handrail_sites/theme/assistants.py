"""What both sites need for assistants that reach them by remote MCP."""

import re
from collections.abc import Callable, Sequence

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from handrail import Call, Settings

_LLMS_TXT = """\
# {name}

> {about}

## Connect an assistant

Add this address to your assistant as a remote MCP server, which some call a custom connector:

    {endpoint}

It speaks Streamable HTTP, and needs no key and no sign-in. In a browser that has WebMCP, the pages
offer their tools with no set-up.

## Changes

An assistant cannot change anything alone. Such a call gives CONFIRMATION_REQUIRED with
`data.continueUrl`: give that link to the person, who opens it within an hour and confirms on this
site. To learn the outcome, call the same tool with `data.continuation` alone, as
`{{"continuation": "..."}}`.

## Links

{links}
"""


def absolute(call: Call, path: str) -> str:
    """An assistant has no page against which to read a path."""
    return _origin(call.settings, call.request) + path


def url_for_caller(call: Call, path: str) -> str:
    return absolute(call, path) if call.remote else path


def is_link(path: str, base: str = "") -> bool:
    """Whether it has the form of a link that an assistant gets from the site under `base`."""
    return re.fullmatch(rf"{base}/_handrail/links/[\w.~-]{{1,200}}", path, re.ASCII) is not None


def llms_txt(
    settings: Settings,
    name: str | Callable[[], str],
    about: str,
    links: Sequence[tuple[str, str]],
    base: str = "",
) -> list[Route]:
    """No route if remote MCP is off. `links` are pairs of title and path."""

    # Not async, since finding the name may read the database.
    def show(request: Request) -> Response:
        origin = _origin(settings, request)
        listed = "\n".join(f"- [{title}]({origin}{path})" for title, path in links)
        text = _LLMS_TXT.format(
            name=name() if callable(name) else name,
            about=about,
            endpoint=f"{origin}{base}/mcp",
            links=listed,
        )
        return PlainTextResponse(text, headers={"x-content-type-options": "nosniff"})

    return [Route(f"{base}/llms.txt", show)] if settings.remote else []


def _origin(settings: Settings, request: Request) -> str:
    return settings.base_url or f"{request.url.scheme}://{request.url.netloc}"
