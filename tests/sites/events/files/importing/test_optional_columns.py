"""Columns that other sheets use for other things: read where they can be, and never a refusal."""

import json

import pytest

from support.commands import run
from support.event_files import events_of, notes_of, problem_of, workbook
from support.organising import organiser, upload
from support.reimporting import imported, is_settled

TALK = {"id": "talk", "title": "Talk", "startsAt": "2031-03-08 14:00"}


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("host", "x" * 121, "the limit is 120"),
        ("host", [{"name": "A"}], "not a list or an object"),
        ("slug", {"current": "talk"}, "not a list or an object"),
        ("mapUrl", "javascript:alert(1)//https://example.org", "not a link to a map"),
        ("Map link", "https://[", "not a link to a map"),
        ("Per person", "NT$500", "whole number of seats"),
        ("perPerson", 0, "from 1 to"),
        ("報名開始", "即日起", "not a valid date"),
        ("Registration opens", "2031-03-08 14:00", "before it closes"),
    ],
)
def test_a_bad_value_costs_only_its_column_and_the_note_says_why(column, value, cause):
    sound = TALK | {"publicContact": "hi@example.org"}
    content = json.dumps([sound | {column: value}])
    assert events_of(content) == events_of(json.dumps([sound]))
    (note,) = notes_of(content).splitlines()
    assert note.startswith(f'The column "{column}" was ignored, because of row 1.')
    assert cause in note


@pytest.mark.parametrize(
    "content",
    [
        "title,start,host,主辦單位\nTalk,2031-03-08,Ada,Club\n",
        "title,start,host\nTalk,2031-03-08,Ada\nTalk,2031-03-08,Bo\n",
        "title,start,host\nTalk,2031-03-08,Ada\n,,Still looking for one\n",
        "title,start,活動 Host\nTalk,2031-03-08,Ada\n",
        workbook(
            Events=[["title", "start"], ["Talk", "2031-03-08"]], Team=[["id", "host"], [1, "Ada"]]
        ),
    ],
    ids=["two columns", "a row for each host", "a remark", "in two languages", "another sheet"],
)
def test_a_file_that_is_sound_without_its_hosts_is_imported_without_them(content):
    assert events_of(content) == events_of("title,start\nTalk,2031-03-08\n")
    assert "ignored" in notes_of(content)


def test_a_file_with_a_fault_of_its_own_is_refused_for_that_alone():
    assert problem_of("title,start,map link\nTalk,someday,Hall 2\n").column == "start"


@pytest.mark.parametrize("questions", ["Ask Ada", 3, ["Diet?"], [{"label": "A", "kind": "text"}]])
def test_another_programs_questions_are_ignored_aloud(questions):
    content = json.dumps([TALK | {"questions": questions}])
    assert events_of(content)[0].questions == ()
    assert notes_of(content).startswith('"questions" was ignored')


def test_a_planning_sheets_contacts_are_not_published():
    (event,) = events_of("title,start,Contact,聯絡方式,參加者資訊\nTalk,2031-03-08,0912,0912,Ada\n")
    assert (event.contact, event.attendee_info) == ("", "")


@pytest.mark.parametrize(
    "rows",
    [
        "b,B,2031-03-09,spring,Us",
        "b,B,2031-03-09,a,Us",
        "b,B,2031-03-09,https://example.org/x,Us",
        "b,B,2031-03-09,x,Us\nc,C,2031-03-10,x,Us",
        "b,B,2031-03-09,,Us\nc,C,2031-03-10,b,Us",
    ],
)
def test_no_event_gets_an_address_that_is_taken_or_misshapen(db, rows):
    header = "id,title,start,slug,host\n"
    imported(db, header + "a,A,2031-03-08,spring,\n")
    db.exec_driver_sql("INSERT INTO event_slugs VALUES ('spring', 'a')")
    plan = imported(db, header + rows)
    assert {(event.slug, event.host) for event in plan.new} == {(None, "Us")}
    (note,) = plan.notices
    assert note.message.startswith('The column "slug" was ignored')
    assert is_settled(db, header + rows)


def test_the_command_and_the_preview_both_say_what_was_given_up(site, tmp_path):
    content = "title,start,slug\nTalk,2031-03-08,two words\n"
    (file := tmp_path / "events.csv").write_text(content)
    assert "small letters and digits" in upload(organiser(site), content).response.text
    done = run("events", "import", file, "--db", tmp_path / "new.db")
    assert done.status == 0 and "small letters and digits" in done.errors
