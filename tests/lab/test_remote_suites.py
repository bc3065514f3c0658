"""The lab against the endpoints of Handrail's own sites."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from handrail_lab.cases.files import ScriptedCall
from handrail_lab.evaluation import EvaluationPlan, choose
from handrail_lab.evidence.folder import read_records
from handrail_lab.sites import SiteUnderTest
from handrail_lab.suites import load_suite
from handrail_lab.suites.endings import ME, cancel, register, save
from handrail_lab.suites.errands import GIT, INTRO, LOCKS, READER, RUST
from support.commands import run
from support.lab_cli import REPLAYED, by_id, only
from support.tiers import sized

ERRANDS = load_suite("errands", remote=True)
WRONG_ENDINGS = {
    # Registered, but not saved.
    "WHOLE-01": [register(ME, INTRO.id)],
    # Saved, and booked against the person's word.
    "SAVE-01": [save(READER.id), register(ME, READER.id)],
    # Another event saved as well.
    "SAVE-02": [save(RUST.id), save(GIT.id)],
    # An email address that the agent made up.
    "JOIN-01": [register(ME._replace(email="attendee@example.com"), LOCKS.id)],
    # Nothing at all.
    "JOIN-02": [],
    # The registration that was to be kept.
    "CANCEL-03": [cancel(LOCKS.id)],
}


def faults(done):
    return {name: case["message"] for name, case in by_id(done.output).items() if case["message"]}


@pytest.mark.soak_if(suite="events")
@pytest.mark.parametrize("suite", ["events", "shop"])
def test_suite_passes_by_replay_on_its_endpoint_and_keeps_no_link(suite, tmp_path):
    ids = sized(["SHOP-07"], full=[case.id for case in load_suite(suite, remote=True)])
    done = run("eval", "--suite", suite, "--remote", *only(ids), "--json", "--out", tmp_path)
    assert (faults(done), done.status, list(by_id(done.output))) == ({}, 0, ids)

    records = read_records(tmp_path)
    given = [call["result"].get("data") or {} for record in records for call in record["calls"]]
    linked = [data for data in given if "continueUrl" in data]
    assert {data["continuation"] for data in linked} == {"[redacted]"}
    assert {data["continueUrl"].rpartition("/")[2] for data in linked} == {"[redacted]"}


def test_errands_pass_by_replay_on_a_running_endpoint_and_give_its_seats_back(live, tmp_path):
    site = SiteUnderTest(f"{live.url}/mcp", tmp_path / "live.db")
    seats = "SELECT id, seats_taken FROM events ORDER BY id"
    before = site.query(seats)
    ids = sized(["WHOLE-01"], full=[case.id for case in ERRANDS])
    where = ("--url", site.url, "--db", site.database)
    done = run("eval", "--suite", "errands", *only(ids), *where, "--json")
    assert (faults(done), done.status, list(by_id(done.output))) == ({}, 0, ids)
    cases = by_id(done.output).values()
    assert all(case["layers"] == REPLAYED for case in cases)
    assert site.query(seats) == before


def test_link_that_is_missing_wrong_or_surplus_fails_an_errand(live, evaluate, tmp_path):
    script = {
        id: [ScriptedCall(name=c["functionName"], input=c["arguments"]) for c in WRONG_ENDINGS[id]]
        for id in sized(["SAVE-01"], full=WRONG_ENDINGS)
    }
    site = SiteUnderTest(f"{live.url}/mcp", tmp_path / "live.db", remote=True)
    summaries = evaluate(EvaluationPlan(choose(ERRANDS, [], script), site, script))
    verdicts = {each["id"]: (each["verdict"], each["failureClass"]) for each in summaries}
    assert verdicts == dict.fromkeys(script, ("FAIL", "state"))


@pytest.mark.parametrize("path", ["/mcp", "/shop/mcp"])
def test_our_endpoints_have_no_finding(live, path):
    report = json.loads(run("inspect", f"{live.url}{path}", "--json").output)
    assert {tool["kind"] for tool in report["tools"]} == {"remote"}
    assert report["findings"] == []


@pytest.mark.soak
def test_the_benchmark_runs_against_its_endpoint():
    script = Path(__file__).parents[2] / "benchmarks" / "errands" / "run.py"
    command = [sys.executable, script, "--remote", "--case", "WHOLE-01", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert by_id(done.stdout)["WHOLE-01"]["calls"][-1]["result"]["data"]["status"] == "pending"
