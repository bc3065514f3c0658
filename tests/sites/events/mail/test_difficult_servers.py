"""Mail servers that refuse, dawdle and hang up. Gates stand in for their delays."""

import threading
import time
from contextlib import contextmanager

import pytest

from handrail_sites.events.mail import courier
from handrail_sites.events.mail.desk import CLAIM
from support.clock import move_clock
from support.events import register
from support.mail import crowd, recipients, wait_until_sent
from support.organising import MEETUP, add_event, change_event, join
from support.sites import InProcess, eventually

QUOTA = "550 5.4.5 Daily sending quota exceeded"


@pytest.fixture
def gate(monkeypatch):
    monkeypatch.setattr(courier, "PATIENCE", 0.1)
    gate = threading.Event()
    yield gate
    gate.set()


@contextmanager
def sending(database, smtp, **event):
    with InProcess(database, demo=False, smtp_url=smtp.url) as site:
        add_event(site, **event)
        yield site


@pytest.mark.parametrize(
    ("stage", "reply"),
    [("RCPT", QUOTA), ("DATA", "554 5.7.1 Relay access denied"), ("MAIL", "550 Not you")],
)
def test_what_a_server_refused_for_its_own_reasons_arrives_once_it_recovers(
    smtp, tmp_path, monkeypatch, stage, reply
):
    smtp.faults[stage] = lambda turn: reply
    with sending(tmp_path / "site.db", smtp) as site:
        everyone = crowd(site, 3)
        eventually(lambda: site.count(f"outbox WHERE reason = '{reply}'") == 3)
        assert site.count("outbox WHERE status = 'queued'") == 3
        smtp.faults.clear()
        move_clock(monkeypatch, 10)
        wait_until_sent(site)
        assert site.count("outbox WHERE reason != ''") == 0
    assert recipients(smtp) == everyone


def test_slow_addresses_hold_up_nobody_else(smtp, database_url, gate):
    held = []

    def dawdle(turn):
        if len(held) < 2:
            held.append(turn.address)
            gate.wait(60)

    smtp.faults["RCPT"] = dawdle
    with sending(database_url, smtp) as site:
        everyone = crowd(site, 6)
        eventually(lambda: len(smtp.letters) == 4)
        gate.set()
        wait_until_sent(site)
    assert recipients(smtp) == everyone


def test_mail_to_a_slow_address_takes_one_connection_and_keeps_its_order(smtp, tmp_path, gate):
    asked = []

    def dawdle(turn):
        if turn.address == "slow@example.com":
            asked.append(turn)
            gate.wait(60)

    smtp.faults["RCPT"] = dawdle
    with sending(tmp_path / "site.db", smtp) as site:
        register(site.person(), MEETUP, email="slow@example.com")
        change_event(site, venue="Main hall")
        crowd(site, 1, "change")
        smtp.wait_for("guest0@example.com")
        assert len(asked) == 1
        gate.set()
        wait_until_sent(site)
    assert smtp.to("slow@example.com")[1].subject.startswith("Event changed")


@pytest.mark.parametrize(
    ("stage", "reply"),
    [("MAIL", "421 Bye"), ("DATA", "421 Bye"), ("RCPT", "452 4.5.3 Enough"), ("MAIL", None)],
)
def test_when_a_connection_is_used_up_the_next_goes_on_at_once(smtp, tmp_path, stage, reply):
    def refuse(turn):
        if turn.accepted < 2:
            return None
        if reply is None:
            turn.hang_up()
        return reply or "451 Never heard"

    smtp.faults[stage] = refuse
    with sending(tmp_path / "site.db", smtp) as site:
        everyone = crowd(site, 7)
        wait_until_sent(site)
        assert site.count("outbox WHERE attempts > 0") == 0
    assert recipients(smtp) == everyone


def test_a_mail_on_which_the_server_always_hangs_up_waits_alone(smtp, tmp_path):
    smtp.faults["DATA"] = lambda turn: turn.address == "guest0@example.com" and "421 Bye"
    with sending(tmp_path / "site.db", smtp) as site:
        everyone = crowd(site, 4)
        eventually(lambda: len(smtp.letters) == 3 and site.count("outbox WHERE attempts > 0"))
        assert site.rows("SELECT email FROM outbox WHERE attempts > 0") == [(everyone[0],)]


def test_a_refused_second_connection_puts_off_nothing(smtp, tmp_path, gate, caplog):
    smtp.faults["DOT"] = lambda turn: gate.wait(60) and None
    smtp.faults["EHLO"] = lambda turn: smtp.letters and "421 4.7.0 Too many connections"
    with sending(tmp_path / "site.db", smtp) as site:
        everyone = crowd(site, 3)
        eventually(lambda: caplog.text.count("cannot be used") > 1)
        assert site.count("outbox WHERE attempts > 0") == 0
        gate.set()
        wait_until_sent(site)
    assert recipients(smtp) == everyone


def test_a_late_answer_to_the_final_dot_is_awaited_and_no_worker_sends_a_second_copy(
    smtp, database_url, gate, monkeypatch
):
    monkeypatch.setattr("handrail_sites.events.mail.smtp.GREETING_TIMEOUT", 0.5)
    smtp.faults["DOT"] = lambda turn: turn.address.startswith("guest") and gate.wait(60) and None
    with (
        sending(database_url, smtp) as site,
        InProcess(database_url, demo=False, smtp_url=smtp.url),
    ):
        (slow,) = crowd(site, 1)
        smtp.wait_for(slow)
        for _ in range(11):
            move_clock(monkeypatch, CLAIM - 10)
            eventually(lambda: site.count(f"outbox WHERE claimed_until > {time.time() + 30}"))
        register(site.person(), MEETUP, email="next@example.com")
        smtp.wait_for("next@example.com")
        gate.set()
        wait_until_sent(site)
        assert site.count("outbox WHERE attempts > 0") == 0
    assert recipients(smtp) == [slow, "next@example.com"]


def test_links_tickets_and_offers_go_before_notices(smtp, database_url):
    with InProcess(database_url, demo=False) as site:
        add_event(site)
        (first, *_) = crowd(site, 5, "change")
        add_event(site, "small", capacity=1)
        register(site.person(), "small")
        join(site.person(), "waits@example.com", "small")
        change_event(site, "small", capacity=2)
    smtp.stop()
    with InProcess(database_url, demo=False, smtp_url=smtp.url) as site:
        site.person("/sign-in").submit("request_sign_in_link", {"email": first})
    smtp.start()
    with InProcess(database_url, demo=False) as site:
        site.rows("UPDATE outbox SET due_at = created_at")
    with InProcess(database_url, demo=False, smtp_url=smtp.url) as site:
        wait_until_sent(site)
    assert [letter.subject.partition(":")[0] for letter in smtp.letters] == [
        "Your sign-in link",
        "Registration confirmed",
        "A seat is free",
        *["Event changed"] * 5,
    ]
