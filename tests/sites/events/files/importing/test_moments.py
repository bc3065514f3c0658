import pytest

from support.event_files import events_of, problem_of, problems_of, times_of


def table(*starts):
    return "title;start\n" + "".join(f"Talk {n};{start}\n" for n, start in enumerate(starts))


@pytest.mark.parametrize(
    "written",
    [
        "2031-03-25T19:30",
        "2031-03-25 19:30:00.000",
        "2031-03-25T11:30:00Z",
        "2031-03-25T06:30-05:00",
        "2031-03-25 12:30 +0100",
        "2031-03-25 19:30 (GMT+8)",
        "20310325T193000",
        "2031/3/25 下午 07:30:00",
        "2031/03/25（二）19:30",
        "2031年3月25日 星期二 晚上7點半",
        "民國120年3月25日 19時30分",
        "120/03/25 19:30",
        "２０３１／３／２５　１９：３０",
        "25.03.2031 19.30 Uhr",
        "25/03/2031 19h30",
        "Di., 25. März 2031, 19:30",
        "mardi 25 mars 2031 à 19h30",
        "25-Mar-31 19:30",
        "3/25/2031 7:30 PM",
        "3/25/31 7:30pm",
        "Tuesday, March 25th, 2031 at 7:30 p.m.",
        "47932.8125",
    ],
)
def test_start_is_read_however_it_is_written(written):
    (event,) = events_of(table(written))
    assert event.starts_at.isoformat() == "2031-03-25T19:30:00+08:00"


@pytest.mark.parametrize(
    ("written", "start", "end"),
    [
        ("09:00-11:00", "25T09:00", "25T11:00"),
        ("2-4pm", "25T14:00", "25T16:00"),
        ("11-1pm", "25T11:00", "25T13:00"),
        ("10am to noon", "25T10:00", "25T12:00"),
        ("下午2:00～4:30", "25T14:00", "25T16:30"),
        ("上午10:00-12:00", "25T10:00", "25T12:00"),
        ("上午9:00-下午5:00", "25T09:00", "25T17:00"),
        ("22:00–24:00", "25T22:00", "26T00:00"),
        ("12:30 AM", "25T00:30", "25T02:30"),
        ("中午12點", "25T12:00", "25T14:00"),
        ("0.75", "25T18:00", "25T20:00"),
    ],
)
def test_time_column_gives_a_start_or_a_range(written, start, end):
    (event,) = events_of(f"標題;日期;時間\nTalk;2031/3/25;{written}\n")
    assert times_of(event) == (f"2031-03-{start}:00+08:00", f"2031-03-{end}:00+08:00")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("日期,開始時間,結束時間", "2031/3/25,9:00,17:00"),
        ("Start Date,Start Time,End Date,End Time", "3/25/2031,9:00 AM,3/25/2031,5:00 PM"),
        ("date,time,end", "2031-03-25 00:00:00,09:00,17:00"),
    ],
)
def test_dates_and_times_in_separate_columns_are_joined(header, cells):
    (event,) = events_of(f"title,{header}\nTalk,{cells}\n")
    assert times_of(event) == ("2031-03-25T09:00:00+08:00", "2031-03-25T17:00:00+08:00")


def test_bare_day_is_an_all_day_event_and_a_bare_deadline_its_end():
    (event,) = events_of("title,date,deadline\nFair,2031-03-25,2031-03-20\n")
    assert event.all_day
    assert times_of(event) == ("2031-03-25T00:00:00+08:00", "2031-03-25T23:59:59+08:00")
    assert event.deadline.isoformat() == "2031-03-20T23:59:59+08:00"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("2031-02-30", "not a valid date"),
        ("2031-03-25 25:00", "not a valid date"),
        ("2031-03-25 7", "not a valid date"),
        ("2031-03-25 19:00 EST", "not a valid date"),
        ("2031-03-25 13:00 am", "not a valid date"),
        ("2031-03-25 or 2031-03-26", "not a valid date"),
        ("3月25日 19:00", "not a valid date"),
        ("19:00", "no date"),
        ("0031-03-25", "year 31"),
        ("9999-12-31 23:00", "year 9999"),
        ("2031/3/25 (三)", "weekday"),
        ("2031-03-25 11:00-01:00", "before the start"),
        ("25/03/31", "ambiguous"),
    ],
)
def test_doubtful_start_is_refused_with_its_cause(written, cause):
    assert cause in problem_of(table(written)).message


def test_ambiguous_day_and_month_are_asked_about_once():
    problem = problem_of(table("03/04/2031", "05/06/2031"))
    assert (problem.row, problem.column, problem.option) == (2, "start", "day_order")


@pytest.mark.parametrize(
    ("other", "options", "month"),
    [
        ("25/04/2031", {}, 4),
        ("04/25/2031", {}, 3),
        ("05/05/2031", {"day_order": "dmy"}, 4),
        ("05/05/2031", {"day_order": "mdy"}, 3),
    ],
)
def test_one_clear_date_or_the_option_settles_the_column(other, options, month):
    assert events_of(table("03/04/2031", other), **options)[0].starts_at.month == month


def test_clear_date_in_another_column_settles_one_that_has_none():
    (event,) = events_of("title,start,deadline\nTalk,03/04/2031,28/03/2031\n")
    assert event.starts_at.month == 4


def test_column_that_mixes_both_orders_is_refused():
    assert "mixes" in problem_of(table("25/04/2031", "04/26/2031")).message


def test_date_that_contradicts_the_option_is_refused():
    assert problem_of(table("04/25/2031"), day_order="dmy").row == 2


def test_local_time_that_the_clocks_skip_or_repeat_is_refused():
    starts = table("2031-03-30 02:30", "2031-10-26 02:30")
    skipped, repeated = problems_of(starts, timezone="Europe/Berlin")
    assert "does not exist" in skipped.message
    assert "2031-10-26T02:30:00+02:00 or 2031-10-26T02:30:00+01:00" in repeated.message


def test_default_length_is_two_real_hours_across_daylight_saving():
    (event,) = events_of(table("2031-03-30 01:00"), timezone="Europe/Berlin")
    assert event.ends_at.isoformat() == "2031-03-30T04:00:00+02:00"


@pytest.mark.parametrize(
    ("zone", "offset"),
    [("europe/berlin", "+02:00"), ("Eastern Standard Time", "-04:00"), ("UTC+9", "+09:00")],
)
def test_zone_column_takes_the_usual_names(zone, offset):
    (event,) = events_of(f"title,start,時區\nTalk,2031-07-01 19:00,{zone}\n")
    assert event.starts_at.isoformat() == f"2031-07-01T19:00:00{offset}"


@pytest.mark.parametrize("zone", ["Mars/Olympus", "EST", "../../etc/passwd", "Asia"])
def test_unknown_zone_is_refused_in_a_cell_and_as_the_option(zone):
    assert problem_of(f"title,start,tz\nTalk,2031-07-01,{zone}\n").column == "tz"
    assert problem_of(table("2031-07-01"), timezone=zone).option == "timezone"
