"""Every address of Events."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from handrail import Call, Refusal
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.organiser import routes as organiser
from handrail_sites.events.pages import account, attending, browsing, calendars, mailbox, waiting
from handrail_sites.events.pages.journeys import journeys
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import site, templates
from handrail_sites.events.store import deployment

templates.environment.globals["journeys"] = journeys


def routes(database: Database, settings: EventsSettings) -> list[Route]:
    """The last route takes whatever is left, so other sites' routes go before these."""
    host = Host(site, database, templates=templates, settings=settings)
    deployment.record(database, settings)
    return [
        *host.routes,
        Route("/", _home),
        # Browsers ask for it unbidden, and that must not start a session.
        Route("/favicon.ico", Response(status_code=204)),
        host.page("/events", browsing.list_page),
        host.page("/events/{event_id}", browsing.event_page),
        host.page("/events/{event_id}/register", attending.register_page),
        host.page("/events/{event_id}/calendar.ics", calendars.event_file),
        host.page("/events.ics", calendars.feed, slow=True),
        host.page("/saved", browsing.saved_page),
        host.page("/registrations", attending.registrations_page),
        host.page("/manage/{token}", attending.manage_page),
        host.page("/waiting/{token}", waiting.place_page),
        host.page("/sign-in", account.sign_in_page),
        host.page("/sign-in/{token}", account.link_page),
        host.page("/my-data", account.data_page),
        host.page("/my-data.json", account.data_file, slow=True),
        *organiser.routes(host),
        *([host.page("/demo/mail", mailbox.mailbox_page, slow=True)] if settings.demo else []),
        host.page("/{anything:path}", _elsewhere),
    ]


async def _home(request: Request) -> Response:
    return RedirectResponse("/events" + (f"?{request.url.query}" if request.url.query else ""), 302)


def _elsewhere(call: Call, request: Request) -> Response:
    rest = request.path_params["anything"]
    if rest.endswith("/") and rest[0].isalpha():
        return RedirectResponse(f"/{rest.rstrip('/')}", 302)
    raise Refusal("NOT_FOUND", "PAGE_NOT_FOUND", "There is no page at this address.")
