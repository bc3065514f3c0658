"""An event's questions, as an agent, an assistant and a bare form meet them."""

import json

import pytest

from handrail_sites.events import question_rules
from handrail_sites.events.questions import MAX_ANSWER, ROOM, EventQuestion
from support.asking import FORM, JOB, MEAL, NOTE, PHOTOS, QUESTIONS, TOOLS, answering, kept, prepare
from support.events import ATTENDEE, PREPARE, outcome
from support.organising import MEETUP, add_event, change_event
from support.sites import InProcess, Link

REQUIRED = {"job": "Compilers", "meal": "素食"}


def listed(question):
    return question._asdict() | {"options": list(question.options)}


def length(result):
    text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode("utf-16-le")) // 2


@pytest.fixture(scope="module")
def asking(tmp_path_factory):
    """For tests that register nobody."""
    with InProcess(tmp_path_factory.mktemp("asking") / "site.db") as site:
        add_event(site, questions=QUESTIONS)
        yield site


def test_an_agent_hears_the_questions_answers_them_and_the_person_consents(demo):
    add_event(demo, questions=QUESTIONS)
    person = demo.person("/events")
    asked = person.call(PREPARE, ATTENDEE | {"event_id": MEETUP})
    assert outcome(asked) == ("INVALID_INPUT", "ANSWERS_REQUIRED")
    assert asked["data"]["questions"] == [listed(each) for each in (JOB, MEAL, NOTE, TOOLS)]
    assert person.path == FORM and person.summary is None

    pending = person.call(PREPARE, answering(**REQUIRED, tools=["Nix", "Git", "Nix"]))
    assert pending["data"]["questions"] == [listed(NOTE)]
    for words in ("Compilers", "素食", "Git", "Left unanswered", NOTE.label, "code of conduct"):
        assert words in person.summary.text
    assert outcome(person.confirm(consents=["photos"])) == ("INVALID_INPUT", "CONSENT_REQUIRED")
    assert demo.count(f"registrations WHERE event_id = '{MEETUP}'") == 0
    assert person.confirm(consents=["conduct"])["ok"]
    assert kept(demo) == REQUIRED | {"tools": ("Git", "Nix"), "conduct": True, "photos": False}
    assert "Compilers" in person.open(FORM).text
    for table in ("intents", "receipts", "audit"):
        assert "Compilers" not in str(demo.rows(f"SELECT * FROM handrail_{table}"))


def test_the_organisers_words_are_only_in_data(asking):
    person = asking.person()
    results = [prepare(person), prepare(person, meal="Fish"), prepare(person, conduct="yes")]
    own_words = json.dumps([person.tools, [result | {"data": None} for result in results]])
    assert not any(
        each.label in own_words or f"answers.{each.id}" in own_words for each in QUESTIONS
    )


def test_a_skipped_question_is_listed_again_only_if_it_is_required(asking):
    asked = prepare(asking.person(), job="  ", meal=None, note="", tools=[])
    assert [each["id"] for each in asked["data"]["questions"]] == ["job", "meal"]


@pytest.mark.parametrize(
    ("answer", "field", "words"),
    [
        ({"id": "shoe", "value": "42"}, "answers.shoe", "does not ask"),
        ({"id": "job", "value": "Again"}, "answers.job", "same question"),
        ({"id": "meal", "value": "Fish"}, "answers.meal", "not one of the question's options"),
        ({"id": "tools", "value": ["Git", "Ed"]}, "answers.tools", "not one of the question's"),
        ({"id": "meal", "value": ["Meat", "素食"]}, "answers.meal", "one answer"),
        ({"id": "note", "value": "字" * (MAX_ANSWER + 1)}, "answers.note", "1,000 characters"),
        ({"id": "conduct", "value": "yes"}, "answers.conduct", "only the person"),
        ({"id": "photos", "value": True}, "answers.1.value", "Only the person"),
        ({"id": "note", "value": 5}, "answers.1.value", "Give text"),
        ({"id": "note", "value": "a\x00"}, "answers", "not allowed"),
    ],
)
def test_a_wrong_answer_is_refused_by_name_on_the_page_and_remotely(asking, answer, field, words):
    given = answering(job="Compilers")
    given["answers"].append(answer)
    person = asking.person(FORM)
    remotely = asking.assistant().call(PREPARE, given | {"event_id": MEETUP})
    for result in (person.call(PREPARE, given), remotely):
        assert outcome(result) == ("INVALID_INPUT", "INVALID_FIELD")
        assert result["data"]["field"] == field and words in result["message"]
    assert person.summary is None and asking.count("handrail_links") == 0


def test_a_form_cannot_consent_either(asking):
    person = asking.person(FORM)
    controls = {f"answers.{id}": value for id, value in (REQUIRED | {"conduct": "on"}).items()}
    assert person.submit(PREPARE, ATTENDEE | controls)["data"]["field"] == "answers.conduct"
    assert "answers.conduct" not in person.open(FORM).response.text


def test_twenty_full_answers_are_kept_or_refused_with_the_limit(site):
    questions = [EventQuestion(f"q{number}", "Tell us.") for number in range(20)]
    add_event(site, questions=tuple(questions))
    person = site.person(FORM)
    chinese = {f"answers.{each.id}": "字" * MAX_ANSWER for each in questions}
    refused = person.submit(PREPARE, ATTENDEE | chinese)
    assert refused["reason"] == "TOO_LARGE" and "64 KB" in refused["message"]
    person.submit(PREPARE, ATTENDEE | dict.fromkeys(chinese, "a" * MAX_ANSWER))
    assert person.confirm()["ok"]
    assert list(kept(site).values()) == ["a" * MAX_ANSWER] * 20


