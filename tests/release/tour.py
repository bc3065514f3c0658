"""A walk through Events and the shop, on a release's stored data, as a program of that day.

The release took it and kept the notes. A test takes it again and compares.
"""

import contextlib

from . import databases
from .outside import ORIGIN, UPGRADE_TAKES, clock_at, demo, read_json

INTRO, GIT = "evt-webmcp-intro", "evt-git-basics"
PREPARE, CANCEL = "prepare_event_registration", "prepare_registration_cancellation"
ATTENDEE = {"attendeeName": "Test Attendee", "email": "tour@example.com"}
PAGES = [
    "/",
    "/healthz",
    "/events.ics",
    f"/events/{INTRO}/calendar.ics",
    "/events?query=git&location=taipei&lang=zh-TW",
    "/sign-in",
    "/my-data",
    "/my-data.json",
    "/demo/mail",
    "/organiser",
    "/organiser/new",
    "/organiser/import",
    f"/organiser/events/{INTRO}",
    f"/organiser/events/{INTRO}/edit",
    f"/organiser/events/{INTRO}/attendees",
    f"/organiser/events/{INTRO}/attendees.csv",
    "/shop/checkout",
    "/shop/orders",
]


def take(release, scratch, **variables):
    """The notes: each page's type, each stop's catalog and each call's result."""
    with stored_demo(release, scratch, **variables) as (site, held):
        notes = {"pages": _pages(site.http(held["organiser"])), "catalogs": {}, "results": {}}
        _browse(_Visitor(site, notes))
        _attend(_Visitor(site, notes))
        _shop(_Visitor(site, notes))
        return notes


@contextlib.contextmanager
def stored_demo(release, scratch, **variables):
    held = read_json(release / "site" / "sqlite.json")
    databases.load(release / "site" / "sqlite.sql", scratch / "site.db")
    clock = clock_at(held["stopped_at"] + UPGRADE_TAKES)
    with demo(scratch / "site.db", HANDRAIL_BASE_URL=ORIGIN, **clock, **variables) as site:
        yield site, held


def _pages(http):
    replies = {path: http.get(path, follow_redirects=True) for path in PAGES}
    return {
        path: [reply.status_code, reply.headers["content-type"].partition(";")[0]]
        for path, reply in replies.items()
    }


class _Visitor:
    def __init__(self, site, notes):
        self.client, self._notes = site.person("/events"), notes

    def open(self, path, when=""):
        self.client.open(path)
        self.note_catalog(f"{path} {when}".strip())

    def note_catalog(self, stop):
        tools = self.client.tools.items()
        self._notes["catalogs"][stop] = {name: tool["inputSchema"] for name, tool in tools}

    def call(self, step, tool, given=None):
        return self._note(step, self.client.call(tool, given))

    def confirm(self, step):
        return self._note(step, self.client.confirm())

    def decline(self, step):
        return self._note(step, self.client.decline())

    def _note(self, step, result):
        self._notes["results"][step] = {
            "outcome": [self.client.response.status_code, result["code"], result.get("reason")],
            "fields": sorted(set(_fields(result))),
        }
        return result.get("data")


def _fields(value, path=""):
    """The path of everything in a result, such as `.data.events.id`."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield f"{path}.{name}"
            yield from _fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, path)


def _browse(visitor):
    visitor.open("/events")
    visitor.call("search", "search_events")
    filters = {"query": "WebMCP", "location": "taipei", "price": "free", "level": "beginner"}
    dates = {"date_from": "2025-01-01", "date_to": "2025-12-31", "offset": 0}
    visitor.call("search with every filter", "search_events", filters | dates)
    visitor.call("search with an unknown field", "search_events", {"colour": "red"})
    visitor.call("details of no event", "get_event_details", {"event_id": "none"})
    visitor.call("details", "get_event_details", {"event_id": INTRO})
    visitor.note_catalog("/events with details shown")
    visitor.call("save another event", "save_event", {"event_id": GIT})
    visitor.call("save", "save_event", {"event_id": INTRO})
    visitor.open(f"/events/{GIT}")
    visitor.call("details on the event's page", "get_event_details")
    visitor.open("/saved")


def _attend(visitor):
    visitor.open("/registrations", "with none")
    visitor.open(f"/events/{INTRO}/register")
    visitor.call("prepare a registration", PREPARE, ATTENDEE)
    visitor.call("prepare another", PREPARE, ATTENDEE | {"email": "other@example.com"})
    visitor.decline("decline")
    visitor.client.call(PREPARE, ATTENDEE)
    first = visitor.confirm("register")
    visitor.client.open(f"/events/{INTRO}/register")
    visitor.call("register twice", PREPARE, ATTENDEE)
    visitor.open("/registrations", "with one")
    visitor.call("prepare to cancel the only one", CANCEL)
    visitor.client.open(f"/events/{GIT}/register").call(PREPARE, ATTENDEE)
    visitor.client.confirm()
    visitor.open("/registrations", "with several")
    visitor.call("cancel without saying which", CANCEL)
    visitor.call("cancel no registration", CANCEL, {"registration_id": "none"})
    visitor.call("prepare to cancel one", CANCEL, {"registration_id": first["registrationId"]})
    visitor.confirm("cancel")


def _shop(visitor):
    visitor.open("/shop", "signed out")
    visitor.call("favorite when signed out", "add_to_favorites", {"productId": 123})
    visitor.client.submit("sign_in", {"account": "buyer"})
    visitor.open("/shop")
    visitor.call("search products", "search_products", {"query": "mug", "maxPrice": 500})
    visitor.call("favorite", "add_to_favorites", {"productId": 123})
    visitor.call("favorite no product", "add_to_favorites", {"productId": 9999})
    visitor.call("unfavorite", "remove_from_favorites", {"productId": 123})
    visitor.call("preview what is sold out", "prepare_checkout", {"productId": 130, "quantity": 1})
    preview = visitor.call("preview", "prepare_checkout", {"productId": 123, "quantity": 1})
    visitor.call("prepare an order", "confirm_checkout", {"previewId": preview["previewId"]})
    visitor.confirm("order")
