"""Which origins may call, and how a single-page app's bearer token changes that."""

from collections.abc import Mapping

from handrail.core.settings import Settings
from handrail.web.messages import HttpRequest

MANIFEST = "manifest"
# The first letter of a CSRF token that was issued to a bearer token, and not to a cookie.
FOR_BEARER = "b"


def is_same_origin(headers: Mapping[str, str], settings: Settings) -> bool:
    """False if the browser says that another origin sent the request."""
    if headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
        return False
    origin = headers.get("origin")
    if origin is None or origin == settings.base_url or hides_own_origin(headers):
        return True
    return origin.partition("://")[2] == headers.get("host")


def hides_own_origin(headers: Mapping[str, str]) -> bool:
    """A form is sent so from a page with `Referrer-Policy: no-referrer`."""
    return headers.get("origin") == "null" and headers.get("sec-fetch-site") == "same-origin"


def is_allowed_origin(headers: Mapping[str, str], settings: Settings) -> bool:
    return headers.get("origin") in settings.allowed_origins


def bearer_of(request: HttpRequest) -> str:
    """The token of an app that goes by one, or "".

    A proxy may add the header to every request of a site that goes by cookies. So it counts only
    for the manifest's endpoint, and for calls that follow from a manifest fetched with it.
    """
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    follows = request.headers.get("x-csrf-token", "").startswith(FOR_BEARER)
    counts = scheme.lower() == "bearer" and (follows or request.path == MANIFEST)
    return token.strip() if counts else ""


def credentials_in(headers: Mapping[str, str]) -> list[str]:
    """The words of the Authorization header, but for its scheme."""
    words = headers.get("authorization", "").replace(",", " ").split()
    return [word for word in words if word.lower() != "bearer"]


def cors_headers(request: HttpRequest, settings: Settings) -> dict[str, str]:
    """Never with credentials: another origin acts by its token, and not by cookies."""
    if not is_allowed_origin(request.headers, settings):
        return {}
    headers = {"access-control-allow-origin": request.headers["origin"], "vary": "Origin"}
    if request.method != "OPTIONS":
        return headers | {"access-control-expose-headers": "Retry-After, WWW-Authenticate"}
    return headers | {
        "access-control-allow-headers": request.headers.get("access-control-request-headers", ""),
        "access-control-max-age": "600",
    }
