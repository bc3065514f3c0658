"""Any mix of what people, agents, organisers and the clock do keeps the invariants.

A small model says what the tables must hold after each step, and `handrail check` must agree.
"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from handrail.testing import Client
from handrail_sites.events.waiting.offers import pass_on_overdue_offers
from support.clock import move_clock
from support.events import CANCEL, PREPARE, register
from support.organising import MEETUP, add_event, join, organiser, stored_event
from support.sites import InProcess
from support.tiers import sized

SEEDS = {"sqlite": 1, "postgresql": 2}
EVENTS = ("one", "two")
HOLD = 100  # seconds, so that an offer can lapse while a summary is still open
CHANGES = {PREPARE, CANCEL, "join_waiting_list", "accept_offer", "leave_waiting_list"}
LEAST_STEPS = sized(25, full=100)


class Crowd:
    def __init__(self, site, seed, monkeypatch):
        self.site, self.random, self.monkeypatch = site, random.Random(seed), monkeypatch
        for id in EVENTS:
            add_event(site, id, capacity=1)
        self.people = [site.person() for _ in range(5)]
        self.boss = organiser(site)
        self.open, self.used = [], []  # summaries, each with its tab
        self.commits = Counter()
        self.saved = set()
        self.widened = False  # whether seats were added while people waited

    def step(self):
        weights = {
            self.save: 1,
            self.ask_for_seat: 6,
            self.cancel: 2,
            self.answer_offer: 3,
            self.leave: 1,
            self.change_capacity: 1.5,
            self.confirm: 9,
            self.decline: 0.5,
            self.replay: 1,
            self.let_time_pass: 0.7,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()

    def tab(self, path, person=None):
        return Client((person or self.random.choice(self.people)).http).open(path)

    def prepare(self, tab, action, values=None):
        before = self.business()
        result = tab.submit(action, values)
        assert result["code"] != "INTERNAL_ERROR" and self.business() == before
        if tab.summary:
            self.open.append((tab, tab.summary, action))

    def save(self):
        event_id = self.random.choice(EVENTS)
        tab = self.tab(f"/events/{event_id}")
        results = [tab.call("save_event", {"event_id": event_id}) for _ in range(2)]
        known = (tab.http, event_id) in self.saved
        assert [result["data"]["alreadySaved"] for result in results] == [known, True]
        self.saved.add((tab.http, event_id))

    def ask_for_seat(self):
        tab = self.tab(f"/events/{self.random.choice(EVENTS)}/register")
        email = f"{self.random.choice('abcdefghijABC')}@example.com"
        action = PREPARE if offers(tab, PREPARE) else "join_waiting_list"
        self.prepare(tab, action, {"attendeeName": "Someone", "email": email})

    def cancel(self):
        self.press(CANCEL)

    def answer_offer(self):
        self.press("accept_offer")

    def leave(self):
        self.press("leave_waiting_list")

    def press(self, action):
        for person in self.random.sample(self.people, len(self.people)):
            if offers(tab := self.tab("/registrations", person), action):
                return self.prepare(tab, action)
        return None

    def change_capacity(self):
        event = stored_event(self.site, self.random.choice(EVENTS))
        form = {
            "title": event.title,
            "starts_at": f"{event.starts_at:%Y-%m-%dT%H:%M}",
            "timezone": event.timezone,
            "capacity": max(0, event.capacity + self.random.choice((-2, -1, -1, 1, 1))),
        }
        self.prepare(
            self.tab(f"/organiser/events/{event.id}/edit", self.boss), "change_event", form
        )

    def take_open(self, most):
        count = min(len(self.open), self.random.randint(1, most))
        return [self.open.pop(self.random.randrange(len(self.open))) for _ in range(count)]

    def confirm(self):
        """Several at once, each with a double click."""
        chosen = self.take_open(3)
        clicks = [(Client(tab.http).open("/saved"), summary) for tab, summary, _ in chosen * 2]
        queued = "SELECT event_id FROM waiting WHERE status = 'waiting'"
        before = dict(self.site.rows(f"SELECT id, capacity FROM events WHERE id IN ({queued})"))
        with ThreadPoolExecutor(6) as pool:
            results = list(pool.map(lambda click: click[0].confirm(click[1]), clicks))
        self.widened |= any(stored_event(self.site, id).capacity > n for id, n in before.items())
        for index, (tab, summary, action) in enumerate(chosen):
            pair = results[index :: len(chosen)]
            assert all(result["code"] != "INTERNAL_ERROR" for result in pair)
            assert [r.get("reason") for r in pair].count("CONFIRMATION_INTENT_INVALID") == 1
            self.commits[action] += any(result["ok"] for result in pair)
            self.used.append((tab, summary))

    def decline(self):
        for tab, summary, _ in self.take_open(1):
            assert tab.decline(summary)["code"] == "ABORTED"
            self.used.append((tab, summary))

    def replay(self):
        with suppress(IndexError):
            tab, summary = self.random.choice(self.used)
            before = self.business()
            assert tab.confirm(summary)["reason"] == "CONFIRMATION_INTENT_INVALID"
            assert self.business() == before

    def let_time_pass(self):
        move_clock(self.monkeypatch, HOLD + 1)
        pass_on_overdue_offers(self.site.database, datetime.fromtimestamp(time.time(), UTC))

    def has_met_enough(self):
        met = set(+self.commits)
        lapsed = self.site.count("waiting WHERE status = 'lapsed'")
        everything = met >= CHANGES and self.widened and lapsed
        return sized(met >= {PREPARE, "join_waiting_list"}, full=everything)

    def business(self):
        tables = ("events", "registrations", "waiting")
        return [self.site.rows(f"SELECT * FROM {table} ORDER BY id") for table in tables]

    def check(self):
        site, commits = self.site, self.commits
        assert site.problems() == []
        for id, capacity, taken in site.rows("SELECT id, capacity, seats_taken FROM events"):
            active = site.count(f"registrations WHERE event_id = '{id}' AND status = 'active'")
            offered = site.count(f"waiting WHERE event_id = '{id}' AND status = 'offered'")
            assert active + offered == taken <= capacity
        assert site.count("handrail_intents WHERE status = 'spent'") == commits.total()
        assert site.count("waiting") == commits["join_waiting_list"]
        accepted = site.count("waiting WHERE status = 'accepted'")
        assert site.count("registrations") == commits[PREPARE] + accepted
        assert site.count("outbox WHERE kind = 'confirmation'") == site.count("registrations")
        assert site.count("saves") == len(self.saved)


def offers(tab, action):
    return f'data-handrail-action="{action}"' in tab.response.text


def test_any_mix_of_steps_keeps_the_invariants(database_url, monkeypatch):
    # The timer is one of the steps, so that it cannot run in the middle of another's checks.
    monkeypatch.setattr("handrail_sites.events.app.pass_on_overdue_offers", lambda *_: None)
    with InProcess(database_url, demo=False, offer_ttl=HOLD) as site:
        crowd = Crowd(site, SEEDS[site.database.engine.name], monkeypatch)
        for step in range(2000):
            crowd.step()
            crowd.check()
            # Races decide some outcomes, so it goes on until every kind of change has happened.
            if step >= LEAST_STEPS and crowd.has_met_enough():
                return
        pytest.fail(f"Some kind of change never happened: {crowd.commits}")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("UPDATE waiting SET status = 'offered' WHERE number = 1", "but 2 are held"),
        ("UPDATE events SET capacity = 2", "was not offered"),
        ("UPDATE events SET status = 'cancelled'", "people are in line"),
        ("UPDATE waiting SET status = 'lapsed', held_until = 1 WHERE number = 2", "behind it"),
        ("UPDATE waiting SET status = 'accepted' WHERE number = 1", "has no registration"),
        ("UPDATE waiting SET status = 'left' WHERE number = 1", "without a confirmation"),
        ("UPDATE waiting SET made_by = 'x' WHERE number = 1", "no spent intent"),
    ],
)
def test_the_check_notices_a_damaged_waiting_list(tmp_path, damage, complaint):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site, capacity=1)
        register(site.person(), MEETUP)
        for address in ("first@example.com", "second@example.com"):
            join(site.person(), address)
        site.rows(damage)
        assert complaint in " ".join(site.problems())
