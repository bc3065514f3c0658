"""Difficult mail servers with real delays. `scripts/soak THIS_FILE -s` prints the times."""

import time
from contextlib import contextmanager

import pytest

from support.faults import Server
from support.mail import crowd, recipients, wait_until_sent
from support.organising import add_event
from support.sites import eventually

pytestmark = pytest.mark.soak


@contextmanager
def sending(database_url, smtp, workers=1):
    with Server(database_url, workers=workers, HANDRAIL_SMTP_URL=smtp.url) as site:
        add_event(site)
        yield site


@contextmanager
def timed(what):
    start = time.monotonic()
    yield
    print(f"\n{what}: {time.monotonic() - start:.1f} s")


@pytest.mark.parametrize("reply", ["550 5.4.5 Quota exceeded", "554 5.7.1 Relay access denied"])
def test_100_refused_mails_all_arrive_later(smtp, database_url, reply):
    smtp.faults["RCPT"] = lambda turn: reply
    with sending(database_url, smtp) as site:
        everyone = crowd(site, 100)
        eventually(lambda: site.count("outbox WHERE attempts > 0") == 100, 120)
        smtp.faults.clear()
        with timed(f"100 after {reply}"):
            wait_until_sent(site, 120)
    assert recipients(smtp) == sorted(everyone)


def test_99_arrive_while_one_address_takes_15_seconds(smtp, database_url):
    smtp.faults["RCPT"] = lambda turn: turn.address == "guest4@example.com" and time.sleep(15)
    with sending(database_url, smtp) as site:
        everyone = crowd(site, 100)
        with timed("99 beside a slow address"):
            eventually(lambda: len(smtp.letters) >= 99, 60)
        wait_until_sent(site)
    assert recipients(smtp) == sorted(everyone)


def test_500_arrive_at_20_to_a_connection(smtp, database_url):
    smtp.faults["MAIL"] = lambda turn: turn.accepted == 20 and "421 4.7.0 Closing"
    with sending(database_url, smtp) as site:
        everyone = crowd(site, 500)
        with timed("500 at 20 to a connection"):
            wait_until_sent(site, 300)
    assert recipients(smtp) == sorted(everyone)


def test_an_answer_11_seconds_after_the_dot_gives_one_copy(smtp, database_url):
    smtp.faults["DOT"] = lambda turn: time.sleep(11)
    with sending(database_url, smtp, workers=2) as site:
        everyone = crowd(site, 1)
        wait_until_sent(site)
    assert recipients(smtp) == everyone


def test_a_link_overtakes_600_notices(smtp, database_url):
    with sending(database_url, smtp) as site:
        asker = site.person("/sign-in")
        everyone = crowd(site, 600, "change")
        eventually(lambda: smtp.letters)
        with timed("all 600 notices"):
            with timed("a link behind 600 notices"):
                asker.submit("request_sign_in_link", {"email": everyone[-1]})
                asked_at = len(smtp.letters)
                link = smtp.wait_for(everyone[-1], "Your sign-in link")
            wait_until_sent(site, 300)
    assert smtp.letters.index(link) <= asked_at + 2 and len(smtp.letters) == 601
