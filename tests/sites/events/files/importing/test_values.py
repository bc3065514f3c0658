import re

import pytest

from handrail_sites.events.event import ID_PATTERN
from support.event_files import events_of, problem_of


def table(column, cell):
    return f'title;start;{column}\nTalk;2031-03-08;"{cell}"\n'


@pytest.mark.parametrize(
    "written",
    ["1200", "1,200", "1.200", "1 200", "1'200", "１２００人", "1200.0", "1.200,00", "1.2E+03"],
)
def test_seats_are_read_however_they_are_written(written):
    assert events_of(table("seats", written))[0].capacity == 1200


@pytest.mark.parametrize(
    ("column", "written", "expected"),
    [
        ("名額", "不限", {"capacity": None}),
        ("名額", "0", {"capacity": 0}),
        ("費用", "免費", {"price": "free", "fee": ""}),
        ("費用", "NT$0", {"price": "free", "fee": ""}),
        ("price", "0,00 €", {"price": "free", "fee": ""}),
        ("price", "Paid", {"price": "paid", "fee": ""}),
        ("fee", "12,50 €", {"price": "paid", "fee": "12,50 €"}),
        ("fee", "早鳥 300／一般 500", {"price": "paid", "fee": "早鳥 300／一般 500"}),
        ("fee", "300-500", {"price": "paid", "fee": "300-500"}),
        ("難度", "入門", {"level": "beginner"}),
        ("level", "ADVANCED", {"level": "advanced"}),
        ("城市", "臺北", {"location": "taipei"}),
        ("city", "Berlin", {"location": "berlin"}),
        ("狀態", "已取消", {"status": "cancelled"}),
        ("venue", "Hall\r\nBcc: x@example.com", {"venue": "Hall, Bcc: x@example.com"}),
        ("venue", "\x1b[1mCafe\u0301\xa0Luna\x1b[0m\0", {"venue": "Café Luna"}),
        ("說明", "One\r\n\r\nTwo", {"summary": "One\n\nTwo"}),
    ],
)
def test_cell_states_its_field(column, written, expected):
    (event,) = events_of(table(column, written))
    assert {field: getattr(event, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("column", "written"),
    [
        *[("seats", cell) for cell in ("-5", "12.5", "1,20", "20-30", "NaN", "1e99", "1000001")],
        *[("price", cell) for cell in ("ask", "-5", "NT$-5", "(300)", "#DIV/0!", "inf")],
        ("fee", "Free for the first 20"),
        ("fee", "免費（限 30 人）"),
        ("venue", "#REF!"),
        ("venue", "x" * 301),
        ("level", "expert"),
        ("status", "maybe"),
    ],
)
def test_doubtful_cell_is_refused(column, written):
    problem = problem_of(table(column, written))
    assert (problem.row, problem.column) == (2, column)


def test_id_that_could_not_stand_in_a_url_gets_a_lasting_one_that_can():
    ids = [events_of(table("編號", written))[0].id for written in ("活動/1", "活動/1", "活動/2")]
    assert ids[0] == ids[1] != ids[2]
    assert re.match(ID_PATTERN, ids[0])


def test_a_venue_with_a_joined_emoji_keeps_its_last_comma():
    (event,) = events_of('title,start,venue\nTalk,2031-03-08 14:00,"👩\u200d🔬 Lab,"\n')
    assert event.venue == "👩\u200d🔬 Lab,"
