"""Rows that may or may not be an event that is already there."""

import pytest

from handrail_sites.events import event_store
from support.reimporting import counts, imported, is_settled, questions_of

TALK = "title,start,venue\nTalk,2031-03-08 14:00,Hall\n"
CORRECTIONS = [("Talk", "Better talk"), ("14:00", "15:30"), ("Hall", "Roof")]
NUMBERS = ["1", "001", "1.0", "#1", "No. 1", "1.", "(1)", "１", "第1場"]


def numbered(*rows, first=1):
    return "id,title,start\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows, first))


def titles(db):
    return {event.id: event.title for event in event_store.every(db)}


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize(("similar", "result"), [("update", (0, 1, 0)), ("add", (1, 0, 0))])
def test_corrected_row_is_asked_about_once(db, correction, similar, result):
    (event,) = imported(db, TALK).new
    corrected = TALK.replace(*correction)
    (question,) = questions_of(db, corrected)
    assert [each.event for each in question.candidates] == [event]
    assert counts(imported(db, corrected, similar)) == result
    assert is_settled(db, corrected)


@pytest.mark.parametrize(
    "rows",
    [
        "Talk,2031-03-09 14:00,Hall",
        "Walk,2031-03-08 14:00,Park",
        "Walk,2031-03-08 16:00,Hall",
        "Talk,2031-03-08 19:00,Hall\nTalk,2031-03-08 14:00,Hall",
    ],
    ids=["another day", "only the start", "only the place", "claimed by another row"],
)
def test_row_that_resembles_no_free_event_is_new(db, rows):
    imported(db, TALK)
    assert len(imported(db, f"title,start,venue\n{rows}\n").new) == 1


def test_repeated_row_makes_one_event(db):
    assert counts(imported(db, TALK + "Talk,2031-03-08 14:00,Hall\n")) == (1, 0, 0)


def test_one_answer_for_all_does_not_choose_between_equally_likely_events(db):
    imported(db, TALK + "Talk,2031-03-08 19:00,Hall\n")
    (question,) = questions_of(db, TALK.replace("14:00", "16:00"), "update")
    assert len(question.candidates) == 2


def test_answer_about_a_bare_day_is_remembered(db):
    imported(db, TALK)
    bare = TALK.replace(" 14:00", "")
    assert counts(imported(db, bare, "update")) == (0, 0, 1)
    assert is_settled(db, bare)


@pytest.mark.parametrize("number", NUMBERS)
def test_second_sheet_with_the_same_numbers_replaces_nothing(db, number):
    spring = f"id,title,start\n{number},Talk,2031-03-08 14:00\n"
    autumn = f"id,title,start\n{number},Walk,2031-10-04 09:00\n"
    (talk,) = imported(db, spring).new
    assert len(questions_of(db, autumn)) == 1
    (walk,) = imported(db, autumn, "add").new
    assert is_settled(db, spring) and is_settled(db, autumn)
    imported(db, autumn.replace("Walk", "Hike"))
    assert titles(db) == {talk.id: "Talk", walk.id: "Hike"}


@pytest.mark.parametrize(
    ("id", "row"),
    [("1", "Talk,2031-10-04"), ("1", "Walk,2031-03-08 09:00"), ("talk-1", "Walk,2031-10-04")],
)
def test_id_is_believed_unless_it_is_a_number_with_another_title_and_day(db, id, row):
    imported(db, f"id,title,start\n{id},Talk,2031-03-08 14:00\n")
    assert counts(imported(db, f"id,title,start\n{id},{row}\n")) == (0, 1, 0)


@pytest.mark.parametrize(("old", "new"), [("001", "1"), ("1", "1.0"), ("#1", "01")])
def test_reformatted_number_does_not_hide_a_move_to_another_day(db, old, new):
    imported(db, f"id,title,start\n{old},Talk,2031-03-08\n")
    moved = f"id,title,start\n{new},Talk,2031-03-15\n"
    assert len(questions_of(db, moved)) == 1
    assert counts(imported(db, moved, "update")) == (0, 1, 0)
    assert is_settled(db, moved)


@pytest.mark.parametrize("similar", ["update", "add"])
@pytest.mark.parametrize("names", ["ABC", "AAA"], ids=["own titles", "one title"])
def test_row_inserted_above_numbered_rows_moves_no_event(db, similar, names):
    first, *rest = (f"{name},2031-03-0{day} 14:00" for day, name in enumerate(names, 1))
    imported(db, numbered(*rest))
    assert questions_of(db, numbered(first, *rest))
    assert counts(imported(db, numbered(first, *rest), similar)) == (1, 0, 2)
    assert is_settled(db, numbered(first, *rest))


@pytest.mark.parametrize("id", ["talk", "1", "春季"])
def test_giving_an_id_to_a_row_updates_its_event_from_then_on(db, id):
    (event,) = imported(db, TALK).new
    named = f"id,title,start,venue,seats\n{id},Talk,2031-03-08 14:00,Hall,9\n"
    assert counts(imported(db, named)) == (0, 1, 0)
    imported(db, f"id,title\n{id},Renamed\n")
    assert titles(db) == {event.id: "Renamed"}


def test_another_id_for_an_event_that_has_one_is_asked_about(db):
    imported(db, "id,title,start\n春季,Talk,2031-03-08\n")
    assert len(questions_of(db, "id,title,start\ntalk,Talk,2031-03-08\n")) == 1
