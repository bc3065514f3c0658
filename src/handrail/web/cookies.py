"""What a browser without JavaScript carries across a redirect, where an address must not.

A page that answers a post cannot be gone back to, so a summary has an address of its own, and its
intent travels in a cookie. So does what was typed, on the way back to its form.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from handrail.core.call import Call
from handrail.core.replies import Opened
from handrail.core.signing import same_secret

_SUMMARY, _TYPED = "handrail_summary", "handrail_typed"
# After its summary has expired, the cookie still gives the page its link back.
_SUMMARY_SECONDS_MORE = 3600
_TYPED_SECONDS = 20
# Browsers drop a cookie of over 4 KB, and proxies refuse a response whose headers are.
_LONGEST = 2800


class Typed(NamedTuple):
    page: str
    action: str
    values: dict[str, Any]


def summary_path(call: Call, opened: Opened) -> str:
    return f"{call._pipeline.prefix}/summaries/{opened.intent.id}"


def keep_summary(call: Call, opened: Opened) -> str | None:
    """A cookie that only the summary's own page is sent. None if it would be too long."""
    value = f"{opened.token}:{quote(call._location, safe='')}"
    seconds = int(call.settings.confirmation_ttl) + _SUMMARY_SECONDS_MORE
    return _cookie(_SUMMARY, value, summary_path(call, opened), seconds)


def kept_summary(call: Call) -> tuple[str, str]:
    """The intent's token, and the page that its form was on."""
    token, _, back = _read(call, _SUMMARY).partition(":")
    return token, unquote(back)


def keep_typed(call: Call, typed: Typed) -> str | None:
    """None if it is too much for a cookie."""
    packed = urlsafe_b64encode(zlib.compress(json.dumps(typed).encode())).decode().rstrip("=")
    return _cookie(_TYPED, f"{packed}.{_digest(call, packed)}", "/", _TYPED_SECONDS)


def kept_typed(call: Call) -> Typed | None:
    packed, _, digest = _read(call, _TYPED).partition(".")
    if not packed or not same_secret(digest, _digest(call, packed)):
        return None
    return Typed(*json.loads(zlib.decompress(urlsafe_b64decode(packed + "=="))))


def drop_typed(call: Call) -> str | None:
    return _cookie(_TYPED, "", "/", 0) if _read(call, _TYPED) else None


def _digest(call: Call, packed: str) -> str:
    return call._pipeline.signer.digest("typed", f"{call._visitor.session} {packed}")


def _cookie(name: str, value: str, path: str, seconds: int) -> str | None:
    if len(value) > _LONGEST:
        return None
    return f"{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax"


def _read(call: Call, name: str) -> str:
    # `http.cookies` gives up at the first malformed cookie, which may be another program's.
    pairs = (pair.strip().partition("=") for pair in call._visitor.cookies.split(";"))
    return next((value for key, _, value in pairs if key == name), "")
