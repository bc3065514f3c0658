"""What every feature builds on: the site and its product catalog, its call and its templates."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection
from starlette.responses import HTMLResponse, Response

from handrail import Call, Site
from handrail_sites import theme
from handrail_sites.events.settings import EventsSettings

FOLDER = Path(__file__).parent

EventsCall = Call[None, Connection, EventsSettings]

site = Site(
    catalog=[
        "search_events",
        "get_event_details",
        "save_event",
        "prepare_event_registration",
        "prepare_registration_cancellation",
    ],
    locales=[theme.FOLDER / "locales", *sorted(FOLDER.glob("**/locales"))],
)

templates = theme.themed_templates(FOLDER)


def html(call: EventsCall, name: str, /, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(templates.render(call, name, **context), status)


def download(content: bytes, media_type: str, name: str) -> Response:
    """`name` must need no escaping."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
