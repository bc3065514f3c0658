"""Adding, changing, ordering and removing questions."""

from handrail_sites.events.questions import MAX_QUESTIONS, EventQuestion, stored_answers
from support.announcing import PAGE, edit
from support.events import ATTENDEE, PREPARE, outcome
from support.organising import MEETUP, Controls, add_event, change_event, organiser, stored_event

QUESTIONS = f"{PAGE}/questions"
MEAL = EventQuestion("meal", "Meal?", "choice", ("Rice", "Noodles"), required=True)
PHOTOS = EventQuestion("photos", "You may take photos of me.", "consent")


def answered_event(site):
    add_event(site, questions=(MEAL, PHOTOS))
    person = site.person(f"/events/{MEETUP}/register")
    person.call(PREPARE, ATTENDEE | {"answers": [{"id": "meal", "value": "Rice"}]})
    assert person.confirm(consents=["photos"])["ok"]
    return organiser(site, QUESTIONS)


def change(boss, id, **changes):
    controls = Controls(boss.open(f"{QUESTIONS}?edit={id}")).values
    return boss.submit("edit_question", controls | changes)


def kept_answers(site):
    ((answers,),) = site.rows("SELECT answers FROM registrations WHERE event_id = :id", id=MEETUP)
    return stored_answers(answers)


def test_questions_are_added_ordered_and_left_alone_by_the_event_form(site):
    add_event(site, status="draft")
    boss = organiser(site, QUESTIONS)
    meal = {
        "label": " Meal? ",
        "type": "choice",
        "options": "Rice\r\n\r\n Noodles",
        "required": True,
    }
    first = boss.submit("add_question", meal)["data"]["questionId"]
    second = boss.submit("add_question", {"label": "Why?", "options": "unseen"})["data"][
        "questionId"
    ]
    wanted = (MEAL._replace(id=first), EventQuestion(second, "Why?"))
    boss.open(QUESTIONS)
    for direction, order in ("up", 1), ("down", -1), ("down", -1), ("up", 1):
        assert boss.submit("move_question", {"question_id": first, "direction": direction})["ok"]
        assert stored_event(site).questions == wanted[::order]
    assert edit(boss, title="Renamed")["ok"] and stored_event(site).questions == wanted


def test_a_question_that_breaks_a_rule_is_refused_by_its_field(site):
    add_event(site)
    boss = organiser(site, QUESTIONS)
    too_many = "\n".join(f"Option number {number}" for number in range(80))
    for field, words, form in (
        ("label", "has no words", {"label": " "}),
        ("options", "needs options", {"type": "choices"}),
        ("options", "twice", {"type": "choice", "options": "a\na"}),
        ("options", "too long for an agent", {"type": "choice", "options": too_many}),
    ):
        refused = boss.submit("add_question", {"label": "Which?"} | form)
        assert refused["data"] == {"field": field} and words in refused["message"]
    assert stored_event(site).questions == ()
    change_event(site, questions=tuple(EventQuestion(f"q{n}", "?") for n in range(MAX_QUESTIONS)))
    assert "at most 20" in boss.submit("add_question", {"label": "One more?"})["message"]


def test_editing_and_removing_lose_no_answer_and_a_new_question_inherits_none(demo):
    boss = answered_event(demo)
    before = kept_answers(demo)
    assert boss.text.count("Answered by 1.") == 2
    assert change(boss, "meal", label="Lunch?", options="Bread")["data"] == {"questionId": "meal"}
    boss.open(QUESTIONS).submit("remove_question", {"question_id": "meal"})
    assert "Lunch? People who answered 1" in boss.summary.text
    assert boss.confirm()["ok"] and stored_event(demo).questions == (PHOTOS,)
    again = boss.submit("remove_question", {"question_id": "meal"})
    assert outcome(again) == ("NOT_FOUND", "QUESTION_NOT_FOUND")
    assert boss.submit("add_question", {"label": "Meal?"})["ok"]
    assert "No answers yet." in boss.open(QUESTIONS).text and kept_answers(demo) == before


def test_nobody_counts_as_having_consented_to_new_words(site):
    boss = answered_event(site)
    assert change(boss, "photos", required=True)["data"] == {"questionId": "photos"}
    assert change(boss, "photos", label="You may sell photos of me.")["ok"]
    assert change(boss, "meal", type="consent")["ok"]
    assert boss.open(QUESTIONS).text.count("No answers yet.") == 2
    assert ("photos", PHOTOS.label, True) in kept_answers(site)


def test_an_edit_replaces_someone_elses_only_when_saved_again(site):
    add_event(site, questions=(MEAL,))
    slow = organiser(site, f"{QUESTIONS}?edit=meal")
    typed = Controls(slow).values | {"label": "Mine?"}
    assert change(organiser(site), "meal", label="Theirs?")["ok"]
    refused = slow.submit("edit_question", typed)
    assert outcome(refused) == ("CONFLICT", "EDIT_CLASH") and "Theirs?" in refused["message"]
    assert change(slow, "meal", **typed)["ok"] and stored_event(site).questions[0].label == "Mine?"
