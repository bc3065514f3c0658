"""Leases, pauses, the time limit and the one closing."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from handrail import Refusal, Settings, Update
from handrail.core.effects import Effects, Returned
from handrail.core.site import Mount
from handrail.core.surroundings import Surroundings
from handrail.hosts.effects.keeping import LoopDriver
from handrail.ledgers.sqlalchemy import clean_ledger
from handrail.ledgers.sqlalchemy.engines import parse_location
from handrail.ledgers.sqlalchemy.holding import HeldLedger
from handrail.ledgers.sqlalchemy.trail import ledger_problems
from support.clock import move_clock
from support.sites import eventually
from support.till import PAY, TEN, Held, Till, pay, visiting

HOUR = 3600
DECLINED = Refusal("CONFLICT", "PAYMENT_DECLINED", "The card was declined.")


@pytest.fixture
def by_hand(monkeypatch):
    """No process looks for due tries, so the test can play any number of them."""
    monkeypatch.setattr(LoopDriver, "has_work", lambda _: False)


def other_process(till, stored):
    """Its steps, and the function that runs one."""

    def run(job):
        with stored.database.transaction() as db:
            return job.work(HeldLedger(db))

    return Effects(Mount(till.site, Settings(), "secret", ""), Surroundings()), run


def test_of_many_processes_one_gets_a_due_try_and_one_closes_the_effect(
    database_url, by_hand, monkeypatch
):
    till = Till(TimeoutError())
    with visiting(till, parse_location(database_url)) as (person, stored):
        pay(person)
        effects, run = other_process(till, stored)
        move_clock(monkeypatch, 2)
        [due] = run(effects.soonest(10))
        with ThreadPoolExecutor(6) as processes:
            leases = list(filter(None, processes.map(run, [effects.take(due)] * 6)))
            closing = effects.close(leases[0], Returned("charged"))
            closed = list(filter(None, processes.map(run, [closing] * 6)))
        assert (len(leases), len(closed), till.closings) == (1, 1, ["charged"])


def test_pauses_double_up_to_five_minutes(url, by_hand, monkeypatch):
    till, pauses = Till(TimeoutError()), []
    with visiting(till, url) as (person, stored):
        pay(person)
        effects, run = other_process(till, stored)
        clock = [time.time() + 2]
        monkeypatch.setattr(time, "time", lambda: clock[0])
        for _ in range(10):
            due_at = run(effects.postpone(run(effects.take(run(effects.soonest(1))[0]))))
            pauses.append(round(due_at - clock[0]))
            clock[0] = due_at
    assert pauses == [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]


def test_a_try_that_fails_late_does_not_cut_the_next_ones_lease_short(url, by_hand, monkeypatch):
    till = Till(TimeoutError())
    with visiting(till, url) as (person, stored):
        pay(person)
        effects, run = other_process(till, stored)
        [first] = run(effects.soonest(1))
        move_clock(monkeypatch, 2)
        second = run(effects.take(first))
        run(effects.postpone(first))
        assert run(effects.soonest(1)) == [second]


def test_a_try_that_outlasts_its_lease_is_joined_by_another_and_closes_nothing(
    url, impatient, monkeypatch, caplog
):
    slow = Held(DECLINED)
    till = Till(slow, "charged")
    with visiting(till, url) as (person, _):
        assert pay(person)["code"] == "IN_PROGRESS"
        move_clock(monkeypatch, 31)
        assert person.outcome()["data"] == TEN
        slow.set()
        eventually(lambda: "a late try says: refused" in caplog.text)
        assert person.outcome()["ok"]
    assert (len(till.keys), len(set(till.keys)), till.closings) == (2, 1, ["charged"])


def test_after_23_hours_the_outcome_is_unknown_and_nothing_is_undone_or_repeated(
    url, impatient, monkeypatch, caplog
):
    till = Till(TimeoutError())
    with visiting(till, url) as (person, stored):
        pay(person)
        move_clock(monkeypatch, 22.9 * HOUR)
        eventually(lambda: len(till.keys) > 1)
        assert person.outcome(wait=0)["code"] == "IN_PROGRESS"
        till.script = [hung := Held(TimeoutError())]
        move_clock(monkeypatch, 0.2 * HOUR)
        assert person.outcome()["reason"] == "OUTCOME_UNKNOWN"
        hung.set()
        assert person.response.json()["closes"]
        assert "Outcome unknown" in person.open("/").text
        assert (person.call(PAY, TEN)["reason"], person.summary) == ("OUTCOME_UNKNOWN", None)
        assert stored.rows("SELECT status, payload FROM handrail_effects") == [("unknown", "")]
        move_clock(monkeypatch, 25 * HOUR)
        assert person.call(PAY, TEN)["code"] == "CONFIRMATION_REQUIRED"
    assert till.closings == []
    errors = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    assert len(errors) == 1 and f"{till.keys[0]} of {PAY} is OUTCOME_UNKNOWN" in errors[0]


def test_no_try_starts_after_the_time_that_the_operator_sets(url, impatient, monkeypatch):
    monkeypatch.setenv("HANDRAIL_EFFECT_TTL", "0.1")
    till = Till(TimeoutError(), "charged")
    with visiting(till, url) as (person, _):
        pay(person)
        assert (person.outcome()["reason"], len(till.keys)) == ("OUTCOME_UNKNOWN", 1)


def test_a_temporary_refusal_is_no_answer(url, impatient, monkeypatch):
    till = Till(Refusal("TEMPORARY_FAILURE", "PROVIDER_BUSY", "Busy."), "charged")
    with visiting(till, url) as (person, _):
        assert pay(person)["code"] == "IN_PROGRESS"
        move_clock(monkeypatch, 31)
        assert (person.outcome()["ok"], till.closings) == (True, ["charged"])


def test_a_providers_error_that_the_site_maps_is_a_refusal(url):
    till = Till(PermissionError())
    till.site.refusal(PermissionError)(lambda _: DECLINED)
    with visiting(till, url) as (person, _):
        assert (pay(person)["reason"], till.closings) == ("PAYMENT_DECLINED", ["PAYMENT_DECLINED"])


@pytest.mark.parametrize("fault", [RuntimeError(), DECLINED], ids=["crashes", "refuses"])
def test_a_charge_whose_recording_fails_is_tried_again_and_never_told_as_refused(
    url, monkeypatch, fault
):
    till, faults = Till("charged"), [fault]

    def record(call, payment, charge):
        call.db.exec_driver_sql("INSERT INTO notes (text) VALUES ('paid')")
        if faults:
            raise faults.pop()

    till.action.success_function = record
    with visiting(till, url) as (person, stored):
        assert pay(person)["code"] == "IN_PROGRESS"
        move_clock(monkeypatch, 2)
        assert (person.outcome()["ok"], stored.count("notes"), till.closings) == (True, 1, [])


def test_a_commit_that_fails_leaves_no_effect(url):
    till = Till("charged")
    till.action.commit_half = lambda call, payment: 1 / 0
    with visiting(till, url) as (person, stored):
        assert pay(person)["code"] == "INTERNAL_ERROR"
        assert (stored.count("handrail_effects"), till.keys) == (0, [])


def test_a_later_try_has_the_call_as_the_commit_left_it(url, monkeypatch):
    till, seen = Till(), []

    def charge(call, payment):
        seen.append((call.person, call.language, call.confirmation, dict(call.data), payment))
        if len(seen) == 1:
            raise TimeoutError

    till.action.effect_function = charge
    with visiting(till, url) as (person, stored):
        person.http.headers["accept-language"] = "zh-TW"
        pay(person)
        move_clock(monkeypatch, 2)
        assert person.outcome()["ok"]
        [(who, id)] = stored.rows("SELECT person, id FROM handrail_intents")
    assert seen[0] == seen[1] and seen[0][:4] == (who, "zh-TW", id, TEN)


def test_a_quick_success_has_its_view_and_a_view_that_fails_does_not_hide_the_payment(url):
    till, regions = Till("charged"), [{"till": "Paid"}]
    till.action.view(lambda call, payment, output: Update(regions.pop() | {"n": str(output)}))
    with visiting(till, url) as (person, _):
        pay(person)
        assert person.response.json()["regions"] == {"till": "Paid", "n": str(TEN)}
        assert pay(person)["ok"] and "regions" not in person.response.json()


def test_clean_up_keeps_a_running_effect(url, by_hand, monkeypatch):
    till = Till(TimeoutError())
    with visiting(till, url) as (person, stored):
        pay(person)
        effects, run = other_process(till, stored)
        before = run(effects.soonest(1))
        move_clock(monkeypatch, 72 * HOUR)
        clean_ledger(stored.database.engine)
        assert run(effects.soonest(1)) == before != []


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("DELETE FROM handrail_audit WHERE step = 'effect'", "has no closing entry"),
        ("UPDATE handrail_audit SET step = 'effect' WHERE step = 'prepare'", "more than once"),
        ("UPDATE handrail_effects SET status = 'running'", "has not ended"),
        ("UPDATE handrail_effects SET status = 'running'", "has lost its input"),
        ("UPDATE handrail_effects SET payload = '{}'", "still has its input"),
        ("UPDATE handrail_effects SET id = 'other'", "Effect other has no spent intent"),
    ],
)
def test_the_check_finds_an_effect_whose_records_do_not_add_up(url, damage, problem):
    with visiting(Till("charged"), url) as (person, stored):
        pay(person)
        with contextlib.closing(stored.database.engine.connect()) as db:
            db.exec_driver_sql("BEGIN")
            db.exec_driver_sql(damage)
            assert problem in " ".join(ledger_problems(db))
