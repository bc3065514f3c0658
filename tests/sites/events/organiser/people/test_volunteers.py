"""A door volunteer finds, adds and checks in people for one event, and does nothing else."""

from datetime import timedelta

import pytest

from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    VOLUNTEER,
    add_event,
    make_volunteer,
    organiser,
    sign_in,
    sign_in_link,
    ticket_path,
    volunteer,
)
from support.sites import INTRO

LIST = f"/organiser/events/{MEETUP}/attendees"
ROLES = f"/organiser/events/{MEETUP}/volunteers"
DENIED = ("FORBIDDEN", "PERMISSION_DENIED")


@pytest.fixture
def attendee(site):
    add_event(site, starts_in=timedelta(hours=1), price="paid", attendee_info="wifi-secret")
    return register(site.person(), MEETUP)


def landing(site, person, email=VOLUNTEER):
    person.open(sign_in_link(site, email)).submit("sign_in")
    return person.response.json()["landing"]


def test_a_volunteer_is_added_signs_in_by_mail_and_checks_in(demo):
    add_event(demo)
    register(demo.person(), MEETUP)
    assert organiser(demo, ROLES).submit("add_volunteer", {"email": VOLUNTEER.upper()})["ok"]
    helper = demo.person(mailbox(demo, VOLUNTEER)[0].path("/sign-in/"))
    helper.submit("sign_in")
    assert "Monthly meetup" in helper.open(helper.response.json()["landing"]).text
    assert helper.open(f"{LIST}?q=test").submit("check_in")["ok"]
    assert helper.open(LIST).submit("undo_check_in")["ok"]


def test_they_see_who_has_not_paid_but_no_answer_and_no_organisers_control(site, attendee):
    site.rows(
        """UPDATE registrations SET answers = '[{"id":"a","label":"Diet","value":"Vegan"}]'"""
    )
    for path in (LIST, ticket_path(site, attendee)):
        html = volunteer(site, path=path).response.text
        assert "Test Attendee" in html and "Not paid" in html
        for hidden in ("Vegan", "mark_paid", "remove_attendee", ".csv", 'href="/organiser"'):
            assert hidden not in html


def test_another_events_people_are_refused_like_nobody_and_leave_no_trace(site, attendee):
    add_event(site, "other", title="Secret gathering")
    theirs = register(site.person(), "other", attendeeName="Someone Else")
    helper = volunteer(site, path=LIST)
    results = [helper.submit("check_in", {"registration_id": id}) for id in (theirs, "reg-none")]
    helper.submit("check_in")
    results.append(helper.open(LIST).submit("undo_check_in", {"registration_id": theirs}))
    assert results[0] == results[1] == results[2] and outcome(results[0]) == DENIED
    assert site.count("handrail_audit WHERE title = 'Secret gathering' AND code = 'FORBIDDEN'") == 0
    helper.open(ticket_path(site, theirs))
    assert "for another event" in helper.text and "Someone Else" not in helper.text


def test_a_form_that_was_for_another_event_adds_nobody(site, attendee):
    make_volunteer(site, INTRO)
    helper = volunteer(site, path=f"{LIST}/add")
    site.rows("DELETE FROM volunteers WHERE event_id = 'meetup'")
    assert outcome(helper.submit("add_attendee", {"attendeeName": "Walk In"})) == DENIED


def test_adding_someone_gives_them_neither_a_payment_nor_the_text_for_attendees(site, attendee):
    make_volunteer(site, email="colleague@example.com")
    helper = sign_in(site, "private@example.com", volunteer(site)).open(f"{LIST}/add")
    for more in (
        {"paid": "true"},
        {"email": VOLUNTEER.upper()},
        {"email": "colleague@example.com"},
        {"email": "private@example.com"},
    ):
        assert outcome(helper.submit("add_attendee", {"attendeeName": "Me"} | more)) == DENIED
    assert helper.submit("add_attendee", {"attendeeName": "Walk In", "email": "in@example.com"})[
        "ok"
    ]
    for path in (helper.response.json()["landing"], LIST, "/registrations", "/my-data.json"):
        html = helper.open(path).response.text
        assert "wifi-secret" not in html and "/manage/" not in html


def test_removal_takes_effect_at_once_and_leaves_their_other_event(site, attendee):
    make_volunteer(site, INTRO)
    helper, boss = volunteer(site, path=LIST), organiser(site, ROLES)
    assert boss.submit("remove_volunteer")["ok"]
    assert outcome(helper.submit("check_in")) == DENIED
    assert helper.open(f"/organiser/events/{INTRO}/attendees").response.status_code == 200

    boss.open(f"/organiser/events/{INTRO}/volunteers").submit("remove_volunteer")
    make_volunteer(site)
    # A lost phone stays locked out.
    assert helper.open(LIST).response.status_code == 403


def test_deleting_ones_data_removes_the_role(site, attendee):
    helper = volunteer(site, path="/my-data")
    helper.submit("delete_my_data")
    assert helper.confirm()["ok"] and site.count("volunteers") == 0


def test_signing_in_returns_to_a_ticket_but_never_to_a_locked_page(site, attendee):
    make_volunteer(site)
    ticket = ticket_path(site, attendee)
    assert landing(site, site.person(ticket)) == ticket
    assert landing(site, site.person("/organiser/team")) == "/door"
    assert landing(site, site.person("/door"), ATTENDEE["email"]) == "/registrations"
    site.rows("UPDATE events SET starts_at = 1, ends_at = 2 WHERE id = 'meetup'")
    assert landing(site, site.person()) == "/registrations"
