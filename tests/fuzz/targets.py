"""What `scripts/fuzz` runs. Each target takes bytes and raises on a finding."""

import re
from dataclasses import replace
from datetime import date

from handrail_sites.events.files.attendees import read_attendees
from handrail_sites.events.files.exporting import Publisher, as_calendar, as_csv, as_json
from handrail_sites.events.files.importing import ImportRefused, plan_import
from handrail_sites.events.questions import MAX_ANSWER, EventQuestion
from handrail_sites.events.search.filters import Filters
from handrail_sites.events.search.tokens import needs_of, token_of, tokens_of
from handrail_sites.text.conditions import terms_in
from handrail_sites.text.matching import terms_of
from support.event_files import NOW, calendar, events_of, repacked, rows_of, workbook

TABLE = (
    "id;title;date;time;end;timezone;city;venue;fee;level;seats;deadline;status;all day\n"
    'a;讀書會;2031年3月8日 (六);下午2:00~4:30;;;臺北;"Hall; 2F";NT$1,200;入門;２４;3/7/31;草稿;no\n'
    ";Café;25.03.2031;19h30;2031-10-26T02:30+01:00;Europe/Berlin;;;0;;1.200;47932.5;;\n"
    "b;'=1;Tue, March 25th, 2031;;;UTC+9;;;paid;;不限;25-Mar-31 noon;;\n"
)
CALENDAR = calendar(
    "UID:a SUMMARY:Hack DTSTART;TZID=Own:20310319T190000 DURATION:P1DT2H SEQUENCE:1 "
    "RRULE:FREQ=MONTHLY;BYDAY=WE;BYSETPOS=3;UNTIL=20310601T000000Z EXDATE:20310416T180000Z "
    "RDATE;VALUE=PERIOD:20310320T080000Z/PT1H",
    "UID:a RECURRENCE-ID;RANGE=THISANDFUTURE:20310521T180000Z DTSTART:20310522T100000",
    "UID:b SUMMARY:Fair DTSTART;VALUE=DATE:20310308 DTEND:20310310 RRULE:FREQ=YEARLY;COUNT=2",
    "SUMMARY:Talk DTSTART;TZID=Europe/Berlin:20310330T013000 STATUS:CANCELLED LOCATION:A\\,B",
    head="X-WR-TIMEZONE:Asia/Taipei\nBEGIN:VTIMEZONE\nTZID:Own\nBEGIN:STANDARD\n"
    "DTSTART:20300101T000000\nRRULE:FREQ=YEARLY\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0100\n"
    "END:STANDARD\nEND:VTIMEZONE",
)
SHEET = (
    b'<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>title</t></is></c>'
    b'<c t="str"><v>start</v></c><c t="str"><v>seats</v></c></row>'
    b'<row><c r="A2" t="b"><v>1</v></c><c r="B2" s="1"><v>47932.5</v></c><c><f>1</f><v>1</v></c>'
    b'</row><row><c><v>7</v></c><c t="d"><v>2031-03-08</v></c><c/>'
    b'<c t="e"><v>#N/A</v></c></row></sheetData>'
    b'<mergeCells><mergeCell ref="C2:C3"/></mergeCells></worksheet>'
)
WORKBOOK = workbook(Events=[["title", "start"], ["Talk", date(2031, 3, 8)]])
(EVENT, *_) = events_of(TABLE)
ANNOUNCED = (
    "title,start,host,slug,map link,報名開始,per person,attendee info,summary,summary format\n"
    "Talk,2031-03-08,Us,talk,https://example.org,2031/2/1,2,Wi-Fi,[a](b:c),markdown\n"
)
QUESTIONS = (
    EventQuestion("why", "Why?"),
    EventQuestion("diet", "飲食", "choice", ("葷", "素")),
    EventQuestion("topics", "Topics", "choices", ("Web", "Web, mobile", "AI")),
    EventQuestion("photos", "Photos", "consent"),
)
ASKING = replace(EVENT, price="paid", questions=QUESTIONS)
ATTENDEES = (
    "姓名 Name,First name,Last name,Email,Paid,Status,Why?,1. 飲食,Topics,Photos\n"
    '王小明,,,Ming <ming@example.org>,已繳費,approved,\'=1,素,"AI; Web, mobile",yes\n'
    ",Ada,Example,,no,refunded,,-,Web,\n"
    "Total,,,,1,,,,,\n"
)


def read(data):
    """A file is refused with a message, or gives events that survive export and import."""
    try:
        events = plan_import(None, rows_of(data, "upload")).new[:5]
    except ImportRefused as refused:
        assert refused.problems
        assert all(problem.message for problem in refused.problems)
        return
    as_calendar(events, Publisher("", "events@example.org"), NOW)
    assert as_csv(events_of(as_csv(events))) == as_csv(events)
    assert as_json(events_of(as_json(events, NOW)), NOW) == as_json(events, NOW)


def read_sheet(data):
    """Mutating the archive itself would seldom get past its checksums."""
    read(repacked(WORKBOOK, {"xl/worksheets/sheet1.xml": lambda _: data}))


def read_people(data):
    """A list is refused with a message, or gives people who can be stored, and never a consent."""
    try:
        people = read_attendees(data, ASKING, [])
    except ImportRefused as refused:
        assert refused.problems
        assert all(problem.message for problem in refused.problems)
        return
    options = {question.id: set(question.options) for question in QUESTIONS}
    for person in people:
        assert 0 < len(person.name) <= 80 and len(person.email) <= 254
        texts = [person.name, person.email]
        for id, _, value in person.answers:
            if id == "why":
                assert len(value) <= MAX_ANSWER
                texts.append(value)
            else:
                assert options[id] >= ({value} if id == "diet" else set(value))
        assert b"\0" not in "".join(texts).encode()


def tokenize(data):
    """No token can be read as an operator, and a title is found by its own text."""
    text = data.decode(errors="ignore")[:100]
    document = tokens_of(replace(EVENT, title=text))
    offered = document.tokens.split()
    asked = [term for need in needs_of(Filters(query=text)) for term in terms_in(need)]
    asked = [term.text if term.kind == "run" else token_of(term.text) for term in asked]
    for token in (*offered, *document.runs.split(), *asked):
        assert re.fullmatch(r"[a-z0-9.\x80-\U0010ffff]+", token), token
    if not any(map(str.isalnum, text)):
        return  # punctuation alone is meant to find nothing
    for need in terms_of(text):
        assert {
            "word": token_of(need.text) in offered,
            "prefix": any(token.startswith(need.text) for token in offered),
            "run": need.text in document.runs,
        }[need.kind], (text, need)


def _encoded(text):
    return [text.encode(), text.encode("utf-16"), text.encode("cp950", "ignore")]


TARGETS = {
    "table": (read, [*_encoded(TABLE), ANNOUNCED.encode()]),
    "json": (read, [as_json([*events_of(TABLE)[1:], ASKING], NOW)]),
    "attendees": (read_people, _encoded(ATTENDEES)),
    "calendar": (read, [CALENDAR.encode()]),
    "workbook": (read, [WORKBOOK]),
    "sheet": (read_sheet, [SHEET]),
    "tokens": (tokenize, ["WebMCP 入門工作坊 C++ node.js Ｃafé 臺北市".encode()]),
}
