"""Importing by upload, and what the upload route refuses."""

import pytest

from support.commands import run
from support.events import ATTENDEE, outcome, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    organiser,
    stored_event,
    upload,
    upload_url,
)
from support.sites import InProcess

FILE = "id,title,start\nspring,春季聚會,2031-03-08 14:00\n"
MULTIPART = {"content-type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'


@pytest.fixture
def small(tmp_path, monkeypatch):
    """An organiser at the upload form of a site that takes 1,000 bytes."""
    monkeypatch.setattr("handrail_sites.events.organiser.routes.MAX_BYTES", 1000)
    with InProcess(tmp_path / "site.db", demo=False) as site:
        yield site, organiser(site, "/organiser/import")


def post_unread(person, url, **headers):
    """The status of an upload, which must be answered without its body being asked for."""

    def body():
        pytest.fail("the body was read")
        yield

    return person.http.post(url, content=body(), headers=MULTIPART | headers).status_code


def test_a_file_past_the_usual_limit_is_previewed_and_imported(demo):
    rows = "".join(f"e{n},活動 {n},2031-03-08 14:00,{'x' * 1000}\n" for n in range(70))
    boss = upload(organiser(demo), f"id,title,start,description\n{rows}".encode("utf-16"))
    assert "活動 0" in boss.text and "And 20 more." in boss.text
    boss.submit("import_events")
    assert stored_event(demo, "e0") is None
    assert boss.confirm()["data"] == {"new": 70, "changed": 0, "unchanged": 0}
    assert stored_event(demo, "e69").status == "draft" and demo.count("uploads") == 0


def test_an_ambiguous_file_is_settled_in_the_preview_without_uploading_again(site):
    boss = upload(organiser(site), "id,title,start\nspring,Spring,03/04/2031 19:00\n")
    assert "Row 2" in boss.text and "import_events" not in boss.response.text
    boss.open(f"{boss.response.url.path}?day_order=dmy&timezone=Europe/Berlin&status=published")
    boss.submit("import_events")
    boss.confirm()
    event = stored_event(site, "spring")
    assert (event.starts_at.isoformat(), event.status) == ("2031-04-03T19:00:00+02:00", "published")


def test_a_bad_file_or_option_gets_a_message_in_the_organisers_language(site):
    boss = organiser(site, "/organiser?lang=zh-TW")
    for content, options in (
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}),
        (b"PK\x03\x04cut short", {}),
        (b"", {}),
        (FILE, {"timezone": "Mars"}),
        (FILE, {"encoding": "no-such"}),
    ):
        assert "這個檔案還無法匯入" in upload(boss, content, **options).text


def test_an_update_says_who_is_told_and_is_checked_again_when_confirmed(site):
    add_event(site, capacity=5)
    register(site.person(), MEETUP)
    boss = upload(organiser(site), f"id,venue,capacity\n{MEETUP},Roof,1\n")
    boss.submit("import_events")
    assert "1 person will be told by mail." in boss.summary.text
    register(site.person(), MEETUP, email="second@example.com")
    assert outcome(boss.confirm()) == ("CONFLICT", "IMPORT_REFUSED")
    assert stored_event(site).venue == ""

    upload(boss, f"id,venue\n{MEETUP},Roof\n").submit("import_events")
    assert boss.confirm()["ok"] and stored_event(site).seats_taken == 2
    assert "Roof" in mailbox(site, ATTENDEE["email"], "Event changed")[0].text


def test_one_organisers_upload_is_not_anothers(site):
    path = upload(organiser(site), FILE).response.url.path
    assert organiser(site, path, "other@example.com").response.status_code == 404


def test_session_origin_token_role_and_size_are_checked_before_the_body_is_read(small):
    site, boss = small
    url, colleague, stranger = upload_url(boss), organiser(site), site.person()
    stranger.http.cookies.clear()
    assert post_unread(stranger, url) == 401
    assert post_unread(colleague, url) == post_unread(boss, "/organiser/import") == 403
    assert post_unread(boss, url, origin="https://elsewhere.example") == 403
    assert post_unread(boss, url, **{"content-length": "70000"}) == 413
    run("events", "organiser", ORGANISER, "--remove", "--db", site.database_url)
    assert post_unread(boss, url) == 403


def test_a_file_too_large_or_broken_is_explained_on_the_form_and_not_kept(small):
    site, boss = small
    url = upload_url(boss)
    for body, status, message in (
        (PART + b"x" * 1001 + b"\r\n--b--\r\n", 413, "The file is larger"),
        (iter([PART, b"x" * 70_000]), 413, "The file is larger"),
        (PART + FILE.encode(), 400, "Choose a file."),
        (b"not multipart", 400, "did not arrive whole"),
        (b"--b--\r\n", 400, "Choose a file."),
    ):
        refused = boss.http.post(url, content=body, headers=MULTIPART)
        assert refused.status_code == status
        assert message in refused.text and 'type="file"' in refused.text
    assert site.count("uploads") == 0


def test_a_double_click_uploads_once_and_another_file_from_the_same_page_is_new(small):
    site, boss = small
    for content in (FILE, FILE, FILE.replace("spring", "autumn")):
        boss.http.post(upload_url(boss), data={"_key": "page"}, files={"file": ("a.csv", content)})
    assert site.count("uploads") == 2
