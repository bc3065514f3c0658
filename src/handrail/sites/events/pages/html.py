"""A template as a response."""

from typing import Any

from starlette.responses import HTMLResponse

from handrail import Call
from handrail.sites.events.site import templates


def html(call: Call, name: str, /, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(templates.render(call, name, **context), status)
