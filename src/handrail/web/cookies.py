"""What a browser without JavaScript carries across a redirect, where an address must not.

A page that answers a post cannot be gone back to, so a summary has an address of its own, and its
intent travels in a cookie. So does what was typed, on the way back to its form.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from handrail.core.replies import Opened
from handrail.core.signing import same_secret
from handrail.core.turns import Refill, Turn
from handrail.web.messages import Cookie

_SUMMARY, _TYPED = "handrail_summary", "handrail_typed"
# After its summary has expired, the cookie still gives the page its link back.
_SUMMARY_SECONDS_MORE = 3600
# Long enough to read why a form was refused, and to follow the link back to it.
_TYPED_SECONDS = 60
# Browsers drop a cookie of over 4 KB, and proxies refuse a response whose headers are.
_LONGEST = 2800


class KeptSummary(NamedTuple):
    token: str
    back: str  # the page that its form was on


def set_cookies(response: Any, cookies: Iterable[Cookie], *, secure: bool) -> None:
    """The responses of Django, Flask and Starlette all take these keywords."""
    for name, value, path, seconds in cookies:
        response.set_cookie(
            name, value, max_age=seconds, path=path, secure=secure, httponly=True, samesite="Lax"
        )


def summary_path(turn: Turn, opened: Opened) -> str:
    return f"{turn.mount.prefix}/summaries/{opened.intent.id}"


def keep_summary(turn: Turn, opened: Opened) -> tuple[Cookie, ...]:
    """A cookie that only the summary's own page is sent, or none if it would be too long."""
    value = f"{opened.token}:{quote(turn.location, safe='')}"
    seconds = int(turn.mount.settings.confirmation_ttl) + _SUMMARY_SECONDS_MORE
    return _if_it_fits(Cookie(_SUMMARY, value, summary_path(turn, opened), seconds))


def kept_summary(cookies: Mapping[str, str]) -> KeptSummary:
    token, _, back = cookies.get(_SUMMARY, "").partition(":")
    return KeptSummary(token, unquote(back))


def keep_typed(turn: Turn, refill: Refill) -> tuple[Cookie, ...]:
    """A cookie for the page that the form was on, or none if it would be too long."""
    compressed = zlib.compress(json.dumps([turn.location, *refill]).encode())
    packed = urlsafe_b64encode(compressed).decode().rstrip("=")
    return _if_it_fits(Cookie(_TYPED, f"{packed}.{_digest(turn, packed)}", "/", _TYPED_SECONDS))


def kept_typed(turn: Turn, cookies: Mapping[str, str]) -> Refill | None:
    """What this session typed into a form of the page that is being shown."""
    packed, _, digest = cookies.get(_TYPED, "").partition(".")
    if not packed or not same_secret(digest, _digest(turn, packed)):
        return None
    page, *fields = json.loads(zlib.decompress(urlsafe_b64decode(packed + "==")))
    return Refill(*fields) if page == turn.location else None


def drop_typed(cookies: Mapping[str, str]) -> tuple[Cookie, ...]:
    return (Cookie(_TYPED, "", "/", 0),) if _TYPED in cookies else ()


def _digest(turn: Turn, packed: str) -> str:
    return turn.signer.digest("typed", f"{turn.visitor.session} {packed}")


def _if_it_fits(cookie: Cookie) -> tuple[Cookie, ...]:
    return (cookie,) if len(cookie.value) <= _LONGEST else ()
