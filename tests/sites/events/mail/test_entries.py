"""What mail does to an attendee's calendar."""

from datetime import UTC, datetime

from icalendar import Calendar

from handrail_sites.events.mail import outbox
from handrail_sites.events.registering import registrations
from support.events import ATTENDEE, CANCEL, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event

ADDRESS = ATTENDEE["email"]


def cancel(person):
    person.open("/registrations").call(CANCEL)
    assert person.confirm()["ok"]


def last_entry(site):
    letter = mailbox(site, ADDRESS)[-1]
    calendar = Calendar.from_ical(letter.part("text/calendar"))
    (part,) = (each for each in letter.message.walk() if each.get_content_subtype() == "calendar")
    assert part.get_param("method") == calendar["METHOD"]
    (entry,) = calendar.events
    assert entry["UID"].startswith(f"{MEETUP}@")
    assert entry["ORGANIZER"] == f"mailto:{letter.message['From'].addresses[0].addr_spec}"
    if calendar["METHOD"] == "CANCEL":
        assert entry["ATTENDEE"] == f"mailto:{ADDRESS}"
    else:
        assert "ATTENDEE" not in entry  # RFC 5546, 3.2.1
    return calendar["METHOD"], entry["STATUS"], entry["SEQUENCE"]


def test_each_mail_supersedes_the_one_before(site):
    add_event(site)
    register(person := site.person(), MEETUP)
    assert last_entry(site) == ("PUBLISH", "CONFIRMED", 0)
    change_event(site, venue="Roof")
    assert last_entry(site) == ("PUBLISH", "CONFIRMED", 1)
    cancel(person)
    assert last_entry(site) == ("CANCEL", "CANCELLED", 2)
    register(person, MEETUP)
    assert last_entry(site) == ("PUBLISH", "CONFIRMED", 3)
    change_event(site, status="cancelled")
    assert last_entry(site) == ("CANCEL", "CANCELLED", 4)
    change_event(site, status="published")
    assert last_entry(site) == ("PUBLISH", "CONFIRMED", 5)
    change_event(site, status="draft")
    assert last_entry(site) == ("CANCEL", "CANCELLED", 6)


def test_a_late_cancellation_does_not_remove_a_new_registrations_entry(site):
    add_event(site)
    first = register(person := site.person(), MEETUP)
    cancel(person)
    register(person, MEETUP)
    with site.database.transaction(writes=True) as db:
        outbox.add(db, "cancellation", [registrations.get(db, first)], datetime.now(UTC))
    late = mailbox(site, ADDRESS)[-1]
    assert late.subject.startswith("Registration cancelled")
    assert not list(late.message.iter_attachments())
