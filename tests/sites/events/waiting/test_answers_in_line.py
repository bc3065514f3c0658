"""What goes with a place on the waiting list, and what an organiser's changes leave alone."""

from datetime import UTC, datetime, timedelta

from handrail_sites.events.questions import EventQuestion
from support.asking import CONDUCT, JOB, MEAL, PHOTOS, QUESTIONS, kept
from support.events import ATTENDEE, CANCEL, PREPARE, outcome, register
from support.organising import MEETUP, add_event, change_event, join

JOINING = {"attendeeName": "Waiting Attendee", "email": "waiting@example.com"}
CONTROLS = {"answers.job": "Compilers", "answers.meal": "Meat", "answers.tools": "Vim"}
ANSWERS = {"job": "Compilers", "meal": "Meat", "tools": ("Vim",), "conduct": True, "photos": False}


def in_line(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    change_event(site, questions=QUESTIONS)
    person = site.person(f"/events/{MEETUP}")
    assert person.submit("join_waiting_list", JOINING)["reason"] == "ANSWERS_REQUIRED"
    person.submit("join_waiting_list", JOINING | CONTROLS)
    assert "Compilers" in person.summary.text
    assert person.confirm()["reason"] == "CONSENT_REQUIRED"
    assert person.confirm(consents=["conduct"])["ok"]
    return person


def test_answers_and_consents_go_with_the_place_and_are_not_asked_twice(demo):
    person = in_line(demo)
    assert kept(demo, "waiting") == ANSWERS
    (place,) = person.open("/my-data.json").response.json()["waitingLists"]
    assert len(place["answers"]) == 5
    change_event(demo, capacity=2)
    person.open("/registrations").submit("accept_offer")
    assert "Compilers" in person.summary.text
    assert person.response.json()["confirmation"]["summary"]["consents"] == []
    assert person.confirm(consents=["photos"])["ok"]
    assert kept(demo) == ANSWERS


def test_questions_that_changed_meanwhile_strand_no_offer(site):
    person = in_line(site)
    size = EventQuestion("size", "Shirt size", required=True)
    waiver = EventQuestion("waiver", "I take part at my own risk.", "consent", required=True)
    meal, photos = MEAL._replace(options=("Rice",)), PHOTOS._replace(required=True)
    change_event(site, capacity=2, questions=(JOB, meal, size, CONDUCT, photos, waiver))
    person.open("/registrations").submit("accept_offer")
    boxes = person.response.json()["confirmation"]["summary"]["consents"]
    assert [box["id"] for box in boxes] == ["photos", "waiver"]
    assert person.confirm(consents=["waiver"])["reason"] == "CONSENT_REQUIRED"
    assert person.confirm(consents=["waiver", "photos"])["ok"]
    assert kept(site) == ANSWERS | {"photos": True, "waiver": True}


def test_deleting_ones_data_leaves_no_answer_in_the_place_or_the_seat(site):
    person = in_line(site)
    change_event(site, capacity=2)
    person.open("/registrations").submit("accept_offer")
    person.confirm()
    person.open("/my-data").submit("delete_my_data")
    assert person.confirm()["ok"]
    for table in ("waiting", "registrations", "outbox", "handrail_intents", "handrail_receipts"):
        assert "Compilers" not in str(site.rows(f"SELECT * FROM {table}"))


def test_an_opening_that_is_moved_later_keeps_the_line_moving_and_newcomers_out(site):
    add_event(site, capacity=1)
    seated, first = site.person(), site.person()
    register(seated, MEETUP)
    join(first, JOINING["email"])
    late = site.person(f"/events/{MEETUP}")
    change_event(site, opens_at=datetime.now(UTC) + timedelta(days=2))
    assert "Number 1 on the waiting list" in first.open("/registrations").text
    for refused in (late.submit("join_waiting_list", ATTENDEE), late.call(PREPARE, ATTENDEE)):
        assert outcome(refused) == ("CONFLICT", "EVENT_NOT_OPEN")

    seated.open("/registrations").call(CANCEL)
    seated.confirm()
    assert site.problems() == []
    first.open("/registrations").submit("accept_offer")
    assert first.confirm()["ok"]


def test_a_consent_that_a_file_has_reworded_is_asked_again(site):
    person = in_line(site)
    reworded = CONDUCT._replace(label="You may pass my address to sponsors.")
    change_event(site, capacity=2, questions=(JOB, MEAL, reworded, PHOTOS))
    person.open("/registrations").submit("accept_offer")
    assert person.confirm()["data"]["consents"] == ["conduct"]
    assert person.confirm(consents=["conduct"])["ok"]
    (seat,) = person.open("/my-data.json").response.json()["registrations"]
    assert {"id": "conduct", "label": reworded.label, "value": True} in seat["answers"]
