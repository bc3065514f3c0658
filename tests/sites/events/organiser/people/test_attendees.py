"""The list, the door and the export."""

import csv
import json
from datetime import timedelta

from support.commands import run
from support.events import ATTENDEE, CANCEL, outcome, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, join, organiser, ticket_path
from support.sites import INTRO

LIST = f"/organiser/events/{INTRO}/attendees"


def test_an_attendee_is_found_by_part_of_a_name_or_address(site):
    register(site.person(), attendeeName="陳臺生", email="first@example.com")
    register(site.person(), attendeeName="Lily Second", email="second@example.org")
    boss = organiser(site)
    for words, wanted in (
        ("台", "陳臺生"),
        ("li", "Lily"),
        ("second LILY", "Lily"),
        (".org", "Lily"),
    ):
        found = boss.open(f"{LIST}?q={words}").text
        assert [name for name in ("陳臺生", "Lily") if name in found] == [wanted]


def test_a_ticket_checks_in_once_and_only_by_the_button(demo):
    add_event(demo, starts_in=timedelta(hours=1))
    ticket = ticket_path(demo, register(demo.person(), MEETUP))
    front, back = organiser(demo, ticket), organiser(demo, ticket)
    assert "another time" not in front.text
    assert demo.count("registrations WHERE checked_in_at IS NOT NULL") == 0
    assert front.submit("check_in")["data"] == {"alreadyCheckedIn": False}
    assert back.submit("check_in")["data"] == {"alreadyCheckedIn": True}
    assert "Checked in at" in back.open(ticket).text
    assert back.submit("undo_check_in")["ok"]
    assert demo.count("registrations WHERE checked_in_at IS NOT NULL") == 0


def test_a_cancelled_forged_or_untimely_ticket_is_not_taken_for_a_good_one(site):
    id = register(person := site.person())
    boss = organiser(site, ticket_path(site, id))
    assert "This ticket is for an event at another time." in boss.text
    person.open("/registrations").call(CANCEL)
    person.confirm()
    assert outcome(boss.submit("check_in")) == ("CONFLICT", "REGISTRATION_CANCELLED")
    assert boss.open(f"/organiser/tickets/{id}").response.status_code == 404


def test_whoever_photographs_a_ticket_can_neither_see_nor_cancel_the_registration(site):
    ticket = ticket_path(site, register(site.person()))
    code = ticket.rpartition("/")[2]
    statuses = [site.person(path).response.status_code for path in (ticket, f"/manage/{code}")]
    assert statuses == [403, 404]


def test_an_organiser_cancels_for_someone_who_is_told_and_whose_seat_is_offered(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    join(site.person(), "waiting@example.com")
    boss = organiser(site, f"/organiser/events/{MEETUP}/attendees")
    boss.submit("remove_attendee")
    assert boss.confirm()["ok"]
    assert "The organiser has cancelled your" in mailbox(site, ATTENDEE["email"])[-1].text
    assert "Seat held until" in boss.open(f"/organiser/events/{MEETUP}").text


def test_the_export_opens_in_excel_with_names_as_text_and_the_command_agrees(site):
    first = register(site.person(), attendeeName="=1+1")
    register(site.person(), attendeeName='王, "小明"', email="second@example.com")
    content = organiser(site, f"{LIST}.csv").response.content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [row["attendeeName"] for row in rows] == ["'=1+1", '王, "小明"']

    command = ("events", "attendees", INTRO, "--db", site.database_url)
    assert run(*command, "--format", "csv").output.splitlines() == content.decode().splitlines()
    assert json.loads(run(*command).output)[0] == {
        "registrationId": first,
        "attendeeName": "=1+1",
        "email": ATTENDEE["email"],
        "status": "active",
    }
