"""Imports, the door, lapses and visitors, all at once, never lose or double a seat."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from handrail.testing import Client
from handrail_sites.events.mail.lapsing import settle_unconfirmed
from support.attendee_files import upload_attendees
from support.events import PREPARE, register
from support.mail import add_attendee, wait_until_sent
from support.organising import MEETUP, add_event, organiser, volunteer
from support.sites import InProcess
from support.tiers import SEED, sized

CAPACITY = 4
LIST = f"/organiser/events/{MEETUP}/attendees"
LEAST_ROUNDS = sized(8, full=60)
EVERY_KIND = {"self", "import", "door", "lapsed", "organiser", "waited"}


class Evening:
    """Each step gets ready by itself, and returns the one request that makes its change."""

    def __init__(self, site):
        self.site, self.random = site, random.Random(SEED)
        add_event(site, capacity=CAPACITY, confirm_address=True)
        self.boss, self.helper = organiser(site), volunteer(site)
        self.made = Counter()

    def address(self):
        return f"{self.random.choice('abcdefghijklmnopqrstABC')}@example.com"

    def visit(self):
        tab = self.site.person(f"/events/{MEETUP}/register")
        action = PREPARE if f'action="{PREPARE}"' in tab.response.text else "join_waiting_list"
        tab.submit(action, {"attendeeName": "Visitor", "email": self.address()})
        return lambda: self.count("self" if action == PREPARE else "waited", tab.confirm())

    def walk_in(self):
        tab = Client(self.helper.http).open(f"{LIST}/add")
        email = self.random.choice(["", self.address()])
        values = {"attendeeName": "Walk-in", "email": email, "later": "true"}
        return lambda: self.count("door", tab.submit("add_attendee", values))

    def import_people(self):
        rows = "".join(f"Listed,{self.address()}\n" for _ in range(2))
        tab = upload_attendees(Client(self.boss.http), f"name,email\n{rows}")
        if 'action="import_attendees"' in tab.response.text:
            tab.submit("import_attendees")
        return lambda: tab.summary and tab.confirm()

    def cancel_several(self):
        active = self.site.rows("SELECT id FROM registrations WHERE status = 'active'")
        tab = Client(self.boss.http).open(f"{LIST}/cancel")
        if active:
            tab.submit("remove_attendees", {"ticked": [id for (id,) in active[:2]]})
        return lambda: tab.summary and tab.confirm()

    def let_a_day_pass(self):
        wait_until_sent(self.site)
        self.site.rows("UPDATE registrations SET lapses_at = lapses_at - 86401")
        return lambda: settle_unconfirmed(self.site.database, datetime.now(UTC))

    def empty_the_line(self):
        """Or else its offers would come to hold every seat."""
        for (id,) in self.site.rows("SELECT id FROM waiting WHERE status = 'offered' LIMIT 2"):
            ((email,),) = self.site.rows("SELECT email FROM waiting WHERE id = :id", id=id)
            tab = Client(self.helper.http).open(f"{LIST}/add")
            self.count("door", tab.submit("add_attendee", {"attendeeName": "Came", "email": email}))

    def count(self, kind, result):
        self.made[kind] += result["ok"]
        return result

    def round(self):
        steps = [self.visit, self.visit, self.walk_in, self.import_people]
        steps += [self.cancel_several, self.cancel_several, self.let_a_day_pass]
        requests = [step() for step in self.random.sample(steps, 4)]
        with ThreadPoolExecutor(len(requests)) as pool:
            results = list(pool.map(lambda request: request(), requests))
        assert all(result["code"] != "INTERNAL_ERROR" for result in results if result)
        self.empty_the_line()

    def check(self):
        site = self.site
        assert site.problems() == []
        active = site.count("registrations WHERE status = 'active'")
        assert active + site.count("waiting WHERE status = 'offered'") == CAPACITY - site.seats(
            MEETUP
        )
        for origin in ("self", "door"):
            assert site.count(f"registrations WHERE origin = '{origin}'") == self.made[origin]
        seated = "SELECT email_key FROM registrations WHERE status = 'active'"
        in_line = f"waiting WHERE status IN ('waiting', 'offered') AND email_key IN ({seated})"
        assert site.count(in_line) == 0
        lapsed = site.count("registrations WHERE ended_as = 'lapsed'")
        assert lapsed == site.count("handrail_audit WHERE action = 'lapse_registration'")

    def kinds_met(self):
        rows = self.site.rows("SELECT origin, ended_as FROM registrations")
        return {kind for row in rows for kind in row} | set(+self.made)


def test_any_race_of_added_and_lapsed_registrations_keeps_the_invariants(
    database_url, smtp, monkeypatch
):
    # The timer is one of the steps, so that it cannot run in the middle of the checks.
    monkeypatch.setattr("handrail_sites.events.app.settle_unconfirmed", lambda *_: None)
    with InProcess(database_url, demo=False, smtp_url=smtp.url) as site:
        evening = Evening(site)
        for round in range(200):
            evening.round()
            evening.check()
            if round >= LEAST_ROUNDS and evening.kinds_met() >= EVERY_KIND:
                return
        pytest.fail(f"These never happened: {EVERY_KIND - evening.kinds_met()}")


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("SET origin = 'self'", "without a confirmation"),
        ("SET status = 'cancelled', ended_as = 'organiser'", "without a confirmation"),
        ("SET status = 'cancelled', ended_as = 'lapsed'", "needed no confirming"),
        ("SET status = 'cancelled', ended_as = 'lapsed', unconfirmed = 1", "but 1 are held"),
        ("SET made_by = 'x'", "no spent intent"),
    ],
)
def test_the_check_notices_a_damaged_added_registration(tmp_path, damage, complaint):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        register(site.person(), MEETUP)
        add_attendee(site, "added@example.com")
        assert site.problems() == []
        site.rows(f"UPDATE registrations {damage} WHERE origin = 'import'")
        assert complaint in " ".join(site.problems())
