"""An event that demands a confirmed address: the request, its link, and the seats that lapse."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from handrail_sites.events.accounts import addresses, retention
from handrail_sites.events.mail import confirming, lapsing
from support.clock import move_clock
from support.events import ATTENDEE, outcome, register
from support.mail import mailbox, wait_until_sent
from support.organising import MEETUP, add_event, change_event, join, sign_in, ticket_path
from support.sites import InProcess, eventually

ADDRESS = ATTENDEE["email"]
SECRET = "Wi-Fi: hunter2"
HOUR = 3600


def unconfirmed(site, **fields):
    """A visitor who has registered for such an event."""
    add_event(site, confirm_address=True, attendee_info=SECRET, **fields)
    register(person := site.person(), MEETUP)
    return person


def status_after(site, hours):
    lapsing.settle_unconfirmed(site.database, datetime.now(UTC) + timedelta(hours=hours))
    return status(site)


def status(site):
    ((status,),) = site.rows("SELECT status FROM registrations WHERE email = :it", it=ADDRESS)
    return status


def link(site):
    return mailbox(site, ADDRESS, "Confirm your address")[-1].path("/confirm/")


@pytest.fixture
def served(tmp_path, smtp):
    with InProcess(tmp_path / "site.db", demo=False, smtp_url=smtp.url) as site:
        yield site
        assert site.problems() == []


def test_the_ticket_and_the_attendees_text_come_only_once_the_address_is_confirmed(demo):
    unconfirmed(demo)
    (request,) = mailbox(demo, ADDRESS)
    assert request.subject == "Confirm your address: Monthly meetup" and "24 hours" in request.text
    assert SECRET not in request.text + request.part("text/html")
    assert not list(request.message.iter_attachments())

    reader = demo.person(request.path("/confirm/"))
    assert demo.count("registrations WHERE unconfirmed = 1") == 1, "a scanner opens links too"
    assert reader.submit("confirm_address")["ok"]
    assert SECRET in demo.person(reader.response.json()["landing"]).text
    wait_until_sent(demo)
    assert reader.submit("confirm_address")["ok"]
    _, ticket = mailbox(demo, ADDRESS)
    assert SECRET in ticket.text and ticket.part("image/png")
    assert status_after(demo, 48) == "active"


def test_nothing_that_the_registering_browser_sees_confirms_the_address(site):
    person = unconfirmed(site)
    ((id,),) = site.rows("SELECT id FROM registrations WHERE email = :it", it=ADDRESS)
    page = person.open("/registrations").response.text
    manage = page.partition('href="/manage/')[2].partition('"')[0]
    assert manage and "/confirm/" not in page + person.open(f"/manage/{manage}").response.text
    reader = site.person(link(site))
    for token in manage, ticket_path(site, id).rpartition("/")[2], id, link(site)[9:-2]:
        assert person.open(f"/confirm/{token}").response.status_code == 404
        assert reader.submit("confirm_address", {"token": token})["code"] == "NOT_FOUND"
    assert status_after(site, 25) == "cancelled"


def test_a_link_that_went_to_an_address_since_corrected_leads_nowhere(site):
    unconfirmed(site)
    path = link(site)
    site.rows("UPDATE registrations SET email = 'b@example.com' WHERE email = :it", it=ADDRESS)
    assert site.person(path).response.status_code == 404


def test_after_24_hours_the_seat_goes_once_to_the_next_in_line(demo):
    unconfirmed(demo, capacity=1)
    join(demo.person(), "next@example.com")
    reader = demo.person(link(demo))
    assert status_after(demo, 23.9) == "active"
    with ThreadPoolExecutor(3) as workers:
        assert set(workers.map(lambda _: status_after(demo, 24.1), range(3))) == {"cancelled"}
    assert demo.count("registrations WHERE ended_as = 'lapsed'") == 1
    assert demo.count("waiting WHERE status = 'offered'") == 1
    assert demo.count("outbox WHERE kind = 'cancellation'") == 1
    assert demo.count("handrail_audit WHERE action = 'lapse_registration'") == 1
    assert outcome(reader.submit("confirm_address")) == ("CONFLICT", "REGISTRATION_CANCELLED")
    assert "not confirmed in time" in reader.open(reader.path).text


def test_whoever_lapses_is_told_why(site, monkeypatch):
    unconfirmed(site)
    wait_until_sent(site)
    move_clock(monkeypatch, 25 * HOUR)
    assert status_after(site, 25) == "cancelled"
    assert "not confirmed in time" in mailbox(site, ADDRESS, "Registration cancelled")[0].text


@pytest.mark.parametrize(
    "reprieve",
    [
        "UPDATE registrations SET checked_in_at = 1",
        "UPDATE registrations SET paid_at = 1",
        "UPDATE events SET confirm_address = 0",
        "UPDATE events SET status = 'cancelled'",
        "UPDATE events SET starts_at = 1000000, ends_at = 1003600",
    ],
)
def test_nobody_lapses_who_came_or_paid_or_whose_event_no_longer_asks(site, reprieve):
    unconfirmed(site)
    wait_until_sent(site)
    site.rows(f"{reprieve} WHERE {'id' if 'events' in reprieve else 'event_id'} = 'meetup'")
    assert status_after(site, 25) == "active"


def test_dropping_the_demand_sends_the_ticket_and_raising_it_again_takes_no_seat(site):
    unconfirmed(site)
    wait_until_sent(site)
    change_event(site, confirm_address=False)
    assert SECRET in mailbox(site, ADDRESS, "Registration confirmed")[0].text
    change_event(site, confirm_address=True)
    assert status_after(site, 25) == "active"


def test_an_event_that_is_on_again_asks_anew_before_it_takes_a_seat(site):
    unconfirmed(site)
    wait_until_sent(site)
    change_event(site, status="cancelled")
    change_event(site, status="published")
    assert status_after(site, 48) == "active"
    assert site.count("outbox WHERE kind = 'confirmation'") == 2


def test_the_address_can_be_confirmed_without_javascript(live, new_tab):
    unconfirmed(live)
    page = new_tab(java_script_enabled=False).open(live.url + link(live)).page
    page.get_by_role("button", name="Confirm my address").click()
    expect(page.get_by_role("status")).to_have_text("Your address is confirmed.")
    expect(page.locator("main")).to_contain_text(SECRET)


def test_signing_in_with_the_address_confirms_it(site):
    unconfirmed(site)
    wait_until_sent(site)
    sign_in(site, ADDRESS)
    assert status_after(site, 0) == status_after(site, 25) == "active"
    assert len(mailbox(site, ADDRESS, "Registration confirmed")) == 1


def test_a_sign_in_that_raced_the_registration_still_counts(site):
    unconfirmed(site)
    wait_until_sent(site)
    with site.database.transaction() as db:
        addresses.prove(db, "someone", ADDRESS, datetime.now(UTC))
    assert status_after(site, 0) == status_after(site, 25) == "active"
    assert len(mailbox(site, ADDRESS, "Registration confirmed")) == 1


def test_a_sign_in_confirms_at_once_for_every_event_and_for_no_other_address(demo):
    unconfirmed(demo)
    add_event(demo, "other", confirm_address=True)
    register(demo.person(), "other")
    register(demo.person(), "other", email="else@example.com")
    with demo.database.transaction() as db:
        confirming.confirm_by_sign_in(db, ADDRESS, datetime.now(UTC))
    left = demo.rows("SELECT email FROM registrations WHERE unconfirmed = 1")
    assert left == [("else@example.com",)]


def test_typing_the_address_of_someone_who_is_signed_in_confirms_nothing(site):
    sign_in(site, ADDRESS)
    unconfirmed(site)
    wait_until_sent(site)
    assert status_after(site, 25) == "cancelled"


def test_a_change_reaches_an_unconfirmed_address_with_the_link_and_no_ticket(site):
    unconfirmed(site)
    change_event(site, venue="Roof")
    (letter,) = mailbox(site, ADDRESS, "Event changed")
    assert letter.path("/confirm/") == link(site) and "/manage/" not in letter.text


def test_the_hours_start_only_when_the_mail_server_takes_the_request(served, smtp, monkeypatch):
    smtp.faults["RCPT"] = lambda turn: "451 4.3.0 Try later"
    unconfirmed(served)
    eventually(lambda: served.count("outbox WHERE attempts > 0"))
    assert status_after(served, 72) == "active"
    assert served.count("outbox") == 1 and served.count("registrations WHERE lapses_at > 0") == 0
    smtp.faults.clear()
    move_clock(monkeypatch, 72 * HOUR)
    wait_until_sent(served)
    assert status_after(served, 72 + 23) == "active"
    assert status_after(served, 72 + 25) == "cancelled"


def test_an_address_that_is_refused_for_good_lapses_and_is_not_written_to_again(served, smtp):
    smtp.answers[ADDRESS] = "550 5.1.1 No such user"
    unconfirmed(served)
    wait_until_sent(served)
    assert status_after(served, 23) == "active"
    assert status_after(served, 25) == "cancelled"
    assert served.rows("SELECT kind, status FROM outbox") == [("confirmation", "failed")]


def test_a_request_that_never_leaves_is_made_once_more_and_then_the_seat_lapses(served, smtp):
    smtp.faults["RCPT"] = lambda turn: "450 4.1.2 Domain not found"
    unconfirmed(served)

    def given_up_after(days):
        served.rows("UPDATE outbox SET claimed_until = :then", then=time.time() + HOUR)
        retention.remove_expired(served.database, datetime.now(UTC) + timedelta(days=days))
        assert served.count("outbox") == 0

    given_up_after(7.1)
    assert status_after(served, 24 * 7.1) == "active"
    assert served.count("outbox WHERE kind = 'confirmation'") == 1
    assert status_after(served, 24 * 20) == "active", "never while the request is queued"
    given_up_after(14.2)
    assert status_after(served, 24 * 15.2) == "cancelled"


def test_confirming_before_the_request_has_left_sends_one_ticket(served, smtp):
    smtp.faults["RCPT"] = lambda turn: "451 4.3.0 Try later"
    unconfirmed(served)
    eventually(lambda: served.count("outbox WHERE attempts > 0 AND claimed_until IS NULL"))
    with served.database.transaction() as db:
        confirming.confirm_by_sign_in(db, ADDRESS, datetime.now(UTC))
    smtp.faults.clear()
    wait_until_sent(served)
    assert [each.subject for each in smtp.letters] == ["Registration confirmed: Monthly meetup"]
