"""A site in the thick of its work, and an address for each of its pages."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from handrail.testing import Client
from support.announcing import PAGE, picture, set_cover
from support.asking import FORM, MEAL, QUESTIONS, answering
from support.attendee_files import upload_attendees
from support.events import PREPARE
from support.mail import add_attendee, wait_until_sent
from support.organising import (
    MEETUP,
    add_event,
    change_event,
    join,
    organiser,
    sign_in_link,
    ticket_path,
    upload,
    volunteer,
)
from support.sites import Link

TITLE = "開放資料實戰工作坊：從爬蟲到視覺化 Open data from scraping to charts, a whole afternoon"
MARKDOWN = """Bring a **laptop**, and read [the guide](https://example.org/guide) first.

## 議程

| Time | Talk |
| --- | --- |
| 14:00 | 資料從哪裡來 |
"""


class Page(NamedTuple):
    reader: Client
    path: str


def pages_in_use(site, smtp, questions=QUESTIONS):
    """The site must send its mail to `smtp`."""
    visitor, boss = site.person(), organiser(site)
    _announce(site, boss, questions)
    attendee, registration, unconfirmed = _fill(site, smtp, questions)
    waiter = site.person()
    add_event(site, "full", capacity=1, title="讀書會 Reading group")
    add_attendee(site, "first@example.com", event_id="full")
    join(waiter, "waits@example.com", "full")
    change_event(site, "full", capacity=2)
    helper = volunteer(site)

    def link(address, start, subject):
        return smtp.wait_for(address, subject).path(start)

    def landing(person):
        return person.response.url.path

    words = {"audience": "registered", "subject": "行前通知 Before you come", "body": MARKDOWN}
    boss.open(f"{PAGE}/messages").submit("save_message", words)
    message = boss.response.json()["landing"]
    boss.open(message).submit("send_message")
    boss.confirm()
    wait_until_sent(site)
    events = landing(upload(boss, "title,start\nAutumn meetup,2031-03-08 14:00\n"))
    listed = f"name,email,paid,{MEAL.label}\nAda,ada@example.org,yes,素食\nBo,ada@example.org,,\n"
    people = landing(upload_attendees(boss, listed))
    faulty = landing(upload_attendees(boss, "name,email\nBo,nowhere\n"))
    saving = Link(site.assistant(), "save_event", {"event_id": MEETUP})
    by_reader = {
        visitor: [
            *("/events", "/events?query=zzz", f"/events?event={MEETUP}&offset=12", "/past"),
            *("/events/open-data", "/events/full", FORM, "/events/later/register"),
            link("attendee@example.com", "/manage/", "Registration"),
            link("unsure@example.com", "/confirm/", "Confirm"),
            link("waits@example.com", "/waiting/", "A seat is free"),
            sign_in_link(site, "attendee@example.com"),
            *("/sign-in?asked=1", "/demo/mail", "/nowhere", "/organiser", saving.path),
        ],
        attendee: [FORM, "/saved", "/registrations", "/my-data"],
        unconfirmed: [FORM],
        helper: ["/door", f"{PAGE}/attendees/add", ticket_path(site, registration)],
        boss: [
            *(f"/organiser{end}" for end in ("", "/new", "/site", "/team", "/mail", "/import")),
            *(PAGE + end for end in ("", "/edit", "/cover", "/volunteers", "/messages")),
            *(f"{PAGE}/questions{end}" for end in ("", f"?edit={MEAL.id}")),
            *(f"{PAGE}/attendees{end}" for end in ("", "/cancel", "/import")),
            *(message, people, faulty, events, f"/organiser/registrations/{registration}"),
        ],
    }
    return [Page(reader, path) for reader, paths in by_reader.items() for path in paths]


def _announce(site, boss, questions):
    add_event(
        site,
        starts_in=timedelta(days=9),
        title=TITLE,
        summary=MARKDOWN,
        summary_format="markdown",
        slug="open-data",
        location="taipei",
        venue="松山文創園區 3 號倉庫",
        map_url="https://example.org/map",
        host="港都程式社",
        contact="hello@example.org",
        price="paid",
        fee="NT$600",
        capacity=30,
        questions=questions,
        attendee_info="Wi-Fi: hunter2\nhttps://stream.example.org/" + "room" * 20,
    )
    set_cover(boss, picture(size=(1200, 630)))
    opening = datetime.now(UTC).replace(microsecond=0) + timedelta(days=3)
    add_event(site, "later", title="年會 Annual conference", opens_at=opening)
    add_event(site, "over", starts_in=timedelta(days=-9))


def _fill(site, smtp, questions):
    """Gives an attendee, their registration, and another whose address is still unconfirmed."""
    given = {
        each.id: each.options[-1] if each.options else "前端開發, and some data work"
        for each in questions
        if each.type != "consent"
    }
    needed = [each.id for each in questions if each.type == "consent" and each.required]

    def take_seat(person, **who):
        person.open(FORM).call(PREPARE, answering(**given) | who)
        return person.confirm(consents=needed)["data"]["registrationId"]

    attendee = site.person(f"/events/{MEETUP}")
    attendee.call("save_event", {"event_id": MEETUP})
    registration = take_seat(attendee)
    smtp.answers["typo@example.com"] = "550 No such user"
    take_seat(site.person(), attendeeName="林怡君", email="typo@example.com")
    add_attendee(site, "paid@example.com", attendee_name="陳大文", paid_at=1)
    add_attendee(site, "", checked_in_at=1, origin="door")
    wait_until_sent(site)
    change_event(site, confirm_address=True)
    take_seat(unconfirmed := site.person(), attendeeName="Émile Durand", email="unsure@example.com")
    return attendee, registration, unconfirmed
