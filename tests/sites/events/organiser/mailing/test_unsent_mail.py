"""The page of mail that is waiting or has failed."""

import threading
from datetime import timedelta

import pytest

from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, outcome, register
from support.mail import crowd, recipients, wait_until_sent
from support.organising import MEETUP, add_event, change_event, organiser, stored_event
from support.sites import InProcess, eventually

PAGE, ADDRESS = "/organiser/mail", ATTENDEE["email"]


@pytest.fixture
def site(smtp, tmp_path):
    """Its mail server knows nobody, until its faults are cleared."""
    smtp.faults["RCPT"] = lambda turn: f"550 5.1.1 <b>{turn.address}</b> is unknown"
    with InProcess(tmp_path / "site.db", demo=False, smtp_url=smtp.url) as site:
        add_event(site, starts_in=timedelta(hours=2))
        yield site


def test_failed_mail_is_shown_with_its_reason_and_sent_again_one_or_all(smtp, database_url):
    smtp.faults["RCPT"] = lambda turn: "550 5.1.1 <b>Who?</b>\x00"
    with InProcess(database_url, demo=False, smtp_url=smtp.url) as site:
        add_event(site)
        everyone = crowd(site, 3)
        wait_until_sent(site)
        boss = organiser(site)
        assert "the mail server refused: 3" in boss.text
        html = boss.open(PAGE).response.text
        assert html.count("550 5.1.1 &lt;b&gt;Who?&lt;/b&gt;") == 3
        assert "Registration confirmed: Monthly meetup" in html

        smtp.faults.clear()
        ((id,),) = site.rows("SELECT id FROM outbox WHERE email = :to", to=everyone[1])
        assert boss.submit("send_mail_again", {"mail_id": id})["ok"]
        wait_until_sent(site)
        assert recipients(smtp) == [everyone[1]]
        again = boss.open(PAGE).submit("send_mail_again", {"mail_id": id})
        assert outcome(again) == ("NOT_FOUND", "MAIL_NOT_FOUND")
        assert boss.open(PAGE).submit("send_all_mail_again")["data"] == {"count": 2}
        wait_until_sent(site)
        assert recipients(smtp) == everyone
        assert "refused" not in boss.open("/organiser").text


def test_waiting_mail_says_why_and_can_be_tried_now(smtp, site):
    smtp.stop()
    crowd(site, 2)
    eventually(lambda: site.count("outbox WHERE attempts > 0") == 2)
    site.rows("UPDATE outbox SET due_at = due_at + 3600")
    boss = organiser(site, PAGE)
    assert "Connection refused" in boss.text and "Next attempt" in boss.text
    smtp.faults.clear()
    smtp.start()
    boss.submit("send_all_mail_again")
    eventually(lambda: len(smtp.letters) == 2)


def test_mail_under_way_is_not_sent_twice(smtp, site):
    gate = threading.Event()
    smtp.faults = {"DOT": lambda turn: turn.address != ADDRESS and gate.wait(60) and None}
    (slow,) = crowd(site, 1)
    smtp.wait_for(slow)
    boss = organiser(site, PAGE)
    assert "Being sent" in boss.text and boss.submit("send_all_mail_again")["ok"]
    register(site.person(), MEETUP)
    smtp.wait_for(ADDRESS)
    gate.set()
    assert recipients(smtp) == [ADDRESS, slow]


def test_a_reason_that_quotes_private_links_is_kept_without_them(smtp, site):
    links = []

    def quote(turn):
        links.append(turn.letter.path("/(?:sign-in|manage)/"))
        return f"554 5.7.1 Blocked link {links[-1]} found"

    smtp.faults = {"DATA": quote}
    register(site.person(), MEETUP)
    site.person("/sign-in").submit("request_sign_in_link", {"email": ADDRESS})
    eventually(lambda: site.count("outbox WHERE reason = '554 5.7.1 Blocked link … found'") == 2)
    html = organiser(site, PAGE).response.text
    assert "Blocked link" in html and not any(link[-12:] in html for link in links)


def test_what_no_longer_applies_is_not_sent_again(smtp, site, monkeypatch):
    crowd(site, 1, "reminder")
    person = site.person()
    register(person, MEETUP)
    site.person("/sign-in").submit("request_sign_in_link", {"email": ADDRESS})
    wait_until_sent(site)
    person.open("/registrations").call(CANCEL)
    person.confirm()
    wait_until_sent(site)
    smtp.faults.clear()
    register(person, MEETUP)
    event, week = stored_event(site), timedelta(days=7)
    change_event(site, starts_at=event.starts_at + week, ends_at=event.ends_at + week)
    wait_until_sent(site)
    smtp.letters.clear()
    boss = organiser(site)
    move_clock(monkeypatch, 3601)

    assert boss.open(PAGE).text.count("no longer applies") == 4
    assert boss.submit("send_all_mail_again")["ok"]
    wait_until_sent(site)
    assert smtp.letters == []


def test_nothing_is_sent_again_once_the_event_is_over(smtp, site, monkeypatch):
    crowd(site, 1)
    change_event(site, status="cancelled")
    wait_until_sent(site)
    boss = organiser(site, PAGE)
    move_clock(monkeypatch, 5 * 3600)
    assert outcome(boss.submit("send_mail_again")) == ("CONFLICT", "MAIL_OUT_OF_DATE")


def test_a_reason_goes_when_its_person_deletes_their_data(site):
    register(person := site.person(), MEETUP)
    eventually(lambda: site.count(f"outbox WHERE reason LIKE '%{ADDRESS}%'"))
    person.open("/my-data").submit("delete_my_data")
    assert person.confirm()["ok"] and site.count("outbox") == 0


def test_mail_that_failed_before_reasons_were_kept_opens_and_goes(smtp, tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        register(site.person(), MEETUP)
        site.rows("UPDATE outbox SET status = 'failed'")
    with InProcess(tmp_path / "site.db", demo=False, smtp_url=smtp.url) as site:
        boss = organiser(site, PAGE)
        assert "reason was not recorded" in boss.text and boss.submit("send_mail_again")["ok"]
        assert smtp.wait_for(ADDRESS, "Registration confirmed")
