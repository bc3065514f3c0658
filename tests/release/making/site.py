"""Use the demo as its visitors would, and note what they are left holding."""

import json
import re
from pathlib import Path

import segno

from handrail import Site
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database

from .. import passkey
from ..outside import ORIGIN, MailServer, demo, found_events, handrail
from .requests import described, used_key, withheld

INTRO, GIT, ONE_SEAT = "evt-webmcp-intro", "evt-git-basics", "one-seat"
PREPARE, CANCEL = "prepare_event_registration", "prepare_registration_cancellation"
HEADPHONES = {"productId": 123, "quantity": 1}
FILTERS = [
    {},
    {"location": "台北"},
    {"location": "Berlin"},
    {"location": "online"},
    {"price": "free", "level": "beginner"},
    {"price": "paid"},
    {"date_from": "2025-04-02", "date_to": "2025-04-05"},
]
QUERIES = Path(__file__).with_name("queries.txt").read_text("utf-8").splitlines()


def use(database, clock):
    variables = clock | {"HANDRAIL_DB": str(database), "HANDRAIL_BASE_URL": ORIGIN}
    with MailServer(busy=["queued@example.com"]) as mail:
        serving = variables | {"HANDRAIL_SMTP_URL": mail.url, "HANDRAIL_RATE_LIMIT": "off"}
        with demo(database, **serving) as site:
            handrail("events", "import", Path(__file__).with_name("events.csv"), **variables)
            held = _attend(site, mail, database) | _wait(site, mail) | _shop(site)
            held |= _organise(site, variables)
            held |= {"summaries": _summaries(site), "keys": _keys(site)}
            _register(site.person("/events"), GIT, "queued")
            events = json.loads(handrail("events", "export", **variables))
            return held, _searches(site, events)


def _attendee(name):
    return {"attendeeName": f"Test Attendee 測試 ({name})", "email": f"{name}@example.com"}


def _confirmed(person, **answer):
    result = person.confirm(**answer)
    assert result["ok"], result
    return result["data"]


def _register(person, event_id, name):
    person.open(f"/events/{event_id}/register").call(PREPARE, _attendee(name))
    return _confirmed(person)["registrationId"]


def _attend(site, mail, database):
    person = site.person(f"/events/{INTRO}")
    assert person.call("save_event", {"event_id": INTRO})["ok"]
    registration = _register(person, INTRO, "attendee")
    spent = described(person.response.request)
    manage = mail.link("attendee@example.com", "/manage/")

    other = site.person("/events")
    _register(other, GIT, "linked")
    ended = site.person("/events")
    _register(ended, GIT, "signed-out")
    ended.open("/sign-in").submit("request_sign_in_link", {"email": "signed-out@example.com"})
    after_ending = withheld(ended.open("/events"), ended.call, "search_events")
    assert ended.open(mail.link("signed-out@example.com", "/sign-in/")).submit("sign_in")["ok"]

    visitor = site.person(f"/events/{GIT}")
    return {
        "cookies": dict(person.http.cookies),
        "registration": registration,
        "spent_intent": spent,
        "ended_session": after_ending,
        "ticket": _ticket(database, registration, person.open(manage).response.text),
        "manage": mail.link("linked@example.com", "/manage/"),
        "bound_read": withheld(visitor, visitor.call, "get_event_details"),
        "bound_write": withheld(visitor, visitor.call, "save_event", {"event_id": GIT}),
    }


def _ticket(location, registration, page):
    """Only a QR code holds the link. So sign it again, and see that this draws the same code."""
    database = Database(location)
    call = Host(Site(catalog=[]), database).background_call(None, "en")
    path = f"/organiser/tickets/{call.sign('ticket', registration)}"
    database.close()
    assert segno.make_qr(ORIGIN + path, error="m").svg_inline(omitsize=True, light="#fff") in page
    return path


def _wait(site, mail):
    seated = site.person("/events")
    _register(seated, ONE_SEAT, "seated")
    for name in ("first", "second"):
        person = site.person(f"/events/{ONE_SEAT}")
        person.submit("join_waiting_list", _attendee(name))
        _confirmed(person)
    seated.open("/registrations").call(CANCEL)
    _confirmed(seated)
    return {"offer": mail.link("first@example.com", "/waiting/")}


def _organise(site, variables):
    def link():
        said = handrail("events", "organiser", "organiser@example.com", **variables)
        return re.search(r"/sign-in/\S+", said)[0]

    organiser = site.person(link())
    assert organiser.submit("sign_in")["ok"]
    form = re.search(
        r'action="(/organiser/import[^"]*)"', organiser.open("/organiser/import").response.text
    )
    file = ("later.csv", "title,starts_at\nUploaded and waiting,2025-05-01 19:00\n")
    upload = organiser.http.post(form[1], files={"file": file}).headers["location"]
    return {"organiser": dict(organiser.http.cookies), "upload": upload, "sign_in": link()}


def _customer(site):
    person = site.person("/shop")
    assert person.submit("sign_in", {"account": "buyer"})["ok"]
    return person.open("/shop")


def _check_out(person):
    preview = person.call("prepare_checkout", HEADPHONES)["data"]
    person.call("confirm_checkout", {"previewId": preview["previewId"]})


def _shop(site):
    person = _customer(site)
    assert person.call("add_to_favorites", {"productId": 134})["ok"]
    person.submit("add_passkey")
    _confirmed(person, passkey=passkey.enrolment(person.response.json()["passkey"]))
    _check_out(person)
    order = _confirmed(person, passkey=passkey.assertion(person.response.json()["passkey"], 1))
    preview = person.open("/shop").call("prepare_checkout", HEADPHONES)["data"]
    return {
        "customer": dict(person.http.cookies),
        "order": order["orderId"],
        "preview": preview["previewId"],
    }


def _summaries(site):
    registering = site.person(f"/events/{GIT}/register")
    registering.call(PREPARE, _attendee("undecided"))
    cancelling = site.person("/events")
    _register(cancelling, GIT, "leaving")
    cancelling.open("/registrations").call(CANCEL)
    buying = _customer(site)
    _check_out(buying)
    people = {"registration": registering, "cancellation": cancelling, "checkout": buying}
    return {name: withheld(person, person.confirm) for name, person in people.items()}


def _keys(site):
    visitor = site.person(f"/events/{GIT}")
    return {
        "events": used_key(visitor, "save_event", {"event_id": GIT}, {"event_id": INTRO}),
        "shop": used_key(
            _customer(site), "add_to_favorites", {"productId": 124}, {"productId": 125}
        ),
    }


def _searches(site, events):
    """The words of every title, their beginnings, each pair of characters, and some hard cases."""
    titles = " ".join(event["title"] for event in events).lower()
    words = re.findall(r"[a-z]+", titles)
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", titles)
    queries = {*words, *(word[:-1] for word in words if len(word) > 5), *pairs, *QUERIES}
    person = site.person("/events")
    wanted = FILTERS + [{"query": query} for query in sorted(queries)]
    return [[each, ids] for each in wanted if (ids := found_events(person, each))]
