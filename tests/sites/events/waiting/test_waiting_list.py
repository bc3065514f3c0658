from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from handrail_sites.events.waiting.offers import pass_on_overdue_offers
from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, PREPARE, outcome, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event, join, sign_in
from support.sites import InProcess, eventually

FIRST, SECOND = "first@example.com", "second@example.com"
DAY = 86_400


class Line:
    """An event whose one seat is taken, with two people waiting."""

    def __init__(self, site, **event):
        self.site = site
        add_event(site, capacity=1, **event)
        self.seated, self.first, self.second = (site.person() for _ in range(3))
        register(self.seated, MEETUP)
        assert join(self.first, FIRST)["ok"] and join(self.second, SECOND)["ok"]

    def free_the_seat(self):
        self.seated.open("/registrations").call(CANCEL)
        return self.seated.confirm()

    def statuses(self):
        return [
            status for (status,) in self.site.rows("SELECT status FROM waiting ORDER BY number")
        ]

    def hold(self):
        (until,) = self.site.rows("SELECT max(held_until) FROM waiting")[0]
        return until - datetime.now(UTC).timestamp()


@pytest.fixture
def line(demo):
    return Line(demo)


def test_a_freed_seat_is_held_for_the_first_in_line_and_nobody_else(demo, line):
    assert "Number 2 on the waiting list" in line.second.open(f"/events/{MEETUP}").text
    assert line.free_the_seat()["data"]["remainingCapacity"] == 0
    assert line.statuses() == ["offered", "waiting"]

    refused = demo.person(f"/events/{MEETUP}/register").call(PREPARE, ATTENDEE)
    assert outcome(refused) == ("CONFLICT", "EVENT_FULL")
    assert "waiting list" in refused["nextAction"]
    assert "Accept the seat" not in line.second.open("/registrations").text

    line.first.open("/registrations").submit("accept_offer")
    assert line.statuses() == ["offered", "waiting"]
    assert line.first.confirm()["data"]["remainingCapacity"] == 0
    assert line.statuses() == ["accepted", "waiting"]
    assert len(mailbox(demo, FIRST, "Registration confirmed")) == 1


def test_a_summary_opened_before_the_event_filled_cannot_take_the_held_seat(demo):
    add_event(demo, capacity=1)
    early, seated = demo.person(f"/events/{MEETUP}/register"), demo.person()
    early.call(PREPARE, ATTENDEE | {"email": "early@example.com"})
    register(seated, MEETUP)
    join(demo.person(), FIRST)
    seated.open("/registrations").call(CANCEL)
    seated.confirm()
    assert outcome(early.confirm()) == ("CONFLICT", "EVENT_FULL")


def test_the_mailed_link_accepts_on_another_device_once(demo, line):
    line.free_the_seat()
    link = mailbox(demo, FIRST, "A seat is free")[0].path("/waiting/")
    phone, tablet = demo.person(link), demo.person(link)
    assert line.statuses() == ["offered", "waiting"]
    phone.submit("accept_offer")
    tablet.submit("accept_offer")
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda device: device.confirm(), (phone, tablet)))
    assert results[0]["ok"] and results[0]["data"] == results[1]["data"]
    assert demo.count(f"registrations WHERE email = '{FIRST}'") == 1
    assert "Show your ticket" in phone.open(link).text
    assert line.first.open("/registrations").call(CANCEL)["code"] == "CONFIRMATION_REQUIRED"


def test_an_offer_is_passed_on_after_the_stated_time(demo, line, monkeypatch):
    line.free_the_seat()
    assert "held for you until" in mailbox(demo, FIRST, "A seat is free")[0].text
    move_clock(monkeypatch, DAY + 1)
    eventually(lambda: line.statuses() == ["lapsed", "offered"])
    assert len(mailbox(demo, SECOND, "A seat is free")) == 1
    move_clock(monkeypatch, DAY + 1)
    eventually(lambda: line.statuses() == ["lapsed", "lapsed"])
    assert demo.seats(MEETUP) == 1


