"""What the hosts that are built on Starlette share: reading a request, and its refusals."""

from urllib.parse import quote

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope

from handrail.core.results import Refusal
from handrail.hosts.statuses import refusal_of_status
from handrail.web.sizes import CEILING
from handrail.web.uploads import FIELD, Multipart, file_broken


def query_of(scope: Scope) -> str:
    return str(scope["query_string"].decode("latin-1"))


def location_of(scope: Scope) -> str:
    path, query = quote(scope["path"], safe="/@", errors="replace"), query_of(scope)
    return f"{path}?{query}" if query else path


def refusal_for(error: Exception) -> Refusal | None:
    if not isinstance(error, HTTPException):
        return None
    return refusal_of_status(error.status_code, error.detail)


def replaying(body: bytes) -> Receive:
    """So that the site's own code can read a body that Handrail has read."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return receive


async def read_body(receive: Receive, limit: int) -> bytes:
    """The body, or only as much as shows it to be too large."""
    body = b""
    while len(body) <= limit:
        message = await receive()
        if message["type"] != "http.request":
            raise ClientDisconnect
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body


async def read_multipart(request: Request) -> Multipart:
    try:
        async with request.form(max_files=1, max_part_size=CEILING) as form:
            fields = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
            file = form.get(FIELD)
            if isinstance(file, UploadFile):
                await file.seek(0)  # one of the site's own dependencies may have read it
                return Multipart(fields, file.filename or "", await file.read())
            return Multipart(fields)
    except (HTTPException, MultiPartException, ClientDisconnect, ValueError):
        # An older Starlette lets its parser's own error through, which is a ValueError.
        raise file_broken() from None
