"""Rate limits, on a clock that stands still unless a test moves it."""

import tracemalloc
from types import SimpleNamespace

import pytest

from handrail import Refusal
from handrail.hosts import throttle
from handrail.hosts.throttle import PER_ADDRESS, PER_SESSION, Limit, Throttle
from support.events import outcome
from support.faults import snapshot
from support.sites import INTRO, InProcess
from support.tiers import SCALE

ROOM = "203.0.113.7"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(throttle, "time", clock)
    return clock


def admitted(limiter, calls):
    count = 0
    for session, address in calls:
        try:
            limiter.admit(session, address)
            count += 1
        except Refusal as refusal:
            assert refusal.reason == "RATE_LIMITED"
    return count


def room(calls_each):
    return [(f"person {number}", ROOM) for number in range(500) for _ in range(calls_each)]


def test_a_flooding_session_is_refused_changes_nothing_and_may_soon_go_on(tmp_path, clock):
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        agent, neighbour = site.person(f"/events/{INTRO}"), site.person(f"/events/{INTRO}")
        assert all(agent.call("get_event_details")["ok"] for _ in range(PER_SESSION.burst))
        result = agent.call("save_event", {"event_id": INTRO})
        assert outcome(result) == ("TEMPORARY_FAILURE", "RATE_LIMITED")
        assert result["retryable"]
        assert agent.response.status_code == 429
        assert "retry-after" in agent.response.headers
        assert site.count("saves") == site.count("handrail_audit") == 0
        assert neighbour.call("get_event_details")["ok"]
        clock.now += 10
        assert agent.call("save_event", {"event_id": INTRO})["ok"]


def test_page_views_without_a_cookie_are_never_refused_and_store_nothing(tmp_path, monkeypatch):
    for limit in ("PER_SESSION", "PER_ADDRESS"):
        monkeypatch.setattr(throttle, limit, Limit(5, 1))
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        before, http = snapshot(site), site.person().http
        for _ in range(200 * SCALE**2):
            http.cookies.clear()
            assert http.get(f"/events/{INTRO}").status_code == 200
        assert snapshot(site) == before
        assert site.person(f"/events/{INTRO}").call("get_event_details")["ok"]


def test_500_people_behind_one_address_all_get_in_and_can_keep_going(clock):
    limiter = Throttle()
    assert admitted(limiter, room(6)) == 3000
    for _ in range(10):
        clock.now += 5
        assert admitted(limiter, room(1)) == 500


@pytest.mark.parametrize("session", ["runaway", ""])
def test_one_flooder_does_not_lock_out_the_room(session):
    limiter = Throttle()
    assert admitted(limiter, [(session, ROOM)] * 10_000) == PER_SESSION.burst
    assert admitted(limiter, room(5)) == 2500


@pytest.mark.parametrize("address", [ROOM, "2001:db8::{:x}"])
def test_new_sessions_do_not_get_an_address_past_its_limit(address):
    limiter = Throttle()
    flood = [(f"session {number}", address.format(number)) for number in range(5000)]
    assert admitted(limiter, flood) == PER_ADDRESS.burst
    assert admitted(limiter, [("elsewhere", "198.51.100.1"), ("afar", "2001:db8:1::1")]) == 2


def test_assistants_have_a_rooms_allowance_and_a_runaway_one_leaves_browsers_theirs():
    limiter = Throttle()
    as_assistant = SimpleNamespace(admit=limiter.admit_assistant)
    assert admitted(as_assistant, [("", ROOM)] * 10_000) == PER_ADDRESS.burst
    assert admitted(as_assistant, [("token", "198.51.100.1")] * 1000) == PER_SESSION.burst
    assert admitted(limiter, room(6)) == 3000


def test_everyone_in_a_room_of_300_gets_their_first_sign_in_link(tmp_path):
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        for number in range(300):
            given = {"email": f"person{number}@example.com"}
            assert site.person("/sign-in").submit("request_sign_in_link", given)["ok"]


def test_memory_stays_flat_however_many_call_and_a_flooder_is_not_forgotten(monkeypatch):
    monkeypatch.setattr(throttle, "_MOST_CALLERS", 1000)
    limiter, sizes, let_in = Throttle(), [], 0
    tracemalloc.start()
    try:
        for wave in range(20):
            admitted(limiter, ((f"{wave} {n}", f"place {wave} {n}") for n in range(900)))
            let_in += admitted(limiter, [("flooder", ROOM)] * 200)
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert max(sizes[10:]) < 1.5 * max(sizes[:5])
    assert let_in == PER_SESSION.burst