def test_an_offer_cannot_be_accepted_late_even_before_the_timer_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("handrail_sites.events.app.pass_on_overdue_offers", lambda *_: None)
    with InProcess(tmp_path / "site.db", offer_ttl=300) as site:
        line = Line(site)
        line.free_the_seat()
        line.first.open("/registrations").submit("accept_offer")
        move_clock(monkeypatch, 301)
        assert outcome(line.first.confirm()) == ("CONFLICT", "NO_OFFER")


def test_racing_timers_pass_an_offer_on_once(demo, line):
    line.free_the_seat()
    later = datetime.now(UTC) + timedelta(days=1, minutes=1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: pass_on_overdue_offers(demo.database, later), range(4)))
    assert line.statuses() == ["lapsed", "offered"]
    assert demo.count("handrail_audit WHERE action = 'end_offer'") == 1


def test_declining_passes_the_seat_on_at_once(demo, line):
    line.free_the_seat()
    line.first.open("/registrations").submit("leave_waiting_list")
    assert line.first.confirm()["ok"]
    assert line.statuses() == ["left", "offered"]


def test_added_seats_go_down_the_line_before_anyone_else(demo, line):
    change_event(demo, capacity=2)
    assert (line.statuses(), demo.seats(MEETUP)) == (["offered", "waiting"], 0)
    change_event(demo, capacity=5)
    assert (line.statuses(), demo.seats(MEETUP)) == (["offered", "offered"], 2)


def test_cancelling_the_event_closes_the_line_and_tells_it(demo, line):
    line.free_the_seat()
    change_event(demo, status="cancelled")
    assert line.statuses() == ["closed", "closed"]
    assert len(mailbox(demo, SECOND, "Event cancelled")) == 1


def test_no_seat_is_offered_after_the_deadline_until_it_is_extended(site):
    line = Line(site)
    change_event(site, deadline=datetime.now(UTC) - timedelta(minutes=1))
    line.free_the_seat()
    assert line.statuses() == ["waiting", "waiting"]
    change_event(site, deadline=None)
    assert line.statuses() == ["offered", "waiting"]


def test_close_to_the_event_a_hold_leaves_time_for_the_next_in_line(site):
    line = Line(site, starts_in=timedelta(hours=10))
    line.free_the_seat()
    assert line.hold() == pytest.approx(5 * 3600, abs=600)


def test_a_command_holds_seats_for_as_long_as_the_server_does(tmp_path):
    with InProcess(tmp_path / "site.db", offer_ttl=7200) as site:
        line = Line(site)
        change_event(site, capacity=2)
        assert line.hold() == pytest.approx(7200, abs=600)


def test_an_address_waits_once_and_preparing_does_not_say_whose_does(site):
    line = Line(site)
    for address, reason in (
        (FIRST.upper(), "ALREADY_WAITING"),
        (ATTENDEE["email"], "DUPLICATE_REGISTRATION"),
    ):
        stranger = site.person(f"/events/{MEETUP}")
        prepared = stranger.submit("join_waiting_list", ATTENDEE | {"email": address})
        assert prepared["code"] == "CONFIRMATION_REQUIRED"
        assert outcome(stranger.confirm()) == ("CONFLICT", reason)
    assert line.statuses() == ["waiting", "waiting"]


def test_nobody_joins_a_line_once_a_seat_is_free(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    late = site.person(f"/events/{MEETUP}")
    late.submit("join_waiting_list", ATTENDEE | {"email": FIRST})
    change_event(site, capacity=2)
    assert outcome(late.confirm()) == ("CONFLICT", "EVENT_NOT_FULL")


def test_anothers_place_reads_like_one_that_never_existed(site):
    line = Line(site)
    (first_id,), _ = site.rows("SELECT id FROM waiting ORDER BY number")
    line.second.open("/registrations")
    results = [line.second.submit("leave_waiting_list", {"place_id": id}) for id in (first_id, "x")]
    assert results[0] == results[1] and results[0]["reason"] == "PLACE_NOT_FOUND"
    assert site.person(f"/waiting/{first_id}").response.status_code == 404
    assert "Number 1 on the waiting list" in sign_in(site, FIRST).text
