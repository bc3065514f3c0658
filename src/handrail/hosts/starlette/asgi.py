"""Reading a request and sending a body over bare ASGI."""

from starlette.types import Receive, Send

from handrail.core.inputs import MAX_BODY
from handrail.web.messages import Body


async def read_body(receive: Receive) -> bytes | None:
    """The body, or only as much as shows it to be too large. None if the client went away."""
    body = b""
    while len(body) <= MAX_BODY:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return body


async def send_body(send: Send, body: Body, *more_headers: tuple[bytes, bytes]) -> None:
    headers = [(name.encode(), value.encode()) for name, value in body.headers.items()]
    headers += [(b"content-length", b"%d" % len(body.content)), *more_headers]
    await send({"type": "http.response.start", "status": body.status, "headers": headers})
    await send({"type": "http.response.body", "body": body.content})
