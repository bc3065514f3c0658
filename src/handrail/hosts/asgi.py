"""Reading a request's body, for the hosts that are built on Starlette."""

from collections.abc import AsyncGenerator
from urllib.parse import quote

from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope

from handrail.core.inputs import MAX_BODY
from handrail.web.uploads import FIELD, Multipart, file_broken, file_too_large


def query_of(scope: Scope) -> str:
    return str(scope["query_string"].decode("latin-1"))


def location_of(scope: Scope) -> str:
    path, query = quote(scope["path"], errors="replace"), query_of(scope)
    return f"{path}?{query}" if query else path


async def read_body(receive: Receive) -> bytes:
    """The body, or only as much as shows it to be too large."""
    body = b""
    while len(body) <= MAX_BODY:
        message = await receive()
        if message["type"] != "http.request":
            raise ClientDisconnect
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body


async def read_multipart(request: Request, max_body: int) -> Multipart:
    chunks = _at_most(max_body, request)
    parser = MultiPartParser(request.headers, chunks, max_files=1, max_part_size=MAX_BODY)
    try:
        form = await parser.parse()
    except (MultiPartException, FormParserError, ClientDisconnect):
        raise file_broken() from None
    try:
        fields = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
        file = form.get(FIELD)
        if isinstance(file, UploadFile):
            return Multipart(fields, file.filename or "", await file.read())
        return Multipart(fields)
    finally:
        await form.close()


async def _at_most(limit: int, request: Request) -> AsyncGenerator[bytes, None]:
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > limit:
            raise file_too_large()
        yield chunk
