"""The origin-trial tokens of a page. A browser ignores a bad one and tells nobody."""

import base64
import json
import re
import struct
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from handrail_lab.lint import WHOLE_PAGE, Finding

# A version, a signature and the length of the JSON that follows.
_HEAD = struct.Struct(">B64xI")
_VERSIONS = (2, 3)


def check_tokens(headers: Iterable[str], tags: Iterable[str]) -> list[Finding]:
    """A header may list several tokens, quoted or not. A meta tag holds one."""
    listed = [token for header in headers for token in re.findall(r"""[^\s,"']+""", header)]
    tagged = [tag.strip() for tag in tags if tag.strip()]
    return [*_check(listed, "the Origin-Trial header"), *_check(tagged, "a meta tag")]


def _check(tokens: list[str], place: str) -> Iterator[Finding]:
    for token in dict.fromkeys(tokens):
        try:
            feature, expiry = _decode(token)
        except (ValueError, struct.error, RecursionError):
            message = (
                f"The token '{token[:12]}…' in {place} cannot be read, so browsers ignore it. "
                "Copy it again, whole and by itself."
            )
            yield Finding("malformed-origin-trial", "warning", WHOLE_PAGE, message)
            continue
        if expiry <= time.time():
            day = datetime.fromtimestamp(expiry, UTC).date()
            message = (
                f"The {feature} token '{token[:12]}…' in {place} expired on {day}, and browsers "
                "do not say so. Renew it. The lab turns WebMCP on by a flag, which visitors lack."
            )
            yield Finding("expired-origin-trial", "warning", WHOLE_PAGE, message)


def _decode(token: str) -> tuple[str, int]:
    """The feature and the expiry. The signature is left alone: each browser has its own key."""
    data = base64.b64decode(token, validate=True)
    version, length = _HEAD.unpack_from(data)
    if version in _VERSIONS and length == len(data) - _HEAD.size:
        match json.loads(data[_HEAD.size :]):
            case {"feature": str(feature), "expiry": int(expiry)} if expiry > 0:
                return feature, expiry
    raise ValueError("not a token")
