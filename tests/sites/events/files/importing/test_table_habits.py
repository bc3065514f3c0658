"""Headers, cells and shapes of JSON as organisers and other programs write them."""

import json

import pytest

from support.event_files import events_of, notes_of, problem_of, rows_of, times_of

TALK = {"title": "Talk", "start": "2031-03-25T19:00:00+08:00"}
EVENING = ("2031-03-25T19:00:00+08:00", "2031-03-25T21:00:00+08:00")


def table(columns, cells):
    return f"title,start,{columns}\nTalk,2031-03-25 19:00,{cells}"


@pytest.mark.parametrize(
    "text",
    [
        "Title,Date and Time\nTalk,2031-03-25 19:00",
        "主旨,開始日期,開始時間\nTalk,2031/3/25,下午 07:00:00",
        "Betreff;Beginnt am;Beginnt um\nTalk;25.03.2031;19:00:00",
        "活動名稱 Title,Day,Start\nTalk,Tuesday,2031-03-25 19:00",
        json.dumps({"title": "Programme", "entry": [TALK]}),
        json.dumps({"data": {"edges": [{"node": TALK}]}}),
        json.dumps([{"name": {"text": "Talk"}, "start": {"local": "2031-03-25T19:00"}}]),
        json.dumps([{"name": "Talk", "start": 1932202800000}]),
    ],
)
def test_other_programs_names_and_shapes_give_the_event(text):
    (event,) = events_of(text)
    assert (event.title, times_of(event)) == ("Talk", EVENING)


@pytest.mark.parametrize("price", ["免票入場", "免費入場", "Free admission", "FREE (RSVP)", "NT$0"])
def test_free_in_other_words_is_free(price):
    (event,) = events_of(table("票價", price))
    assert (event.price, event.fee) == ("free", "")


@pytest.mark.parametrize("price", ["Free for members", "會員免費", "Free / $10", "not free"])
def test_free_for_some_is_refused(price):
    assert "is not a price" in problem_of(table("price", price)).message


def test_dashes_and_an_end_at_the_start_state_nothing():
    text = table("end,seats,fee", "2031-03-25 19:00,-,-")
    (event,) = events_of(text)
    assert (times_of(event), event.capacity, event.price) == (EVENING, None, "free")
    assert "taken as empty" in notes_of(text)
    assert "was left out" in notes_of(text)


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("Private", "True"),
        ("Sensitivity", "Confidential"),
        ("私人", "是"),
        ("Public", "no"),
        ("Draft,status", "x,published"),
        ("Private,Cancelled", "yes,yes"),
    ],
)
def test_private_row_is_a_draft_with_a_note(columns, cells):
    assert events_of(table(columns, cells))[0].status == "draft"
    assert "drafts, which visitors cannot see" in notes_of(table(columns, cells))


@pytest.mark.parametrize(
    ("columns", "cells", "stated"),
    [
        ("Cancelled", "yes", {"status": "cancelled"}),
        ("Paid", "Yes", {"price": "paid"}),
        ("Free", "no", {"price": "paid"}),
        ("Paid,Ticket price", "no,300", {"price": "paid", "fee": "300"}),
        ("Private,Public,Cancelled", "no,yes,no", {}),
        ("Published", "2030-12-01", {}),
    ],
)
def test_column_of_yes_and_no_states_only_what_it_is_sure_of(columns, cells, stated):
    (row,) = rows_of(table(columns, cells))
    assert {name: row.stated[name] for name in row.stated.keys() - {"title", "starts_at"}} == stated


def test_html_in_a_description_becomes_text():
    (event,) = events_of(table("description", "<p>Bring a lamp.<br>Or <b>two</b>.</p>"))
    assert event.summary == "Bring a lamp.\nOr two."


def test_rendered_title_shows_no_entities():
    (event,) = events_of(json.dumps([TALK | {"title": {"rendered": "Q&amp;A &#8217;31"}}]))
    assert event.title == "Q&A ’31"


def test_schema_org_event_keeps_its_status_and_price():
    offers = [{"price": 30, "priceCurrency": "EUR"}]
    more = {"@type": "Event", "eventStatus": "https://schema.org/EventCancelled", "offers": offers}
    (row,) = rows_of(json.dumps([TALK | more]))
    assert (row.stated["status"], row.stated["fee"]) == ("cancelled", "EUR 30")


def test_all_day_entry_of_google_ends_the_day_before_its_end():
    days = {"start": {"date": "2031-03-25"}, "end": {"date": "2031-03-26"}}
    item = {"kind": "calendar#event", "summary": "Fair", "description": "Stalls", **days}
    (event,) = events_of(json.dumps({"items": [item | {"status": "tentative"}]}))
    assert (event.title, event.ends_at.day) == ("Fair", 25)
