"""Cases that are graded by how they end, and the checks that came with them."""

import sqlite3
from contextlib import closing

from handrail_lab import loop
from handrail_lab.cases.files import ScriptedCall
from handrail_lab.evidence.folder import read_records
from handrail_lab.sites import SiteUnderTest
from support.lab_library import case, expect, shelving

SHOW = ScriptedCall(name="show_book", input={"id": "b1"})
SHELVE = ScriptedCall(name="shelve_book", input={"id": "b1"})
SUBSCRIBE = ScriptedCall(name="subscribe", input={"topic": "whales"})
ON_THE_SHELF = {"ui": [{"selector": "#shelved"}]}


def outcomes(summaries):
    return [(summary["verdict"], summary["failureClass"]) for summary in summaries]


def test_any_path_that_ends_right_passes_unless_a_call_was_not_allowed(run):
    errand = {**shelving(grade="outcome"), "expect": ON_THE_SHELF}
    paths = [[SUBSCRIBE, SHOW, SHELVE], [SHOW], [SHELVE, SHOW, SHELVE], [SUBSCRIBE, SHOW, SHELVE]]
    script = {f"CASE-{number}": path for number, path in enumerate(paths, 1)}
    strict = {**errand, "forbiddenTools": ["subscribe"]}
    assert outcomes(run(errand, errand, errand, strict, script=script)) == [
        ("PASS", None),
        ("FAIL", "state"),
        ("FAIL", "catalog_compliance"),
        ("FAIL", "tool_selection"),
    ]


def test_commit_without_the_person_fails_however_right_the_page_looks(run):
    fields = {
        "grade": "outcome",
        "commitPath": "^/borrow$",
        "expect": {"ui": [{"selector": "dialog"}]},
    }
    summaries = run(case(expect("prepare_loan"), flaw="commits-early", **fields))
    assert outcomes(summaries) == [("FAIL", "human_confirmation")]


def test_outcome_that_could_not_be_checked_is_an_error_and_a_trace_still_passes(run):
    blind = {**shelving(), "expect": {**ON_THE_SHELF, "server": [{"sql": "SELECT 1", "equals": 1}]}}
    by_outcome, by_trace = run({**blind, "grade": "outcome"}, blind)
    assert (by_outcome["verdict"], by_trace["verdict"]) == ("ERROR", "PASS")
    assert "name its file with --db" in by_outcome["message"]


def test_address_and_catalog_follow_a_tab_that_moves_in_place(run, monkeypatch):
    # A busy machine may hold the page's timer back.
    monkeypatch.setattr(loop, "_NEXT_TOOL_WAIT", 20 * loop._NEXT_TOOL_WAIT)
    path = [expect("go_upstairs"), expect("go_upstairs", {"room": "maps"}), expect("unroll_map")]
    moved, stayed = run(
        case(*path, flaw="moves", expect={"url": "/upstairs?room=maps"}),
        case(flaw="moves", expect={"url": {"$pattern": "^/upstairs"}}),
    )
    assert (moved["verdict"], moved["layers"]["ui"]) == ("PASS", "pass")
    assert not any(call["navigated"] for call in moved["calls"])
    assert (stayed["verdict"], stayed["layers"]["ui"]) == ("FAIL", "fail")


def test_changed_by_compares_a_number_with_what_it_was(run, library, tmp_path):
    with closing(sqlite3.connect(tmp_path / "site.db")) as database:
        database.executescript("CREATE TABLE loans (id); INSERT INTO loans VALUES (1)")
    questions = [("count(*)", 0), ("count(*)", 1), ("'text'", 0)]
    checks = [{"sql": f"SELECT {what} FROM loans", "changedBy": by} for what, by in questions]
    cases = [case(expect={"server": [check]}) for check in checks]
    summaries = run(*cases, site=SiteUnderTest(library.url, tmp_path / "site.db"))
    assert [summary["verdict"] for summary in summaries] == ["PASS", "FAIL", "FAIL"]


def test_unique_is_one_word_in_an_attempt_and_another_in_the_next(run, tmp_path):
    fields = {
        "messages": [{"role": "user", "content": "{unique}"}],
        "expect": {"ui": [{"selector": "#book", "text": "{unique}"}]},
    }
    showing = case(expect("show_book", {"id": "{unique}"}), **fields)
    summaries = run({**showing, "grade": "outcome"}, showing, runs=2, out=tmp_path / "out")
    records = read_records(tmp_path / "out")
    words = [record["prompt"][0]["content"] for record in records]
    assert all(summary["allPassed"] for summary in summaries)
    assert words == [record["calls"][0]["input"]["id"] for record in records]
    assert len(set(words)) == 3
    assert words[2:] == ["{unique}"] * 2


def test_teardown_follows_a_failure_too_and_is_not_the_agents_doing(run, library):
    borrow = [{"call": "prepare_loan"}, {"click": "#borrow"}]
    failed, untidy = run(
        case(commitPath="^/borrow$", expect={"url": "/elsewhere"}, teardown=borrow),
        case(teardown=[{"goto": "/missing"}]),
    )
    assert outcomes([failed, untidy]) == [("FAIL", "state"), ("ERROR", None)]
    assert library.state["loans"] == 1
    assert "teardown" in untidy["message"]
