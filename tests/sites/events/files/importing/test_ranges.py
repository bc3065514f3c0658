"""A start and an end in one cell, or a start and a length."""

import pytest

from support.event_files import events_of, notes_of, problem_of


def table(written):
    return f'title,date\nTalk,"{written}"'


def span_of(text):
    (event,) = events_of(text)
    return f"{event.starts_at:%Y-%m-%d %H:%M} {event.ends_at:%m-%d %H:%M}"


@pytest.mark.parametrize(
    "written",
    [
        "2031/03/25~2031/03/27",
        "March 25, 2031 → March 27, 2031",
        "March 25-27, 2031",
        "25.–27.03.2031",
        "2031.3.25-27",
        "2031.03.25-03.27",
        "2031年3月25日至27日",
        "3/25/2031 - 3/27/2031",
    ],
)
def test_range_of_days_covers_both(written):
    assert span_of(table(written)) == "2031-03-25 00:00 03-27 23:59"


@pytest.mark.parametrize(
    ("written", "span"),
    [
        ("2031/03/25 19:00(+0800) ~ 2031/03/25 21:30(+0800)", "2031-03-25 19:00 03-25 21:30"),
        ("2031-03-25 6p-9p", "2031-03-25 18:00 03-25 21:00"),
        ("2031-03-25 10pm-2am", "2031-03-25 22:00 03-26 02:00"),
        ("2031-03-25 22:00-01:00", "2031-03-25 22:00 03-26 01:00"),
        ("Dec 30 - Jan 2, 2032", "2031-12-30 00:00 01-02 23:59"),
        ("Tuesday - March 25, 2031 7PM–", "2031-03-25 19:00 03-25 21:00"),
        ("2031-03-25 19:00 -0500", "2031-03-26 08:00 03-26 10:00"),
    ],
)
def test_cell_gives_its_start_and_end(written, span):
    assert span_of(table(written)) == span


def test_end_taken_for_the_next_day_is_noted():
    assert "next day. Rows: 2 (Talk)" in notes_of(table("2031-03-25 22:00-01:00"))


@pytest.mark.parametrize(
    "written", ["2031/3/25、3/27", "March 25 & 27, 2031", "March 25 - February 27, 2031"]
)
def test_list_of_days_or_a_slip_is_no_range(written):
    assert problem_of(table(written)).row == 2


@pytest.mark.parametrize(
    ("column", "written"),
    [
        ("duration", "1h30"),
        ("duration", "1.5 hours"),
        ("Duration (min)", "90"),
        ("時長", "1小時半"),
    ],
)
def test_duration_gives_the_end(column, written):
    text = f"title,start,{column}\nTalk,2031-03-25 19:00,{written}"
    assert span_of(text) == "2031-03-25 19:00 03-25 20:30"
