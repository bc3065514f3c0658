"""A hold stands still while its mail waits for the mail server."""

import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from handrail_sites.events.waiting.offers import pass_on_overdue_offers
from support.clock import move_clock
from support.events import register
from support.mail import wait_until_sent
from support.organising import MEETUP, add_event, change_event, join, organiser
from support.sites import InProcess, eventually

FIRST, HOLD = "first@example.com", 600


@contextmanager
def offered(database, smtp_url, **event):
    """A site on which a seat has just been offered, and the person to whom."""
    with InProcess(database, demo=False, smtp_url=smtp_url, offer_ttl=HOLD) as site:
        add_event(site, capacity=1, **event)
        register(site.person(), MEETUP)
        join(first := site.person(), FIRST)
        change_event(site, capacity=2)
        yield site, first
        assert site.problems() == []


def status_after_the_timer(site):
    pass_on_overdue_offers(site.database, datetime.fromtimestamp(time.time(), UTC), True)
    return site.rows("SELECT status FROM waiting")[0][0]


def time_left(site):
    return site.rows("SELECT held_until FROM waiting")[0][0] - time.time()


def test_the_whole_hold_is_left_when_the_mail_at_last_goes(smtp, database_url, monkeypatch):
    smtp.faults["RCPT"] = lambda turn: "550 5.4.5 Quota"
    with offered(database_url, smtp.url) as (site, first):
        move_clock(monkeypatch, 3 * HOLD)
        assert status_after_the_timer(site) == "offered"
        assert "Accept the seat" in first.open("/registrations").text
        smtp.faults.clear()
        move_clock(monkeypatch, 60)
        wait_until_sent(site)
        assert smtp.to(FIRST, "A seat is free")
        assert time_left(site) == pytest.approx(HOLD, abs=30)
        move_clock(monkeypatch, HOLD + 1)
        assert status_after_the_timer(site) == "lapsed"


def test_a_paused_hold_can_be_accepted(smtp, tmp_path, monkeypatch):
    smtp.stop()
    with offered(tmp_path / "site.db", smtp.url) as (_, first):
        move_clock(monkeypatch, 2 * HOLD)
        first.open("/registrations").submit("accept_offer")
        assert first.confirm()["ok"]


def test_a_pause_ends_at_the_deadline(smtp, tmp_path, monkeypatch):
    smtp.stop()
    deadline = datetime.now(UTC) + timedelta(hours=1)
    with offered(tmp_path / "site.db", smtp.url, deadline=deadline) as (site, _):
        move_clock(monkeypatch, 3500)
        assert status_after_the_timer(site) == "offered"
        move_clock(monkeypatch, 101)
        assert status_after_the_timer(site) == "lapsed"


def test_with_no_mail_server_nothing_pauses(tmp_path, monkeypatch):
    with offered(tmp_path / "site.db", None) as (site, first):
        move_clock(monkeypatch, HOLD + 1)
        assert "Accept the seat" not in first.open("/registrations").text
        eventually(lambda: site.count("waiting WHERE status = 'lapsed'"))


def test_a_hold_runs_while_its_mail_stands_refused(smtp, tmp_path, monkeypatch):
    smtp.faults["RCPT"] = lambda turn: turn.address == FIRST and "550 5.1.1 Unknown"
    with offered(tmp_path / "site.db", smtp.url) as (site, _):
        wait_until_sent(site)
        move_clock(monkeypatch, 400)
        smtp.faults.clear()
        organiser(site, "/organiser/mail").submit("send_all_mail_again")
        wait_until_sent(site)
        assert time_left(site) == pytest.approx(HOLD - 400, abs=30)
