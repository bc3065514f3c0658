"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events.organiser import correcting, door, removing, team
from handrail_sites.events.organiser.access import Page, for_the_door, volunteers_for
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {
    "/events/{event_id}/attendees/cancel": removing.selecting_page,
    "/events/{event_id}/volunteers": team.volunteers_page,
    "/registrations/{registration_id}": correcting.attendee_page,
    "/team": team.team_page,
}
# For organisers and volunteers. Each page keeps a volunteer to their own events.
DOOR_PAGES: dict[str, Page] = {
    "/door": door.doors_page,
    "/organiser/events/{event_id}/attendees": door.attendees_page,
    "/organiser/events/{event_id}/attendees/add": door.walk_in_page,
    "/organiser/tickets/{code}": door.ticket_page,
}
TEMPLATE_GLOBALS: dict[str, object] = {"volunteers_for": volunteers_for}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return [host.page(path, for_the_door(page), slow=True) for path, page in DOOR_PAGES.items()]


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
