"""What an address leads to: a page, or a remote MCP endpoint."""

import os
import re
from urllib.parse import urlsplit

import httpx2

from handrail_lab.errors import LabError

TOKEN_VARIABLE = "HANDRAIL_MCP_TOKEN"

_PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
_STREAM = "text/event-stream"
_TIMEOUT = 10


def bearer_token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token and not re.fullmatch(r"[!-~]+", token):
        raise LabError(f"{TOKEN_VARIABLE} should hold the token alone, in ASCII with no spaces.")
    return token


def is_endpoint(url: str) -> bool:
    """Whether the address answers JSON-RPC. Nothing is posted to one that serves a page."""
    if urlsplit(url).scheme == "file":
        return False
    try:
        with httpx2.Client(timeout=_TIMEOUT) as http:
            return not _serves_a_page(http, url) and _answers_a_ping(http, url)
    except (httpx2.HTTPError, httpx2.InvalidURL):
        # The browser tries next, and names the cause.
        return False


def _serves_a_page(http: httpx2.Client, url: str) -> bool:
    # To this, an endpoint must answer with a stream or an error, whatever it shows a browser.
    headers = {"Accept": f"{_STREAM}, */*;q=0.1"}
    with http.stream("GET", url, headers=headers) as response:
        if response.has_redirect_location:
            # Endpoints are redirected in the ways that keep a POST, as from /mcp to /mcp/.
            return response.status_code not in (307, 308)
        return response.is_success and "html" in response.headers.get("Content-Type", "")


def _answers_a_ping(http: httpx2.Client, url: str) -> bool:
    headers = {"Accept": f"application/json, {_STREAM}"}
    with http.stream("POST", url, json=_PING, headers=headers, follow_redirects=True) as response:
        challenge = response.headers.get("WWW-Authenticate", "")
        if response.status_code == 401 and challenge.lower().startswith("bearer"):
            if not bearer_token():
                raise LabError(f"{url} asks for a bearer token. Put one in {TOKEN_VARIABLE}.")
            return True
        kind = response.headers.get("Content-Type", "")
        # An error will do: a server may want a session first, or no longer know `ping`.
        return _STREAM in kind or ("json" in kind and b'"jsonrpc"' in response.read())
