import pytest

from support.events import register
from support.mail import mailbox
from support.organising import MEETUP, add_event


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_a_ticket_has_its_parts_in_short_seven_bit_lines_and_its_text_whole(site, language):
    note = "From here = 二樓 " + "long " * 300 + "end"
    add_event(site, attendee_info=note)
    register(site.person(**{"Accept-Language": language}), MEETUP, email="a@example.com")
    (letter,) = mailbox(site, "a@example.com")
    assert [part.get_content_type() for part in letter.message.walk()] == [
        *("multipart/mixed", "multipart/alternative", "text/plain"),
        *("multipart/related", "text/html", "image/png", "text/calendar"),
    ]
    assert not any(part.defects for part in letter.message.walk())
    assert note in letter.text and note in letter.part("text/html")
    [(raw,)] = site.rows("SELECT copy FROM outbox")
    lines = bytes(raw).split(b"\r\n")
    assert all(line.isascii() and len(line) < 100 and b"\n" not in line for line in lines)
