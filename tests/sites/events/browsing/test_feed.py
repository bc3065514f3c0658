"""The feed is written once for each change, and those who poll hold nothing meanwhile."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from handrail_sites.events import branding
from handrail_sites.events.browsing import calendars
from handrail_sites.events.files.exporting import feed
from support.clock import move_clock
from support.events import register
from support.organising import MEETUP, add_event, change_event
from support.sites import InProcess, eventually

FEED = "/events.ics"


@pytest.fixture
def written(monkeypatch):
    """The IDs of the entries that this process writes."""
    ids, as_entry = [], feed.as_entry

    def noted(event, *others):
        ids.append(event.id)
        return as_entry(event, *others)

    monkeypatch.setattr(feed, "as_entry", noted)
    return ids


def test_the_tag_holds_on_any_worker_until_the_feed_would_differ(site, monkeypatch):
    def is_news():
        answer = http.get(FEED, headers={"if-none-match": tags[-1]})
        tags.append(answer.headers["etag"])
        return {200: True, 304: False}[answer.status_code]

    add_event(site, location="taipei")
    http, tags = site.person().http, [""]
    assert is_news()
    register(site.person(), MEETUP)
    add_event(site, "draft", status="draft")
    assert not is_news()
    with InProcess(site.database_url, demo=False) as other:
        assert other.person(FEED).response.headers["etag"] == tags[-1]
    ((made,),) = site.rows("SELECT modified_at FROM events WHERE id = :id", id=MEETUP)
    change_event(site, title="Renamed")
    # As if in the second in which it was made.
    site.rows("UPDATE events SET modified_at = :made WHERE id = :id", made=made, id=MEETUP)
    assert is_news()
    for status in ("cancelled", "draft", "published"):
        change_event(site, status=status)
        assert is_news()
    with site.database.transaction() as db:
        branding.store(db, name="Our club")
    assert is_news()
    assert "Taipei" not in http.get(f"{FEED}?lang=zh-TW").text.replace("Asia/Taipei", "")
    assert is_news()
    move_clock(monkeypatch, timedelta(days=130).total_seconds())
    assert "Renamed" not in http.get(FEED).text


def test_only_a_changed_entry_is_written_again(site, written):
    add_event(site, starts_in=timedelta(days=1))
    http = site.person().http
    before = http.get(FEED)
    written.clear()
    change_event(site, title="A far longer title than before")
    after = http.get(FEED, headers={"accept-encoding": "gzip;q=0, identity"})
    assert written == [MEETUP]
    assert before.headers["content-encoding"] == "gzip" and "content-encoding" not in after.headers
    old, new = (answer.text.split("BEGIN:VEVENT") for answer in (before, after))
    assert sum(one != other for one, other in zip(old, new, strict=True)) == 1
    assert "A far longer title" in after.text and after.text.endswith("END:VCALENDAR\r\n")


def test_polls_share_one_writing_and_hold_no_thread_while_they_wait(site, monkeypatch):
    polls, writings, go_on = [], [], threading.Event()

    def held_up(*arguments, **named):
        writings.append(go_on.wait(30))
        return feed.write_feed(*arguments, **named)

    def polled(*arguments):
        polls.append(arguments)
        return feed.Heading(*arguments)

    monkeypatch.setattr(calendars, "write_feed", held_up)
    monkeypatch.setattr(calendars, "Heading", polled)
    add_event(site)
    pollers = [site.person().http for _ in range(12)]
    with ThreadPoolExecutor(len(pollers)) as threads:
        answers = threads.map(lambda http: http.get(FEED), pollers)
        try:
            eventually(lambda: len(polls) == len(pollers), 10)
            assert site.person("/my-data.json").response.is_success
        finally:
            go_on.set()
        assert all(MEETUP in answer.text for answer in answers)
    assert writings == [True]


def test_many_entries_are_written_in_another_process(database_url, written, monkeypatch):
    monkeypatch.setattr(calendars, "_MOST_WRITTEN_HERE", 0)
    with InProcess(database_url, demo=False) as site:
        add_event(site)
        assert MEETUP in site.person(FEED).response.text and not written


def test_a_feed_that_cannot_be_written_is_an_outage_and_is_tried_again(site, monkeypatch):
    add_event(site)
    http = site.person().http
    with monkeypatch.context() as patched:
        patched.setattr(calendars, "write_feed", None)
        assert http.get(FEED).status_code == 503
    assert MEETUP in http.get(FEED).text
