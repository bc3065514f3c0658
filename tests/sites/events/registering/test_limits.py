"""When registration opens, how many seats one person gets, and confirming an address."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from handrail_sites.events.mail import allowance
from support.asking import FORM
from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, PREPARE, outcome, register
from support.organising import MEETUP, add_event, change_event, join, sign_in, stored_event
from support.sites import InProcess

LIMIT_REACHED = ("CONFLICT", "LIMIT_REACHED")


def guest(number):
    return ATTENDEE | {"email": f"guest{number}@example.com"}


def unconfirmed(site):
    return site.count("registrations WHERE unconfirmed = 1")


def test_an_event_refuses_until_its_opening_says_when_and_opens_by_itself(site, monkeypatch):
    add_event(site, opens_at=datetime.now(UTC) + timedelta(days=2))
    opens_at, person = stored_event(site).opens_at, site.person(FORM)
    assert f"{opens_at:%H:%M}" in person.text and "Review registration" not in person.text
    remotely = site.assistant().call(PREPARE, ATTENDEE | {"event_id": MEETUP})
    for result in (person.call(PREPARE, ATTENDEE), remotely):
        assert outcome(result) == ("CONFLICT", "EVENT_NOT_OPEN")
        assert result["data"]["opensAt"] == opens_at.isoformat()
    move_clock(monkeypatch, 2 * 86_400)
    assert register(person, MEETUP)


def test_an_open_summary_takes_no_seat_once_the_opening_is_moved_later(site):
    add_event(site)
    person = site.person(FORM)
    person.call(PREPARE, ATTENDEE)
    change_event(site, opens_at=datetime.now(UTC) + timedelta(days=2))
    assert outcome(person.confirm()) == ("CONFLICT", "EVENT_NOT_OPEN")


def test_one_person_gets_the_limit_and_a_cancelled_seat_does_not_count(site):
    add_event(site, per_person=2)
    person = site.person()
    first, _ = (register(person, MEETUP, **guest(number)) for number in range(2))
    refused = person.open(FORM).call(PREPARE, guest(2))
    assert outcome(refused) == LIMIT_REACHED and refused["data"] == {"limit": 2}
    assert "limit of 2" in person.text and "Review registration" not in person.text
    assert register(site.person(), MEETUP)
    person.open("/registrations").call(CANCEL, {"registration_id": first})
    person.confirm()
    assert register(person, MEETUP, **guest(2))


def test_summaries_that_are_confirmed_at_once_stay_within_the_limit(demo):
    add_event(demo, per_person=2)
    person, summaries = demo.person(), []
    for number in range(5):
        person.open(FORM).call(PREPARE, guest(number))
        summaries.append(person.summary)
    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(person.confirm, summaries))
    assert sorted(map(outcome, results)) == [LIMIT_REACHED] * 3 + [("SUCCESS", None)] * 2


def test_seats_and_places_count_together_and_an_offer_is_no_further_one(demo):
    add_event(demo, capacity=1, per_person=2)
    person = demo.person()
    register(person, MEETUP)
    person.open(f"/events/{MEETUP}").submit("join_waiting_list", guest(0))
    second = person.summary
    assert join(person, guest(1)["email"])["ok"]
    assert outcome(person.confirm(second)) == LIMIT_REACHED

    change_event(demo, capacity=5, per_person=1)
    assert outcome(person.open(FORM).call(PREPARE, guest(2))) == LIMIT_REACHED
    person.open("/registrations").submit("accept_offer")
    assert person.confirm()["ok"]


def test_anothers_offer_is_no_way_past_the_limit(site):
    add_event(site, capacity=1, per_person=1)
    seated, waiting = site.person(), site.person()
    register(seated, MEETUP)
    join(waiting, guest(0)["email"])
    change_event(site, capacity=2)
    link = "/waiting/" + waiting.open(FORM).response.text.split('href="/waiting/')[1].split('"')[0]
    assert outcome(seated.open(link).submit("accept_offer")) == LIMIT_REACHED
    phone = site.person(link)
    phone.submit("accept_offer")
    assert phone.confirm()["ok"]
    assert outcome(waiting.open(FORM).call(PREPARE, guest(1))) == LIMIT_REACHED


def test_an_address_needs_confirming_unless_the_person_has_signed_in_with_it(site):
    add_event(site, confirm_address=True)
    person = sign_in(site, ATTENDEE["email"])
    register(person, MEETUP)
    assert unconfirmed(site) == 0 and "Confirm your address" not in person.open(FORM).text

    person.call(PREPARE, guest(0))
    assert "within 24 hours" in person.summary.text
    person.confirm()
    assert "confirm your address" in person.response.json()["notice"]
    assert unconfirmed(site) == 1 and "Confirm your address" in person.open(FORM).text


def test_an_accepted_offer_needs_its_address_confirmed_too(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    person = site.person()
    join(person, guest(0)["email"])
    change_event(site, capacity=2, confirm_address=True)
    person.open("/registrations").submit("accept_offer")
    assert person.confirm()["ok"] and unconfirmed(site) == 1


def test_with_no_mail_server_no_address_needs_confirming(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site, confirm_address=True)
        assert register(site.person(), MEETUP) and unconfirmed(site) == 0


def test_a_seat_that_could_never_lapse_for_want_of_its_mail_is_not_given(tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "RECEIPTS", allowance.RECEIPTS._replace(from_person=1))
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        add_event(site, capacity=5, confirm_address=True)
        person = site.person()
        register(person, MEETUP)
        person.call(PREPARE, guest(0))
        assert outcome(person.confirm()) == ("TEMPORARY_FAILURE", "RATE_LIMITED")
        assert (site.seats(MEETUP), unconfirmed(site), site.problems()) == (4, 1, [])