def largest(number):
    """With the longest ID, and as long as the editor allows."""
    question = EventQuestion(
        f"{number:040}", "問" * 300, "choice", ("a" * 200, "b" * 200, "c"), True
    )
    return question._replace(label=question.label + "題" * (ROOM - question.size))


def ordinary(number):
    return EventQuestion(f"q{number}", f"🙂 {number} " * 20, "choice", ("A", "B"), number % 3 > 0)


@pytest.mark.parametrize("question", [largest, ordinary])
def test_questions_come_whole_and_required_first_until_none_is_missing(site, question):
    questions = tuple(map(question, range(20)))
    assert question_rules.problem(questions) is None
    add_event(site, questions=questions)
    in_turn = [listed(each) for each in sorted(questions, key=lambda each: not each.required)]
    person, values = site.person(FORM), {}
    while (result := person.call(PREPARE, answering(**values)))["reason"] == "ANSWERS_REQUIRED":
        given, rest = result["data"]["questions"], in_turn[len(values) :]
        assert given and given == rest[: len(given)]
        assert result["data"].get("moreQuestions", 0) == len(rest) - len(given)
        assert length(result) <= 1500
        if rest[len(given) :]:
            assert length(result) + length(rest[len(given)]) > 1480
        values |= {each["id"]: each["options"][0] for each in given}
    assert person.confirm()["ok"] and kept(site) == values


def test_optional_questions_stop_nothing_and_come_whole_with_the_summary(site):
    questions = tuple(ordinary(number)._replace(required=False) for number in range(20))
    add_event(site, title="T" * 200, questions=questions)
    data = prepare(site.person())["data"]
    count = 20 - data["moreQuestions"]
    assert count and data["questions"] == [listed(each) for each in questions[:count]]
    assert (data["status"], data["title"]) == ("pending", "T" * 200)


def test_an_assistant_is_asked_before_it_gets_a_link_and_the_person_consents_there(site):
    add_event(site, questions=QUESTIONS)
    assistant, chosen = site.assistant(), {"event_id": MEETUP}
    asked = assistant.call(PREPARE, ATTENDEE | chosen)
    assert asked["reason"] == "ANSWERS_REQUIRED" and site.count("handrail_links") == 0
    link, person = Link(assistant, PREPARE, answering(**REQUIRED) | chosen), site.person()
    person.open_link(link.url)
    assert "Compilers" in person.summary.text
    assert person.confirm()["reason"] == "CONSENT_REQUIRED"
    assert person.confirm(consents=["conduct", "photos"])["ok"]
    assert kept(site) == REQUIRED | {"conduct": True, "photos": True}
    assert "Compilers" not in str(site.rows("SELECT * FROM handrail_links"))


def test_a_question_cannot_take_the_place_of_the_summarys_own_line(site):
    add_event(site, price="paid", fee="NT$900", questions=(EventQuestion("fee", "Fee"),))
    person = site.person()
    prepare(person, fee="Nothing at all")
    assert "NT$900" in person.summary.text and "Nothing at all" in person.summary.text


def test_a_question_that_changes_under_a_summary_stops_the_commit(site):
    add_event(site, questions=(JOB,))
    person = site.person()
    prepare(person, job="Compilers")
    change_event(site, questions=(JOB._replace(label="What do you dislike?"),))
    assert person.confirm()["reason"] == "SUMMARY_CHANGED"
    change_event(site, questions=(JOB, MEAL))
    assert person.confirm()["reason"] == "ANSWERS_REQUIRED"
    assert site.count(f"registrations WHERE event_id = '{MEETUP}'") == 0


def test_an_answer_outlasts_its_question_and_is_in_the_persons_data_until_deleted(site):
    add_event(site, questions=QUESTIONS)
    person = site.person()
    prepare(person, **REQUIRED)
    person.confirm(consents=["conduct"])
    change_event(site, questions=())
    (own,) = person.open("/my-data.json").response.json()["registrations"]
    assert own["answers"][0] == {"id": "job", "label": JOB.label, "value": "Compilers"}
    assert [each["value"] for each in own["answers"][2:]] == [True, False]
    assert JOB.label in person.open("/my-data").text and "Not agreed" in person.text
    assert "Compilers" not in site.person("/my-data").text


def test_the_summary_names_a_question_that_the_agent_skipped(asking):
    person = asking.person()
    pending = prepare(person, **REQUIRED, note="", tools=[])
    assert "questions" not in pending["data"]
    assert NOTE.label in person.summary.text and TOOLS.label in person.summary.text


def test_an_answer_keeps_its_lines_and_tabs_and_no_other_control_character(site):
    add_event(site, questions=(JOB,))
    person = site.person()
    assert prepare(person, job="\x07 \x1b")["reason"] == "ANSWERS_REQUIRED"
    prepare(person, job="one\r\ntwo\rthree\x0bfour\t\x1b[2J\x9bend")
    assert person.confirm()["ok"]
    assert kept(site) == {"job": "one\ntwo\nthree\nfour\t[2Jend"}


def test_an_assistant_hears_optional_questions_whole_beside_its_link(tmp_path):
    questions = tuple(ordinary(number)._replace(required=False) for number in range(20))
    with InProcess(tmp_path / "site.db", wait=0) as site:
        add_event(site, questions=(*questions, PHOTOS))
        assistant = site.assistant()
        data = assistant.call(PREPARE, answering(q0="A") | {"event_id": MEETUP})["data"]
        count = 19 - data["moreQuestions"]
        assert count and data["questions"] == [listed(each) for each in questions[1 : count + 1]]
        news = assistant.call(PREPARE, {"continuation": data["continuation"], "answers": []})
        assert news["data"] == {"status": "pending"}
