"""The way back to the page that asked someone to sign in, such as a scanned ticket.

Its path travels signed, so signing in leads nowhere but where this site itself has pointed. A
cookie holds it for a link that the command printed. A mailed link carries it too, since a mail
app may open that in a browser of its own.

Only an assistant's link arrives unsigned, from the library's page, and is known by its form.
"""

import re
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.accounts.addresses import LINK_LIFETIME
from handrail_sites.events.site import EventsCall
from handrail_sites.theme.assistants import is_link

LONGEST = 400  # characters, once signed

_COOKIE = "handrail_return"
_DOOR = re.compile(r"/door|/organiser/tickets/[^/]+|/organiser/events/[^/]+/attendees")


def remember(call: EventsCall, path: str, response: Response) -> None:
    way_back = call.sign("return", quote(path))
    if len(way_back) <= LONGEST:
        response.set_cookie(
            _COOKIE, way_back, LINK_LIFETIME, secure=_is_secure(call), httponly=True
        )


def forget(call: EventsCall, request: Request, response: Response) -> None:
    if _COOKIE in request.cookies:
        response.delete_cookie(_COOKIE, secure=_is_secure(call), httponly=True)


def way_back_in(call: EventsCall, request: Request) -> str:
    """Still signed, for a form to send on. Empty if there is none."""
    given = request.query_params.get("next") or request.cookies.get(_COOKIE, "")
    if is_link(given):
        return call.sign("return", given)
    return given if path_of(call, given) else ""


def path_of(call: EventsCall, way_back: str) -> str | None:
    return call.unsign("return", way_back)


def link_of(call: EventsCall, way_back: str) -> str | None:
    """The path, if it is that of an assistant's link. Any other is for the team alone."""
    path = path_of(call, way_back)
    return path if path and is_link(path) else None


def door_of(call: EventsCall, way_back: str) -> str | None:
    """The path, if it is that of a page for volunteers too."""
    path = path_of(call, way_back)
    return path if path and _DOOR.fullmatch(path) else None


def _is_secure(call: EventsCall) -> bool:
    return (call.settings.base_url or "").startswith("https:")
