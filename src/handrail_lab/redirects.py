"""Whether a tab is where it was sent. A site that wants a sign-in sends it elsewhere."""

from urllib.parse import unquote

import httpx2

from handrail_lab.redaction import Secrets

_ERROR_PAGE = "chrome-error:"


def redirected_to(asked: str, reached: str) -> str | None:
    """The address reached, without its secrets, if HTTP, a meta tag or a script led there."""
    try:
        is_same = _normal(asked) == _normal(reached)
    except httpx2.InvalidURL:
        is_same = asked == reached
    return None if is_same else str(Secrets().scrub(reached))


def describe_redirect(asked: str, reached: str) -> str:
    """A sentence or two that tell of a redirect, and nothing if there was none."""
    address = redirected_to(asked, reached)
    if address is None:
        return ""
    if address.startswith(_ERROR_PAGE):
        return f"{asked} redirected to a page that could not be opened."
    return (
        f"{asked} redirected to {address}. If that is a sign-in page, "
        "make a fresh --storage-state file with `handrail sign-in`."
    )


def _normal(url: str) -> tuple[object, ...]:
    """What stays the same when a browser rewrites an address in its own spelling."""
    parts = httpx2.URL(url)
    query = unquote(parts.query.decode())
    return parts.scheme, parts.host, parts.port, parts.path, query, parts.fragment
