"""Events, wired: its addresses, its views, what its templates may name, and its chores."""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from handrail import Refusal
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events import demo, descriptions, display, pictures
from handrail_sites.events.accounts import personal_data, retention, signing_in
from handrail_sites.events.branding import colours
from handrail_sites.events.browsing import calendars, frame
from handrail_sites.events.browsing import pages as browsing
from handrail_sites.events.browsing.actions import get_event_details, save_event, unsave_event
from handrail_sites.events.browsing.llms_txt import llms_txt
from handrail_sites.events.browsing.past import past_page
from handrail_sites.events.browsing.saved_page import saved_page
from handrail_sites.events.mail.confirm_page import confirm_page
from handrail_sites.events.mail.delivery import Postman
from handrail_sites.events.mail.lapsing import settle_unconfirmed
from handrail_sites.events.mail.mailbox import mailbox_page
from handrail_sites.events.mail.reminders import queue_reminders
from handrail_sites.events.organiser import routes as back_office
from handrail_sites.events.organiser.access import is_organiser, volunteers_for
from handrail_sites.events.organiser.importing import kept_plans
from handrail_sites.events.organiser.importing.kept_files import free_abandoned_preview
from handrail_sites.events.questions import MAX_ANSWER
from handrail_sites.events.registering import answers, invariants, limits
from handrail_sites.events.registering import pages as registering
from handrail_sites.events.registering.actions import prepare_event_registration
from handrail_sites.events.registering.cancelling import prepare_registration_cancellation
from handrail_sites.events.registering.own_page import registrations_page
from handrail_sites.events.search import pages as search
from handrail_sites.events.search.actions import search_events
from handrail_sites.events.settings import EventsSettings, store_for_commands
from handrail_sites.events.site import EventsCall, site, templates
from handrail_sites.events.waiting import offers
from handrail_sites.events.waiting import pages as waiting
from handrail_sites.events.waiting.actions import (
    accept_offer,
    join_waiting_list,
    leave_waiting_list,
)
from handrail_sites.events.waiting.offers import pass_on_overdue_offers
from handrail_sites.theme import assistants, template_globals

# For the frame and the parts that several pages share. A page passes whatever else it needs.
_TEMPLATE_GLOBALS = {
    "absolute": assistants.absolute,
    "display": display,
    "descriptions": descriptions,
    "frame_of": frame.of,
    "colours_path": colours.path,
    "picture_path": pictures.path,
    "journeys": demo.journeys,
    "is_organiser": is_organiser,
    "volunteers_for": volunteers_for,
    "signed_in_as": signing_in.signed_in_as,
    "sign_out": signing_in.sign_out,
    "save_event": save_event,
    "unsave_event": unsave_event,
    "prepare_event_registration": prepare_event_registration,
    "prepare_registration_cancellation": prepare_registration_cancellation,
    "answer_lines": answers.answer_lines,
    "answerable": answers.answerable,
    "questions_version": answers.questions_version,
    "is_at_limit": limits.is_at_limit,
    "MAX_ANSWER": MAX_ANSWER,
    "zip": zip,
    "own_places": waiting.own_places,
    "join_waiting_list": join_waiting_list,
    "accept_offer": accept_offer,
    "leave_waiting_list": leave_waiting_list,
}


def routes(database: Database, settings: EventsSettings) -> list[Route]:
    """The last route takes whatever is left, so other sites' routes go before it."""
    templates.environment.globals.update(_TEMPLATE_GLOBALS, **template_globals(templates))
    search_events.view(search.show_results)
    get_event_details.view(browsing.show_details)
    save_event.view(browsing.show_saved)

    host = Host(site, database, templates=templates, settings=settings)
    store_for_commands(database, settings)
    mailbox = [host.page("/demo/mail", mailbox_page, slow=True)] if settings.demo else []
    return [
        *host.routes,
        Route("/", _home),
        # Browsers ask for it unbidden, and that must not start a session.
        Route("/favicon.ico", Response(status_code=204)),
        host.page("/events", search.list_page),
        host.page("/events/{event_id}", browsing.event_page),
        host.page("/events/{event_id}/register", registering.register_page),
        host.page("/events/{event_id}/calendar.ics", calendars.event_file),
        host.page("/events.ics", calendars.Feeds(database).page),
        host.page("/past", past_page, slow=True),
        host.page("/saved", saved_page, slow=True),
        host.page("/registrations", registrations_page, slow=True),
        host.page("/manage/{token}", registering.manage_page),
        host.page("/confirm/{token}", confirm_page),
        host.page("/waiting/{token}", waiting.place_page),
        host.page("/sign-in", signing_in.sign_in_page),
        host.page("/sign-in/{token}", signing_in.link_page),
        host.page("/my-data", personal_data.data_page, slow=True),
        host.page("/my-data.json", personal_data.data_file, slow=True),
        *pictures.routes(database),
        colours.route(),
        *llms_txt(database, settings),
        *back_office.routes(host, settings),
        *mailbox,
        host.page("/{anything:path}", _elsewhere),
    ]


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    """Work by the clock. Each chore reads first, and writes only if something is due."""

    def every(seconds: float, work: Callable[[Database, datetime], None]) -> Chore:
        return Chore(seconds, lambda _: work(database, datetime.fromtimestamp(time.time(), UTC)))

    has_mail_server = settings.smtp_url is not None
    always = [
        every(1, lambda database, now: pass_on_overdue_offers(database, now, has_mail_server)),
        every(60, retention.remove_expired),
        Chore(60, lambda _: free_abandoned_preview()),
        Chore(60, lambda _: kept_plans.remove_unneeded(database)),
    ]
    if not settings.sends_mail:
        return always
    return [
        *always,
        Chore(0.5, Postman(database, settings).deliver),
        every(30, queue_reminders),
        every(30, settle_unconfirmed),
    ]


def problems(db: Connection) -> Iterator[str]:
    """Broken invariants."""
    yield from invariants.problems(db)
    yield from offers.problems(db)


async def _home(request: Request) -> Response:
    query = request.url.query
    return RedirectResponse(f"/events?{query}" if query else "/events", 302)


def _elsewhere(call: EventsCall, request: Request) -> Response:
    rest = request.path_params["anything"]
    if rest.endswith("/") and rest[0].isalpha():
        return RedirectResponse(f"/{rest.rstrip('/')}", 302)
    raise Refusal("NOT_FOUND", "PAGE_NOT_FOUND", "There is no page at this address.")
