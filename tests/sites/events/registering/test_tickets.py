"""What a ticket shows, and to whom."""

import json
import re

from support.asking import FORM
from support.events import ATTENDEE, CANCEL, PREPARE, register
from support.organising import MEETUP, add_event, change_event, join, volunteer

SECRET = "https://stream.example.org/room-7"
INFO = f"<b>Watch</b> at {SECRET}"


def private_link(person, kind="manage"):
    return re.search(rf'href="(/{kind}/[^"]+)"', person.open(FORM).response.text)[1]


def test_the_text_for_attendees_is_on_the_ticket_while_the_seat_is_theirs(site):
    add_event(site, attendee_info=INFO)
    person = site.person(FORM)
    results = [person.call(PREPARE, ATTENDEE), person.summary.text, person.confirm()]
    results.append(person.call("get_event_details"))
    assert SECRET not in json.dumps(results)
    link = private_link(person)
    for path in (FORM, link):
        assert "<b>Watch</b>" in person.open(path).text
        assert f'href="{SECRET}"' in person.response.text

    change_event(site, status="cancelled")
    assert SECRET not in person.open(link).response.text
    change_event(site, status="published")
    person.open(link).submit(CANCEL)
    person.confirm()
    assert SECRET not in person.open(link).response.text + person.open(FORM).response.text


def test_no_visitor_volunteer_or_person_in_line_sees_it(site):
    add_event(site, capacity=1, attendee_info=INFO)
    register(site.person(), MEETUP)
    waiting = site.person()
    join(waiting, "waiting@example.com")
    change_event(site, capacity=2)
    place = private_link(waiting, "waiting")
    for person in (waiting, site.person(), volunteer(site, MEETUP)):
        for path in (FORM, place, "/registrations", "/my-data", "/my-data.json"):
            assert SECRET not in person.open(path).response.text
    waiting.open(place).submit("accept_offer")
    assert SECRET not in waiting.summary.text
    waiting.confirm()
    assert SECRET in waiting.open(place).text


def test_it_waits_for_an_address_that_must_be_confirmed(site):
    add_event(site, attendee_info=INFO, confirm_address=True)
    person = site.person()
    register(person, MEETUP)
    link = private_link(person)
    for path in (FORM, link):
        assert SECRET not in person.open(path).response.text
        assert "Confirm your address to keep this seat" in person.text
    site.rows("UPDATE registrations SET unconfirmed = 0")
    assert SECRET in person.open(link).text and "Confirm your address" not in person.text


def test_a_ticket_says_whether_its_fee_is_paid(site):
    add_event(site)
    person = site.person()
    register(person, MEETUP)
    assert "as paid" not in person.open(FORM).text
    change_event(site, price="paid", fee="NT$900")
    assert "Not marked as paid yet" in person.open(FORM).text
    site.rows("UPDATE registrations SET paid_at = 1")
    assert "Fee paid" in person.open(FORM).text and "Not marked" not in person.text


def test_of_several_seats_the_newest_is_drawn_and_each_has_its_link(site):
    add_event(site)
    person = site.person()
    for name in ("first", "second", "third"):
        register(person, MEETUP, email=f"{name}@example.com")
    page = person.open(FORM).response.text
    assert page.count('<figure class="ticket"') == 1 and page.count('href="/manage/') == 3
    assert page.index("third@") < page.index('<figure class="ticket"') < page.index("second@")
