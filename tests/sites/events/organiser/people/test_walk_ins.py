"""Adding someone at the door."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from handrail_sites.events.organiser.people import walk_ins
from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event, join, organiser, volunteer

LIST = f"/organiser/events/{MEETUP}/attendees"
ADD = f"{LIST}/add"
BEGUN = timedelta(minutes=-10)


def add(person, name="Walk In", **values):
    return person.open(ADD).submit("add_attendee", {"attendeeName": name, "email": ""} | values)


def test_people_are_added_and_checked_in_after_the_deadline_with_or_without_an_address(demo):
    add_event(demo, starts_in=BEGUN, capacity=5, per_person=1, confirm_address=True)
    helper = volunteer(demo)
    assert add(helper)["ok"] and add(helper)["ok"] and add(helper, email="late@example.com")["ok"]
    assert 'class="verdict good"' in helper.open(helper.response.json()["landing"]).response.text
    rows = demo.rows(
        "SELECT origin, person, answers, unconfirmed FROM registrations "
        "WHERE event_id = 'meetup' AND checked_in_at IS NOT NULL"
    )
    assert rows == [("door", "added", "", 0)] * 3 and demo.seats(MEETUP) == 2
    assert len(mailbox(demo, "late@example.com")) == demo.count("outbox") == 1


def test_an_organiser_adds_someone_ahead_of_the_day_who_has_paid(site):
    add_event(site, price="paid")
    assert add(organiser(site), paid="true", later="true")["ok"]
    assert site.count("registrations WHERE paid_at IS NOT NULL AND checked_in_at IS NULL") == 1


def test_doors_that_race_for_the_last_seats_never_pass_the_capacity(demo, monkeypatch):
    # A pause after the seats are read, in which an unlocked door would read them too.
    monkeypatch.setattr(walk_ins, "require_free_address", lambda *_: time.sleep(0.05))
    add_event(demo, starts_in=BEGUN, capacity=2)
    doors = [volunteer(demo, path=ADD) for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        results = list(
            pool.map(lambda each: each.submit("add_attendee", {"attendeeName": "A"}), doors)
        )
    assert sorted(each.get("reason", "") for each in results) == ["", "", *["EVENT_FULL"] * 3]
    assert "Every seat is taken" in doors[0].open(ADD).text


def test_a_taken_or_bad_address_no_name_and_an_event_that_is_off_are_refused(site):
    add_event(site)
    register(site.person(), MEETUP)
    boss = organiser(site)
    assert add(boss, email=ATTENDEE["email"].upper())["reason"] == "DUPLICATE_REGISTRATION"
    assert add(boss, email="nobody")["data"]["field"] == "email"
    assert add(boss, " ")["data"]["field"] == "attendeeName"
    change_event(site, status="cancelled")
    assert outcome(add(boss)) == ("CONFLICT", "EVENT_NOT_PUBLISHED")
    assert site.count("registrations WHERE origin = 'door'") == 0


def test_a_held_seat_goes_only_to_its_holder_who_keeps_their_answers(demo):
    add_event(demo, capacity=0)
    join(demo.person(), "first@example.com")
    join(demo.person(), "second@example.com")
    answers = '[{"id":"diet","label":"Diet","value":"Vegan"}]'
    demo.rows("UPDATE waiting SET answers = :answers", answers=answers)
    change_event(demo, capacity=1)
    boss = organiser(demo)
    assert add(boss)["reason"] == add(boss, email="second@example.com")["reason"] == "EVENT_FULL"
    assert add(boss, email="First@example.com")["ok"]
    assert demo.rows("SELECT status FROM waiting ORDER BY number") == [("closed",), ("waiting",)]
    assert demo.rows("SELECT answers FROM registrations WHERE origin = 'door'") == [(answers,)]


def test_a_search_that_finds_nobody_leads_to_the_form_with_the_name_in_it(site):
    add_event(site)
    helper = volunteer(site, path=f"{LIST}?q=Mei")
    assert f'href="{ADD}?q=Mei"' in helper.response.text
    assert 'value="Mei" id="attendeeName"' in helper.open(f"{ADD}?q=Mei").response.text
