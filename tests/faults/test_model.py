"""People, tabs, links, replays, expiry and restarts, against a model kept in dictionaries."""

import itertools
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from handrail.ledgers.sqlalchemy import clean_batch
from handrail.testing import Assistant, Client
from support.events import CANCEL, PREPARE
from support.faults import add_event
from support.sites import InProcess
from support.tiers import SCALE, SEED

HOUR = 3600
# Time passes in even hours and the limits are odd, so the real time that a run takes is no matter.
SUMMARY_TTL, KEY_TTL, SESSION_TTL = 3 * HOUR, 25 * HOUR, 45 * HOUR
LINK_TTL, LINK_KEPT = 1 * HOUR, 25 * HOUR
CAPACITIES = (1, 2)
INVALID = "CONFIRMATION_INTENT_INVALID"
ENDED = {"success": "LINK_USED", "cancelled": "LINK_USED", "expired": "LINK_EXPIRED"}

people = st.integers(0, 2)
events = st.integers(0, len(CAPACITIES) - 1)
addresses = st.sampled_from(["a@example.com", "A@example.com", "b@example.com", "c@example.com"])
tabs = st.integers(1, 2)
openers = st.lists(people, min_size=1, max_size=2)
hours = st.sampled_from([4, 2, 46, 26])
picks = st.integers(0, 5)  # counted back from the newest


@dataclass(eq=False)
class Person:
    http: object
    seen_at: float
    keys: dict = field(default_factory=dict)


@dataclass(eq=False)
class Seat:
    owner: Person
    event: str
    email: str
    id: str = ""
    active: bool = False


@dataclass
class Link:
    tool: str
    event: str
    email: str
    url: str
    continuation: str
    made_at: float
    status: str = "pending"  # as its maker is told


@dataclass
class Summary:
    tab: Client
    shown: object
    seat: Seat
    cancels: bool
    made_at: float
    status: str = "open"
    link: Link | None = None


def told(result):
    return "SUCCESS" if result["ok"] else result["reason"]


def pick(items, back):
    return items[-1 - back % len(items)]


class World:
    """One site and one clock for all runs. Each run has people and events of its own."""

    def __init__(self, database_url):
        self.database_url, self.later, self.runs = database_url, 0, itertools.count()
        self.seen = set()
        self.start()

    def start(self):
        limits = {"confirmation_ttl": SUMMARY_TTL, "session_ttl": SESSION_TTL, "wait": 0}
        self.site = InProcess(self.database_url, demo=False, **limits).__enter__()

    def stop(self):
        self.site.__exit__()

    def expect(self, result, wanted):
        assert told(result) == wanted
        self.seen.add(wanted)


