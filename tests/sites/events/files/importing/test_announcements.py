"""Descriptions' kinds, opening times, slugs and questions, in files."""

import json
from dataclasses import replace

import pytest

from handrail_sites.events import event_store, slugs
from handrail_sites.events.files.exporting import Publisher, as_calendar, as_csv, as_json
from handrail_sites.events.files.importing import ImportRefused
from handrail_sites.events.questions import EventQuestion
from support.event_files import NOW, calendar, events_of, notes_of, problem_of
from support.reimporting import imported, is_settled

TALK = {"id": "talk", "title": "Talk", "startsAt": "2031-03-08 14:00"}
RELEASED = "id,title,starts_at,timezone,all_day,location,venue,price,fee,deadline,status,summary\n"
MARKDOWN = "## Plan\n\nBring **a laptop**, and see [the map](https://example.org/map)."
DIET = {"label": "Diet", "options": ["Any", "Vegan"]}


def talk(**fields):
    return json.dumps([TALK | fields])


def stored(db, **fields):
    event = replace(events_of(talk())[0], **fields)
    event_store.put(db, [event])
    slugs.keep(db, [event])
    return event


def test_a_table_gives_what_an_announcement_has():
    (event,) = events_of(
        "活動名稱,開始時間,開放報名時間,僅限參加者,主辦單位,公開聯絡方式,地圖連結,短網址,每人上限,confirm_address\n"
        '講座,2031-03-08 14:00,2031/2/1,"Wi-Fi\n<b>&amp;</b>",社群,hi@example.org,'
        "https://example.org/m,Spring-Talk,2 人,是\n"
    )
    assert event.opens_at.isoformat() == "2031-02-01T00:00:00+08:00"
    assert (event.attendee_info, event.slug) == ("Wi-Fi\n<b>&amp;</b>", "spring-talk")
    assert (event.host, event.contact) == ("社群", "hi@example.org")
    assert (event.map_url, event.per_person) == ("https://example.org/m", 2)
    assert event.confirm_address


def test_only_a_new_event_gets_the_usual_limit_for_each_person(db):
    assert imported(db, talk(id="new", title="Other")).new[0].per_person == 10
    stored(db, per_person=None)
    assert is_settled(db, talk())


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("title,start,description\nTalk,2031-03-08,*Hi*\n", "markdown"),
        ("title,start,description,summary_format\nTalk,2031-03-08,*Hi*,plain\n", "plain"),
        ("title,start,description\nTalk,2031-03-08,<p>*Hi*</p>\n", "plain"),
        (RELEASED + "a,Talk,2031-03-08,UTC,,,,,,,,*Hi*\n", "plain"),
        (talk(summary="*Hi*"), "markdown"),
        (talk(description={"html": "*Hi*"}), "plain"),
        (talk(kind="calendar#event", description="*Hi*"), "plain"),
        (calendar("UID:a SUMMARY:Talk DTSTART:20310308T140000 DESCRIPTION:*Hi*"), "plain"),
    ],
)
def test_a_new_description_is_markdown_only_where_its_writer_could_mean_that(content, kind):
    (event,) = events_of(content)
    assert (event.summary, event.summary_format) == ("*Hi*", kind)


def test_a_stored_description_stays_plain_until_its_text_changes(db):
    stored(db, summary="2*3*4\xa0")
    imported(db, talk(summary="2*3*4"))
    assert event_store.get(db, "talk").summary_format == "plain"
    imported(db, talk(summary="*New*"))
    assert event_store.get(db, "talk").summary_format == "markdown"


def test_no_export_that_comes_back_changes_an_event(db):
    questions = (EventQuestion("q1", "Diet"),)
    fields = {"summary": MARKDOWN, "summary_format": "markdown", "attendee_info": "hunter2"}
    event = stored(db, **fields, questions=questions, cover="picture", slug="spring")
    entry = as_calendar([event], Publisher("", "events@example.org"), NOW)
    assert b"Bring a laptop" in entry and b"hunter2" not in entry
    for written in (entry, as_csv([event]), as_json([event], NOW)):
        assert is_settled(db, written)
    imported(db, entry.replace(b"laptop", b"pencil"))
    assert event_store.get(db, "talk").summary_format == "plain"


def test_a_question_without_an_id_keeps_the_one_that_its_answers_have(db):
    stored(db, questions=(EventQuestion("q1", "Diet"),))
    content = talk(questions=[{"label": "Why?", "required": True}, DIET, {"label": "Why?"}])
    imported(db, content)
    why, diet, again = event_store.get(db, "talk").questions
    assert diet == EventQuestion("q1", "Diet", "choice", ("Any", "Vegan"))
    assert why.required and why.id != again.id and is_settled(db, content)
    assert events_of(talk(questions=[{"label": "Why?"}]))[0].questions[0].id == why.id


def test_null_takes_away_and_silence_keeps(db):
    stored(db, questions=(EventQuestion("q1", "Diet"),), attendee_info="hunter2", host="Us")
    imported(db, talk(questions=None, attendeeInfo=None))
    event = event_store.get(db, "talk")
    assert (event.questions, event.attendee_info, event.host) == ((), "", "Us")


def test_a_long_consent_needs_no_room_in_a_result():
    consent = {"label": '"' * 500, "type": "consent"}
    assert events_of(talk(questions=[consent]))[0].questions[0].type == "consent"
    assert (
        "too long for an agent" in problem_of(talk(questions=[consent | {"type": "text"}])).message
    )


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("opensAt", "2031-03-08 14:00", "must open (2031-03-08 14:00) before it closes"),
        ("opensAt", "soon", "not a valid date"),
        ("summaryFormat", "html", "plain or markdown"),
        ("attendeeInfo", "x" * 2001, "the limit is 2,000"),
        ("questions", [DIET] * 21, "at most 20"),
        ("questions", [DIET, {}], "Question 2 has no words"),
        ("questions", [{"label": "x" * 501, "type": "consent"}], "limit of 500"),
        ("questions", [DIET | {"id": "a b"}], "The ID of question 1"),
        ("questions", [DIET | {"id": "a"}] * 2, 'earlier one, "a"'),
        ("questions", [DIET | {"type": "date"}], "text, choice, choices or consent"),
        ("questions", [DIET | {"type": "text"}], "takes no options"),
        ("questions", [DIET | {"type": "choices", "options": []}], "needs options"),
        ("questions", [DIET | {"options": "a,b"}], "must be a list"),
        ("questions", [DIET | {"options": ["a", " "]}], "1 to 200"),
        ("questions", [DIET | {"options": ["a", "a"]}], '"a" twice'),
        ("questions", [DIET | {"options": [["a"]]}], "not a list or an object"),
        ("questions", [DIET | {"required": "maybe"}], "neither yes nor no"),
    ],
)
def test_a_bad_value_is_refused_by_its_column(column, value, words):
    problem = problem_of(talk(**{column: value}))
    assert (problem.row, problem.column) == (1, column)
    assert words in problem.message


def test_a_link_that_will_not_work_is_named_and_the_text_kept():
    content = talk(summary="[Click](javascript:alert(1))")
    assert "shown as text. Rows: 1" in notes_of(content)
    assert events_of(content)[0].summary == "[Click](javascript:alert(1))"
    assert notes_of(talk(summary=MARKDOWN)) == ""


def test_no_new_event_takes_the_short_address_of_a_stored_one_as_its_id(db):
    stored(db, slug="spring")
    with pytest.raises(ImportRefused, match="short address"):
        imported(db, talk(id="spring", title="Other", startsAt="2031-05-01"))
