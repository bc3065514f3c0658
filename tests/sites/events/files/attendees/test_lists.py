"""Lists of attendees as people and form services write them."""

from dataclasses import replace

import pytest

from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees import read_attendees
from handrail_sites.events.files.importing import ImportRefused
from handrail_sites.events.questions import EventQuestion
from support.event_files import NOW, workbook

QUESTIONS = (
    EventQuestion("diet", "Your diet?", "choice", ("Any", "Vegan")),
    EventQuestion("topics", "Topics", "choices", ("Web", "Web, mobile", "AI")),
    EventQuestion("badge", "Name (for the badge)"),
    EventQuestion("photos", "Photos", "consent"),
)
EVENT = Event("talk", "Talk", NOW, NOW, "UTC", price="paid", questions=QUESTIONS)
ADA = ("Ada Example", "ada@example.org")


def read(content, event=EVENT):
    notices = []
    people = read_attendees(
        content.encode() if isinstance(content, str) else content, event, notices
    )
    return people, "\n".join(notice.message for notice in notices)


def who(content):
    return [(each.name, each.email) for each in read(content)[0]]


def problems(content):
    with pytest.raises(ImportRefused) as refused:
        read(content)
    return [str(problem) for problem in refused.value.problems]


@pytest.mark.parametrize(
    "content",
    [
        "Timestamp,Email Address,What is your name?\n1,ada@example.org,Ada Example",
        "Timestamp,Username,Name / Nickname\n1,ada@example.org,Ada Example",
        "時間戳記,使用者名稱,姓名或暱稱\n1,ada@example.org,Ada Example",
        "Spring list\n\nFirst Name;Last Name;E-mail\nAda;Example; ada@example.org ",
        "ID,Email,Name,Name2,Email2\n1,anonymous,,Ada Example,ada@example.org",
        "訂購人Email,參加人姓名,參加人Email\nbo@example.org,Ada Example,ada@example.org",
        "姓名 Name *\t1. 電子郵件 (Email)\nAda Example\tａｄａ＠example.org",
        "Name (emergency),Name,Company name,Email\nBo,Ada Example,X,Ada <ada@example.org>",
        "nickname,first_name,last_name,email\nA,Ada,Example,mailto:ada@example.org",
        "name,email,paid\nAda Example,ada@example.org,TRUE\n,,FALSE\nname,email,paid\nTotal,,1",
        "name,email\nAda Example,ada@example.org".encode("utf-16"),
    ],
)
def test_the_attendee_is_found_under_any_services_headings(content):
    assert who(content) == [ADA]


def test_a_chinese_name_is_joined_family_first():
    assert who("姓氏,名字\n王,小明\n") == [("王小明", "")]


def test_a_list_without_addresses_says_so_and_names_what_it_ignored():
    people, notes = read("name,Where to write\nAda,ada@example.org\n")
    assert people[0].email == ""
    assert "without an address" in notes and "ignored: Where to write" in notes


def test_a_line_under_the_table_does_not_become_an_attendee_unnoticed():
    table = "name,email\nAda,ada@example.org\n"
    assert "each is a person. Rows: 3 (As of Monday)" in read(table + "As of Monday\n")[1]
    assert problems(table + "```\n") == ["row 3, column name: The name is missing."]


def test_only_a_workbooks_first_list_is_read():
    data = workbook(Notes=[["Hello"]], Coming=[["name", "email"], ADA], Gone=[["name"], ["Bo"]])
    assert who(data) == [ADA] and 'sheet "Coming"' in read(data)[1]


def test_those_who_are_not_coming_are_left_out_aloud():
    people, notes = read("name,status\nA,approved\nB,pending_approval\nC,已取消\nD,VIP\nE,paid\n")
    assert [(each.name, each.paid) for each in people] == [("A", False), ("D", False), ("E", True)]
    assert "left out. Rows: 3 (B), 4 (C)" in notes and "as coming. Rows: 5 (VIP)" in notes


def test_payment_is_read_only_for_an_event_with_a_fee():
    content = "name,繳費狀態\nA,已繳費\nB,未繳費\nC,\nD,✓\n"
    assert [each.paid for each in read(content)[0]] == [True, False, False, True]
    assert not any(each.paid for each in read(content, replace(EVENT, price="free"))[0])


@pytest.mark.parametrize("price", ["free", "paid"])
def test_a_refund_in_the_column_of_payments_gives_no_seat(price):
    content = "聯絡人 姓名,票券付款狀態\nA,pending\nB,refunded\nC,cancelled\nD,free\n"
    people, notes = read(content, replace(EVENT, price=price))
    assert [(each.name, each.paid) for each in people] == [("A", False), ("D", price == "paid")]
    assert "left out. Rows: 3 (B), 4 (C)" in notes


def test_a_username_elsewhere_and_a_withheld_address_are_no_addresses():
    assert (
        who("Name,Username\nAda,ada\n") == who("Name,Email\nAda,Info Requested\n") == [("Ada", "")]
    )


def test_columns_answer_questions_but_never_a_consent():
    header = "Name (for the badge),Name,2. your diet *,topics,Photos\n"
    (ada,), notes = read(header + """'=1,Ada,vegan,"ai, Web, mobile",yes""")
    assert ada.name == "Ada"
    assert {each.id: each.value for each in ada.answers} == {
        "diet": "Vegan",
        "topics": ("Web, mobile", "AI"),
        "badge": "=1",
    }
    assert 'Only the person can consent, so the column "Photos"' in notes


def test_every_bad_cell_is_named_at_once():
    rows = [
        ",a@example.org,,,",
        "B,b@,X,,",
        "C,,,Fish,AI; Cats",
        "#REF!,,,,",
        "D" * 81,
        "E,,,,,more",
    ]
    found = problems("\n".join(["name,email,paid,diet,topics", *rows]))
    assert [each.split(": ")[0] for each in found] == [
        "row 2, column name",
        "row 3, column email",
        "row 3, column paid",
        "row 4, column diet",
        "row 4, column topics",
        "row 5, column name",
        "row 6, column name",
        "row 7, column 6",
    ]
    assert '"Fish" is not among the options (Any, Vegan)' in found[3]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "not a spreadsheet"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"PK\x03\x04", "damaged"),
        ("Ada,ada@example.org\n", 'No column is named "name"'),
        ("name\n" + "A\n" * 10_001, "limit of 10,000 rows"),
        (b"a" * (10 * 2**20 + 1), "limit of 10 MB"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_what_is_no_list_is_refused_with_the_cause(content, words):
    (problem,) = problems(content)
    assert words in problem