class Visitors(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, run = world, next(world.runs)
        self.capacity = {add_event(world.site, f"evt-{run}-{n}", n): n for n in CAPACITIES}
        self.events = list(self.capacity)
        self.people, self.seats, self.summaries, self.saved = {}, [], [], set()
        self.links = []

    def new_tab(self, number, path):
        """Whoever comes back after their session's end is someone new."""
        person = self.people.get(number)
        if person is None or not self.visit(person):
            person = Person(self.world.site.person(path).http, self.world.later)
            self.people[number] = person
        return person, Client(self.browser(person)).open(path)

    def browser(self, person):
        """The person's cookies, on the way to whichever start of the site is running."""
        if person.http.app is not self.world.site.app:
            cookies, person.http = person.http.cookies, self.world.site.person("/healthz").http
            person.http.cookies = cookies
        return person.http

    def visit(self, person):
        if self.world.later - person.seen_at > SESSION_TTL:
            return False
        person.seen_at = self.world.later
        return True

    def taken(self, event):
        return [seat for seat in self.seats if seat.active and seat.event == event]

    def left(self, event):
        return self.capacity[event] - len(self.taken(event))

    def obstacle(self, wanted, *, committing):
        rivals = [seat for seat in self.taken(wanted.event) if seat.email == wanted.email]
        if any(seat.owner is wanted.owner for seat in rivals):
            return "DUPLICATE_REGISTRATION"
        if not self.left(wanted.event):
            return "EVENT_FULL"
        return "DUPLICATE_REGISTRATION" if rivals and committing else None

    @initialize(number=people, event=events, email=addresses)
    def begin_with_a_seat(self, number, event, email):
        self.prepare_registration(number, event, email, tabs=1, at_once=True)

    @rule(number=people, event=events, email=addresses, tabs=tabs, at_once=st.booleans())
    def prepare_registration(self, number, event, email, tabs, at_once):
        for _ in range(tabs):
            person, tab = self.new_tab(number, f"/events/{self.events[event]}/register")
            seat = Seat(person, self.events[event], email.lower())
            result = tab.call(PREPARE, {"attendeeName": "Attendee", "email": email})
            obstacle = self.obstacle(seat, committing=False)
            self.world.expect(result, obstacle or "HUMAN_CONFIRMATION_REQUIRED")
            if not obstacle:
                self.summaries.append(Summary(tab, tab.summary, seat, False, self.world.later))
        if at_once:
            self.confirm(range(tabs))

    @rule(back=picks, number=st.none() | people, tabs=tabs, at_once=st.booleans())
    def prepare_cancellation(self, back, number, tabs, at_once):
        seat = pick(self.seats, back)
        if number is None:
            number = next((n for n, each in self.people.items() if each is seat.owner), 0)
        for _ in range(tabs):
            person, tab = self.new_tab(number, "/registrations")
            result = tab.call(CANCEL, {"registration_id": seat.id})
            if person is not seat.owner:
                self.world.expect(result, "REGISTRATION_NOT_FOUND")
            elif seat.active:
                self.world.expect(result, "HUMAN_CONFIRMATION_REQUIRED")
                self.summaries.append(Summary(tab, tab.summary, seat, True, self.world.later))
            else:
                assert result["data"]["alreadyCancelled"]
        if at_once:
            self.confirm(range(tabs))

    @rule(backs=st.lists(picks, min_size=1, max_size=4))
    def confirm(self, backs):
        for back in backs:
            self.decide(pick(self.summaries, back), confirms=True)

    @rule(number=people, email=addresses, hours=hours)
    def confirm_after_a_break(self, number, email, hours):
        self.prepare_cancellation(0, None, tabs=1, at_once=False)
        self.prepare_registration(number, 1, email, tabs=1, at_once=False)
        self.time_passes(hours)
        self.confirm([0])

    @rule(back=picks)
    def decline(self, back):
        self.decide(pick(self.summaries, back), confirms=False)

    def is_done(self, summary):
        if summary.cancels:
            return not summary.seat.active
        return self.obstacle(summary.seat, committing=False) == "DUPLICATE_REGISTRATION"

    def decide(self, summary, confirms):
        seat, tab, expect = summary.seat, summary.tab, self.world.expect
        tab.http = self.browser(seat.owner)
        result = (tab.confirm if confirms else tab.decline)(summary.shown)
        if not self.visit(seat.owner):
            return expect(result, "SESSION_EXPIRED")
        status, summary.status = summary.status, "settled"
        if status != "open":
            return expect(result, INVALID)
        expired = self.world.later - summary.made_at > SUMMARY_TTL
        if result["ok"] and (expired or not confirms):
            # Only what was done in another tab ends well with no commit.
            assert self.is_done(summary)
            return None
        if not confirms:
            assert expired or not (summary.cancels and self.is_done(summary))
            if summary.link and summary.link.status == "pending":
                summary.link.status = "cancelled"
            return expect(result, "DECLINED_BY_USER")
        if expired:
            return expect(result, "CONFIRMATION_EXPIRED")
        if summary.link and summary.link.status != "pending":
            # The prepare half refuses before the link is looked at, and the commit half after.
            obstacle = self.obstacle(seat, committing=False)
            return expect(result, obstacle or ENDED[summary.link.status])
        if not summary.cancels and (obstacle := self.obstacle(seat, committing=True)):
            return expect(result, obstacle)
        expect(result, "SUCCESS")
        if summary.link:
            summary.link.status = "success"
        if summary.cancels:
            assert result["data"]["alreadyCancelled"] == (not seat.active)
            self.world.seen.add("cancelled" if seat.active else "cancelled already")
            seat.active = False
        else:
            seat.id, seat.active = result["data"]["registrationId"], True
            self.seats.append(seat)
        assert result["data"]["remainingCapacity"] == self.left(seat.event)
        return None

    def ask(self, tool, given):
        return Assistant(self.world.site.person("/healthz").http).call(tool, given)

    @rule(event=events, email=st.none() | addresses)
    def make_link(self, event, email):
        """For a registration, or with no address for a save. Only a lack of seats may show."""
        event, tool = self.events[event], PREPARE if email else "save_event"
        attendee = {"attendeeName": "Attendee", "email": email} if email else {}
        result = self.ask(tool, {"event_id": event} | attendee)
        if email and not self.left(event):
            self.world.expect(result, "EVENT_FULL")
            return
        self.world.expect(result, "HUMAN_CONFIRMATION_REQUIRED")
        url, continuation = result["data"]["continueUrl"], result["data"]["continuation"]
        link = Link(tool, event, (email or "").lower(), url, continuation, self.world.later)
        self.links.append(link)

    @precondition(lambda self: self.links)
    @rule(back=picks, numbers=openers, at_once=st.booleans())
    def open_link(self, back, numbers, at_once):
        link, opened = pick(self.links, back), []
        for number in numbers:
            person, tab = self.new_tab(number, "/registrations")
            if link.status != "pending":
                assert tab.open(link.url).response.status_code in (404, 409)
                continue
            seat = Seat(person, link.event, link.email)
            obstacle = link.tool == PREPARE and self.obstacle(seat, committing=False)
            self.world.expect(tab.open_link(link.url), obstacle or "HUMAN_CONFIRMATION_REQUIRED")
            if not obstacle:
                opened.append(Summary(tab, tab.summary, seat, False, self.world.later, link=link))
        if link.tool != PREPARE:
            for button in opened if at_once else ():
                self.press_save(button)
            return
        self.summaries += opened
        if at_once:
            self.confirm(range(len(opened)))

    @rule(event=events, email=st.none() | addresses, numbers=openers, confirms=st.booleans())
    def decide_on_a_new_link(self, event, email, numbers, confirms):
        self.make_link(event, email)
        if self.links:
            self.open_link(0, numbers, at_once=confirms)
        if not confirms:
            self.decline(0)

    def press_save(self, button):
        result, link = button.tab.confirm(), button.link
        if link.status != "pending":
            self.world.expect(result, ENDED[link.status])
            return
        save = button.seat.owner, link.event
        assert result["data"]["alreadySaved"] == (save in self.saved)
        self.saved.add(save)
        link.status = "success"

    @rule(back=picks, number=people)
    def confirm_for_someone_else(self, back, number):
        summary = pick(self.summaries, back)
        person, tab = self.new_tab(number, "/registrations")
        if person is not summary.seat.owner:
            self.world.expect(tab.confirm(summary.shown), INVALID)

    @rule(number=people, event=events, key=st.sampled_from("xy"), other_input=st.booleans())
    def save(self, number, event, key, other_input):
        shown = self.events[event]
        asked = self.events[1 - event] if other_input else shown
        person, tab = self.new_tab(number, f"/events/{shown}")
        result = tab.call("save_event", {"event_id": asked}, key=key)
        if (shown, key) in person.keys:
            first_asked, first_result, _ = person.keys[shown, key]
            if asked == first_asked:
                assert result == first_result
            else:
                self.world.expect(result, "IDEMPOTENCY_KEY_REUSED")
            return
        person.keys[shown, key] = (asked, result, self.world.later)
        if other_input:
            self.world.expect(result, "EVENT_NOT_DISPLAYED")
        else:
            assert result["data"]["alreadySaved"] == ((person, shown) in self.saved)
            self.saved.add((person, shown))

    @rule(hours=hours)
    def time_passes(self, hours):
        self.world.later += hours * HOUR
        # The site's own timer may clean at any moment, so the model cleans at the earliest.
        with self.world.site.database.transaction() as db:
            while clean_batch(
                db, now=datetime.fromtimestamp(time.time(), UTC), session_ttl=SESSION_TTL
            ):
                pass
        for person in self.people.values():
            kept = person.keys.items()
            person.keys = {k: first for k, first in kept if self.world.later - first[2] < KEY_TTL}
        for summary in self.summaries:
            if self.world.later - summary.made_at > SUMMARY_TTL + 24 * HOUR:
                summary.status = "removed"
        for link in self.links:
            if link.status == "pending" and self.world.later - link.made_at > LINK_TTL:
                link.status = "expired"

    @rule()
    def restart(self):
        self.world.stop()
        self.world.start()

    @invariant()
    def the_tables_agree(self):
        site, ids = self.world.site, dict(zip("ab", self.events, strict=True))
        here = "WHERE event_id IN (:a, :b)"
        stored = site.rows(f"SELECT id, status = 'active' FROM registrations {here}", **ids)
        assert dict(stored) == {seat.id: seat.active for seat in self.seats}
        assert len(site.rows(f"SELECT 1 FROM saves {here}", **ids)) == len(self.saved)
        assert list(map(site.seats, self.events)) == list(map(self.left, self.events))

    @invariant()
    def the_assistant_hears_only_how_each_link_stands(self):
        for link in self.links[-3:]:
            result = self.ask(link.tool, {"continuation": link.continuation})
            if self.world.later - link.made_at > LINK_KEPT:
                self.world.expect(result, "CONTINUATION_INVALID")
            else:
                assert result["data"] == {"status": link.status}
                self.world.seen.add(f"link {link.status}")

    @invariant()
    def only_pending_links_keep_their_input(self):
        kept = self.world.site.rows("SELECT payload FROM handrail_links WHERE payload != ''")
        ours = [text for (text,) in kept if any(f'"{id}"' in text for id in self.events)]
        assert len(ours) == sum(link.status == "pending" for link in self.links)

    def teardown(self):
        assert self.world.site.problems() == []


@pytest.fixture
def world(database_url, monkeypatch):
    world, real_time = World(database_url), time.time
    monkeypatch.setattr(time, "time", lambda: real_time() + world.later)
    yield world
    world.stop()


def one_of_everything(visitors):
    """A short walk that meets each kind of outcome. It pauses after each for the tables' check."""
    a, b, c = "a@example.com", "b@example.com", "c@example.com"
    yield visitors.prepare_registration(0, 0, a, tabs=2, at_once=True)
    yield visitors.confirm([1])
    yield visitors.prepare_cancellation(0, number=1, tabs=1, at_once=False)
    yield visitors.prepare_cancellation(0, number=None, tabs=2, at_once=True)
    for number, email in (1, b), (2, c):
        yield visitors.prepare_registration(number, 0, email, tabs=1, at_once=False)
    yield visitors.confirm_for_someone_else(0, number=0)
    yield visitors.save(0, 0, "x", other_input=False)
    yield visitors.restart()
    yield visitors.confirm([0, 1])
    for key, other_input in ("x", False), ("x", True), ("y", True):
        yield visitors.save(0, 0, key, other_input)
    yield visitors.prepare_registration(0, 1, a, tabs=1, at_once=False)
    yield visitors.decline(0)
    yield visitors.confirm([0])
    for hours in 4, 46:
        yield visitors.confirm_after_a_break(0, a, hours)


def every_fate_of_a_link(visitors):
    a, b, c = "a@example.com", "b@example.com", "c@example.com"
    yield visitors.make_link(1, a)
    yield visitors.open_link(0, [0, 1], at_once=True)
    yield visitors.open_link(0, [2], at_once=True)
    # Its opener has that seat already, which its maker must not learn.
    yield visitors.make_link(1, a)
    yield visitors.open_link(0, [1], at_once=True)
    # Two people hold its summary, and the seat is free again when the second confirms.
    yield visitors.make_link(0, b)
    yield visitors.open_link(0, [0, 2], at_once=False)
    yield visitors.restart()
    yield visitors.confirm([0])
    yield visitors.make_link(0, c)
    yield visitors.prepare_cancellation(0, number=None, tabs=1, at_once=True)
    yield visitors.confirm([2])
    yield visitors.make_link(0, None)
    yield visitors.open_link(0, [0, 1], at_once=True)
    for _ in range(2):
        yield visitors.make_link(0, c)
        yield visitors.open_link(0, [0], at_once=False)
    yield visitors.decline(1)
    yield visitors.time_passes(2)
    yield visitors.confirm([0])
    yield visitors.open_link(0, [1], at_once=True)
    yield visitors.time_passes(26)


def test_links_agree_with_a_simple_model_on_each_kind_of_outcome(world):
    visitors = Visitors(world)
    for _ in every_fate_of_a_link(visitors):
        visitors.the_tables_agree()
        visitors.the_assistant_hears_only_how_each_link_stands()
        visitors.only_pending_links_keep_their_input()
    visitors.teardown()
    statuses = {f"link {status}" for status in ("pending", "success", "cancelled", "expired")}
    refusals = {"LINK_USED", "LINK_EXPIRED", "CONTINUATION_INVALID", "DUPLICATE_REGISTRATION"}
    assert statuses | refusals | {"EVENT_FULL"} <= world.seen


def test_the_site_agrees_with_a_simple_model_on_each_kind_of_outcome(world):
    visitors = Visitors(world)
    for _ in one_of_everything(visitors):
        visitors.the_tables_agree()
    visitors.teardown()
    assert len(world.seen) == 13, sorted(world.seen)


@pytest.mark.soak
def test_the_site_agrees_with_a_simple_model_on_random_walks(world):
    limits = settings(
        max_examples=10 * SCALE, stateful_step_count=30, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(SEED)(lambda: Visitors(world)), settings=limits)
    print(sorted(world.seen))
    assert len(world.seen) >= 9, "the runs met too few kinds of outcome to show anything"
    assert "link success" in world.seen
