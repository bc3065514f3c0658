from datetime import date, datetime, time

import pytest
from openpyxl.utils.datetime import MAC_EPOCH

from handrail_sites.events.files.importing import limits
from support.event_files import events_of, problem_of, problems_of, repacked, rows_of, workbook

SHEET = "xl/worksheets/sheet1.xml"
HEADER = ["title", "start", "seats"]
SMALL = workbook(Events=[HEADER, ["Talk", "2031-03-08 14:00", 30]])


@pytest.mark.parametrize("epoch", [None, MAC_EPOCH])
def test_typed_cells_give_the_same_events_as_text(epoch):
    def set_epoch(book):
        book.epoch = epoch or book.epoch

    rows = [
        ["社群活動"],
        [],
        [None, "編號", "活動名稱", "日期", "時間", "結束時間", "費用", "名額"],
        [
            None,
            7,
            2048,
            date(2031, 3, 4),
            time(14, 10),
            datetime.fromisoformat("2031-03-04 17:20"),
            12.5,
            30.0,
        ],
    ]
    text = "id,title,start,end,fee,seats\n7,2048,2031-03-04 14:10,2031-03-04 17:20,12.5,30\n"
    assert events_of(workbook(set_epoch, Events=rows), "misnamed.csv") == events_of(text)


def test_problems_have_the_row_numbers_of_the_sheet():
    rows = [[], [], [None, *HEADER], [], [None, "Talk", "2031-03-08", 1.234]]
    problem = problem_of(workbook(Events=rows))
    assert (problem.row, problem.column) == (5, "seats")


def test_error_cell_is_not_taken_for_an_empty_one():
    rows = [[], [None, *HEADER], [None, "Talk", "2031-03-08", "#REF!"]]
    problem = problem_of(workbook(Events=rows))
    assert (problem.row, problem.column) == (3, "seats")
    assert "#REF!" in problem.message


def test_formula_that_was_never_calculated_is_not_taken_for_an_empty_cell():
    problem = problem_of(workbook(Events=[HEADER, ["Talk", "2031-03-08", "=10*3"]]))
    assert (problem.row, problem.column) == (2, "seats")


@pytest.mark.parametrize(
    ("cell", "seats"), [(b"><f>10*3</f><v>30</v>", 30), (b' t="str"><f>""</f><v></v>', None)]
)
def test_calculated_formula_gives_its_result(cell, seats):
    data = repacked(SMALL, {SHEET: lambda xml: xml.replace(b' t="n"><v>30</v>', cell)})
    assert events_of(data)[0].capacity == seats


def test_cell_merged_down_a_column_serves_each_of_its_rows():
    rows = [HEADER, ["One", "2031-03-08", 30], ["Two"], ["Three", "2031-03-09"]]

    def merge(book):
        book["Events"].merge_cells("B2:B3")
        book["Events"].merge_cells("C2:C4")

    events = events_of(workbook(merge, Events=rows))
    assert [(e.starts_at.day, e.capacity) for e in events] == [(8, 30), (8, 30), (9, 30)]


def test_every_visible_sheet_of_events_is_read_and_others_are_named():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    sheets = {name: [HEADER, [name, "2031-03-08"]] for name in ("March", "Old", "April")}
    notices = []
    rows = rows_of(workbook(hide, Notes=[["Bring cake"]], Empty=[], **sheets), notices=notices)
    assert [row.stated["title"] for row in rows] == ["March", "April"]
    assert [notice.values for notice in notices] == [{"name": "Old"}, {"name": "Notes"}]


def test_problem_names_its_sheet_when_there_are_several():
    data = workbook(March=[HEADER, ["One", "2031-03-08"]], April=[HEADER, ["Two", "soon"]])
    assert [problem.column for problem in problems_of(data)] == ["April!start"]


@pytest.mark.parametrize(
    "data",
    [
        SMALL[: len(SMALL) // 2],
        repacked(SMALL, {SHEET: lambda xml: xml[:-40]}),
        repacked(SMALL, {"xl/workbook.xml": lambda _: b""}),
        repacked(SMALL, {SHEET: lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml}),
    ],
    ids=["truncated", "sheet truncated", "no sheets", "entities"],
)
def test_damaged_workbook_is_refused(data):
    assert "not a complete XLSX" in problem_of(data, "events.xlsx").message


def test_zip_bomb_is_refused_before_it_is_unpacked():
    bomb = repacked(SMALL, {SHEET: lambda xml: xml + b" " * 20 * limits.MEGABYTE})
    assert "too large once unpacked" in problem_of(bomb).message


def test_stray_cell_far_from_the_table_is_refused_before_the_gap_is_allocated():
    def stray(book):
        book["Events"]["ZZ8000"] = "x"

    assert "stray cells" in problem_of(workbook(stray, Events=[HEADER])).message


def test_one_long_text_shared_by_many_cells_counts_each_time(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    cells = b'<row><c t="s"><v>0</v></c></row>' * 20 + b"</sheetData>"
    changes = {
        "xl/sharedStrings.xml": lambda _: b"<sst><si><t>%b</t></si></sst>" % (b"x" * 10_000),
        SHEET: lambda xml: xml.replace(b"</sheetData>", cells),
    }
    assert "too large once unpacked" in problem_of(repacked(SMALL, changes)).message
