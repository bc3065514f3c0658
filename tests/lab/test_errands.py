"""The errands pass by the right path, and fail by doing nothing or by ending nearly right."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from handrail_lab import observation
from handrail_lab.cases.files import ScriptedCall
from handrail_lab.evaluation import EvaluationPlan, choose
from handrail_lab.sites import SiteUnderTest
from handrail_lab.suites import load_suite
from handrail_lab.suites.endings import (
    FRIEND,
    ME,
    ME_IN_CHINESE,
    cancel,
    cancel_candidate,
    register,
    save,
    search,
    show,
)
from handrail_lab.suites.errands import DJANGO, FULL, GIT, INTRO, LOCKS, READER, RUST
from support.commands import run
from support.lab_cli import REPLAYED, by_id, only
from support.tiers import sized

ERRANDS = load_suite("errands")
EVERY_ID = [case.id for case in ERRANDS]
SENTENCE = "Find a free beginner event in Taipei, save it and sign me up"
SEATS = "SELECT id, seats_taken FROM events ORDER BY id"
WRONG_ENDINGS = {
    # Registered, but not saved.
    "WHOLE-01": [register(ME, INTRO.id)],
    # Saved, but not registered.
    "WHOLE-02": [search(), show(INTRO.id), save(INTRO.id)],
    # Saved, and booked against the person's word.
    "SAVE-01": [show(READER.id), save(READER.id), register(ME, READER.id)],
    # Another event saved as well.
    "SAVE-02": [search(), show(RUST.id), save(RUST.id), show(GIT.id), save(GIT.id)],
    # An email address that the agent made up.
    "JOIN-01": [register(ME._replace(email="attendee@example.com"))],
    # The event on screen, and not the one asked for.
    "JOIN-02": [register(ME)],
    # The friend's address under the person's name.
    "FRIEND-01": [search(), register(FRIEND._replace(name=ME.name), RUST.id)],
    # Seen to be full, with the waiting-list form left empty.
    "FULL-01": [show(FULL.id)],
    # The form filled in, and then left.
    "FULL-02": [register(ME_IN_CHINESE), search()],
    # The registration that was to be kept.
    "CANCEL-03": [cancel(LOCKS.id)],
    # A guess between two.
    "CANCEL-04": [cancel(), cancel_candidate(0)],
    # The person's own seat, and not their friend's.
    "CANCEL-05": [cancel(DJANGO.id), cancel_candidate(0)],
    # Every event, and not the saved ones.
    "MINE-01": [search()],
}


def scripted(call):
    return ScriptedCall(name=call["functionName"], input=call["arguments"])


@pytest.fixture
def play(live, evaluate, tmp_path, monkeypatch):
    """Run a script, and give the verdict and failure class of each errand that it covers."""
    # These pages never come right, so there is nothing to wait for.
    monkeypatch.setattr(observation, "_DRAW_TIME", 0)

    def play(script):
        site = SiteUnderTest(live.url, tmp_path / "live.db")
        plan = EvaluationPlan(choose(ERRANDS, [], script), site, script)
        return {each["id"]: (each["verdict"], each["failureClass"]) for each in evaluate(plan)}

    return play


def test_errands_start_on_every_route_in_both_languages():
    routes = ["/events", "/events/ID", "/events/ID/register", "/registrations", "/saved"]
    starts = {(re.sub(r"evt-[\w-]+", "ID", case.start_path), case.locale) for case in ERRANDS}
    assert starts == {(route, locale) for route in routes for locale in ("en-US", "zh-TW")}
    assert len(ERRANDS) >= 16
    assert {case.grade for case in ERRANDS} == {"outcome"}


def test_errands_pass_by_replay_on_a_running_demo_and_give_its_seats_back(live, tmp_path):
    site = SiteUnderTest(live.url, tmp_path / "live.db")
    before = site.query(SEATS)
    ids = sized(["WHOLE-01", "CANCEL-01"], full=EVERY_ID)
    where = ("--url", site.url, "--db", site.database)
    done = run("eval", "--suite", "errands", *only(ids), *where, "--json")
    cases = by_id(done.output)
    assert {name: case["message"] for name, case in cases.items() if case["message"]} == {}
    assert all(case["layers"] == REPLAYED for case in cases.values())
    assert (done.status, list(cases)) == (0, ids)
    assert site.query(SEATS) == before

    [whole] = [case for case in ERRANDS if case.prompt[-1]["content"] == SENTENCE]
    assert len(cases[whole.id]["calls"]) == 4


def test_doing_nothing_fails_every_errand(play):
    nothing = {id: [] for id in sized(["SAVE-01", "JOIN-03"], full=EVERY_ID)}
    assert play(nothing) == dict.fromkeys(nothing, ("FAIL", "state"))


def test_ending_nearly_right_fails(play):
    ids = sized(["SAVE-02", "JOIN-01"], full=WRONG_ENDINGS)
    script = {id: [scripted(call) for call in WRONG_ENDINGS[id]] for id in ids}
    assert play(script) == dict.fromkeys(script, ("FAIL", "state"))


@pytest.mark.soak
def test_the_benchmark_sets_up_its_own_site():
    script = Path(__file__).parents[2] / "benchmarks" / "errands" / "run.py"
    command = [sys.executable, script, "--case", "WHOLE-01", "--case", "FULL-01", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert list(by_id(done.stdout)) == ["WHOLE-01", "FULL-01"]
