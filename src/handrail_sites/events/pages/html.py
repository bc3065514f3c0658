"""A template or a file as a response."""

from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from handrail import Call
from handrail_sites.events.site import templates

Page = Callable[[Call, Request], Response]


def html(call: Call, name: str, /, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(templates.render(call, name, **context), status)


def download(content: bytes, media_type: str, name: str) -> Response:
    """`name` must need no escaping."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
