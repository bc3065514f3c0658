import codecs
import random

import pytest

from handrail_sites.events.files.importing import ImportRefused, limits
from support.event_files import events_of, problem_of, problems_of, rows_of, times_of

CLEAN = (
    "title,starts_at,venue,capacity\n"
    '讀書會,2031-03-08 14:00,"河畔教室, 2 樓",30\n'
    "Rust Night,2031-04-02 19:00,,\n"
)
ORDINARY = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";").replace("; 2", ", 2"),
    "tabs": CLEAN.replace(",", "\t").replace("\t 2", ", 2"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";").replace("; 2", ", 2"),
    "spaces after separators": CLEAN.replace(",", ", ").replace(",  2", ", 2"),
    "title above the header": "Event,,,\nSpring; summer; autumn\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n   \n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "header repeated": CLEAN + CLEAN,
    "header in words": CLEAN.replace("title,starts_at", " TITLE ,Starts At"),
    "header in Chinese": CLEAN.replace("title,starts_at,venue", "活動名稱,開始時間,地點"),
    "header in both": CLEAN.replace("title", "活動名稱 Title*").replace("capacity", "名額（人）"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "big5": CLEAN.encode("cp950"),
    "big5 with its header": CLEAN.replace("title", "活動名稱").encode("cp950"),
}


@pytest.mark.parametrize("saved", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_file_gives_the_same_events_as_a_clean_one(saved):
    assert events_of(saved) == events_of(CLEAN)


def test_what_is_missing_gets_its_default():
    first, second = events_of(CLEAN)
    assert (first.title, first.venue, first.capacity) == ("讀書會", "河畔教室, 2 樓", 30)
    assert times_of(second) == ("2031-04-02T19:00:00+08:00", "2031-04-02T21:00:00+08:00")
    assert (second.price, second.capacity, second.location) == ("free", None, None)
    assert second.closes_at == second.starts_at


def test_organiser_is_told_of_ignored_columns():
    notices = []
    rows_of(CLEAN.replace("capacity", "capcity"), notices=notices)
    assert [notice.message for notice in notices] == [
        "These columns are not known and were ignored: capcity"
    ]


def test_every_problem_is_reported_with_its_row_and_column():
    problems = problems_of(
        "Programme\n\nName,Start,End,Seats,程度\n"
        "Good,2031-05-01 10:00,,10,\n"
        "Backwards,2031-05-02 10:00,2031-05-02 09:00,lots,\n"
        ",2031-05-03 10:00,,,\n"
        "Odd,soon,,,expert\n"
    )
    assert [(problem.row, problem.column) for problem in problems] == [
        (5, "Seats"),
        (5, "End"),
        (6, "Name"),
        (7, "Start"),
        (7, "程度"),
    ]


def test_list_of_problems_is_capped_and_says_so():
    with pytest.raises(ImportRefused) as refused:
        rows_of("title,start\n" + "Talk,soon\n" * 1000)
    assert (len(refused.value.problems), refused.value.more) == (200, True)


def test_messages_carry_no_terminal_codes_from_the_file():
    assert "\x1b" not in str(problem_of("title,start\nTalk,\x1b[2Jsoon\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "picture"),
        (random.Random(1).randbytes(5000), "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), ".xls"),
        ("what,start\nTalk,2031-03-08\n", 'No column is named "title"'),
        ("title,venue\nTalk,Hall\n", 'No column is named "starts_at"'),
        ('title,start\n"Talk,2031-03-08\nOther,2031-03-09\n', "quotation mark"),
        ("title,start,venue\nTalk,2031-03-08,Hall, 2F\n", "more cells than the header"),
        ("title,start\n" + "x" * 200_000 + ",2031-03-08\n", "too long"),
        ("title,start\n" + "," * 2_000_000, "too long"),
        ("title,name,start\nTalk,Ada,2031-03-08\n", "given twice"),
        ("title,start,seats\nTalk,2031-03-08,1\nTalk,2031-03-08,2\n", "Row 2 describes"),
        ("id,title,start\na,One,2031-03-08\na,Two,2031-03-08\n", "Row 2 describes"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_file_is_refused_with_its_cause(content, cause):
    assert cause in problem_of(content).message


def test_file_past_the_size_limit_is_refused():
    assert "50 MB" in problem_of(bytes(limits.MAX_BYTES + 1)).message


def test_rows_are_counted_before_any_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert "limit of 3 rows" in problem_of("title,start\n" + "Talk,soon\n" * 4).message
    assert len(problems_of("title,start\n" + "Talk,soon\n" * 3)) == 3


def test_place_and_address_make_one_venue():
    (event,) = events_of("title,start,地點,地址\nTalk,2031-03-08,松菸,光復南路 133 號\n")
    assert event.venue == "松菸, 光復南路 133 號"


def test_progress_ends_at_the_number_of_rows():
    calls = []
    rows_of(CLEAN, progress=lambda done, total: calls.append((done, total)))
    assert calls[-1] == (2, 2)
