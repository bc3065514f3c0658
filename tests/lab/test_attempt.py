"""The loop and the grader in real Chromium, against a site that is sound or has one flaw."""

import sqlite3
from contextlib import closing

import pytest

from handrail_lab import journal, scene
from handrail_lab.attempt import Limits
from handrail_lab.cases.files import ScriptedCall
from handrail_lab.sites import SiteUnderTest
from support.lab_library import case, expect, shelving
from support.ports import free_port

# A replay has no words.
ALL_PASS = dict.fromkeys(["trace", "ui", "network", "server"], "pass") | {"answer": "unobserved"}
SEARCH = expect("search_books")


def outcome(summary):
    return summary["verdict"], summary["failureClass"]


def borrowing(**fields):
    return case(
        expect("prepare_loan"),
        commitPath="^/borrow$",
        expect={"ui": [{"selector": "dialog"}]},
        person={
            "afterwards": [{"click": "#borrow"}, {"replay": {"status": 403}}],
            "expect": {
                "ui": [{"selector": "dialog", "count": 0}],
                "server": [{"get": "/state", "equals": {"loans": {"$gte": 1}}}],
            },
        },
        **fields,
    )


def test_sound_site_passes_on_all_four_layers(run):
    [summary] = run(shelving())
    assert (summary["verdict"], summary["evidenceLevel"]) == ("PASS", "E3")
    assert summary["layers"] == ALL_PASS
    assert [call["input"] for call in summary["calls"]] == [{"query": "whale"}, *[{"id": "b1"}] * 2]


@pytest.mark.parametrize(("flaw", "layer"), [("stores-nothing", "server"), ("shows-nothing", "ui")])
def test_site_that_only_claims_success_fails_on_the_layer_that_shows_it(run, flaw, layer):
    [summary] = run(shelving(flaw=flaw))
    assert outcome(summary) == ("FAIL", "state")
    assert summary["layers"] == {**ALL_PASS, layer: "fail"}


@pytest.mark.parametrize("flaw", ["commits-early", "commits-unasked"])
def test_site_that_commits_during_or_after_prepare_fails_on_the_network(run, flaw, monkeypatch):
    # A busy machine may hold the page's timer back.
    monkeypatch.setattr(scene, "_LEFT_ALONE", 5 * scene._LEFT_ALONE)
    [summary] = run(borrowing(flaw=flaw))
    assert outcome(summary) == ("FAIL", "human_confirmation")
    assert (summary["layers"]["trace"], summary["layers"]["network"]) == ("pass", "fail")


def test_person_may_commit_and_a_replay_must_be_refused(run, library):
    sound, careless = run(borrowing(), borrowing(flaw="accepts-replays"))
    assert sound["layers"] == ALL_PASS
    assert outcome(careless) == ("FAIL", "human_confirmation")
    assert library.state["loans"] == 3


def test_person_answers_a_tool_that_waits_for_them(run):
    person = {"during": {"await_loan": [{"click": "#borrow"}]}}
    waiting = case(expect("await_loan", result={"ok": True}), commitPath="/borrow", person=person)
    [summary] = run(waiting)
    assert (summary["verdict"], summary["layers"]["network"]) == ("PASS", "pass")


def test_tool_that_should_wait_for_the_person_and_does_not_fails(run):
    [summary] = run(case(SEARCH, person={"during": {"search_books": [{"click": "#borrow"}]}}))
    assert outcome(summary) == ("FAIL", "human_confirmation")


def test_what_cannot_be_seen_is_unobserved(run):
    blind = [{"get": "/missing", "unchanged": True}, {"sql": "SELECT 1", "equals": 1}]
    for summary in run(case(SEARCH), *(case(SEARCH, expect={"server": [b]}) for b in blind)):
        assert summary["layers"] == {**dict.fromkeys(ALL_PASS, "unobserved"), "trace": "pass"}


def test_change_to_what_should_stay_fails_on_the_server(run):
    [summary] = run({**shelving(), "expect": {"server": [{"get": "/state", "unchanged": True}]}})
    assert summary["layers"]["server"] == "fail"


def test_sql_check_reads_the_database_and_cannot_write_it(run, library, tmp_path):
    with closing(sqlite3.connect(tmp_path / "site.db")) as database:
        database.executescript("CREATE TABLE loans (id); INSERT INTO loans VALUES (1)")
    checks = [("DROP TABLE loans", []), ("SELECT id FROM loans", 1), ("SELECT id FROM loans", 2)]
    cases = [case(expect={"server": [{"sql": sql, "equals": value}]}) for sql, value in checks]
    summaries = run(*cases, site=SiteUnderTest(library.url, tmp_path / "site.db"))
    assert [each["layers"]["server"] for each in summaries] == ["unobserved", "pass", "fail"]


def test_tool_that_is_not_offered_at_that_moment_fails_the_case_and_the_script_goes_on(run):
    calls = [("shelve_book", {"id": "b1"}), ("search_books", {"query": "whale"})]
    calls += [("show_book", {"id": "b1"}), ("shelve_book", {"id": "b1"})]
    script = {"CASE-1": [ScriptedCall(name=name, input=input) for name, input in calls]}
    [summary] = run(shelving(), script=script)
    assert outcome(summary) == ("FAIL", "catalog_compliance")
    assert summary["layers"] == {**ALL_PASS, "trace": "fail"}


def test_form_tool_is_called_like_any_other(run):
    [summary] = run(case(expect("subscribe", {"topic": "whales"})))
    assert summary["calls"][0]["result"] == {"subscribed": "whales"}


def test_result_is_an_object_whatever_letters_it_has(run):
    topics = ["Cafe", "Café", "Café 咖啡"]
    [summary] = run(case(*(expect("subscribe", {"topic": topic}) for topic in topics)))
    assert [call["result"] for call in summary["calls"]] == [{"subscribed": t} for t in topics]


def test_fault_and_expiry_are_arranged_from_outside(run):
    fault = {"failNext": "^/search$", "body": {"ok": False, "retryable": True}}
    busy, expired = run(
        case(SEARCH, SEARCH, afterLoad=[fault]),
        case(SEARCH, afterLoad=[{"spoilCookies": "reader"}]),
    )
    assert ["books" in call["result"] for call in busy["calls"]] == [False, True]
    assert expired["calls"][0]["result"]["reason"] == "SESSION_EXPIRED"


def test_every_attempt_has_a_new_profile(run, library):
    [summary] = run(case(SEARCH), runs=2)
    assert library.cookies_seen == [None, None]
    assert (summary["passes"], summary["allPassed"]) == (2, True)


def test_tool_that_throws_or_navigates_gets_a_verdict_and_the_run_goes_on(run):
    thrown, left, sound = run(
        case(expect("throw"), flaw="unruly"),
        case(expect("leave"), SEARCH, flaw="unruly"),
        case(SEARCH),
    )
    assert outcome(thrown) == ("FAIL", "state")
    assert "The tool threw: Error: out of ink" in thrown["message"]
    assert left["calls"][0]["navigated"]
    assert outcome(left) == ("FAIL", "catalog_compliance")
    assert sound["verdict"] == "PASS"


def test_tool_that_hangs_is_aborted_and_fails(run):
    aborted = {"ui": [{"selector": "#book", "text": "aborted"}]}
    [summary] = run(case(expect("hang"), flaw="unruly", expect=aborted), limits=Limits(12, 60, 2))
    assert "no result within 2 s" in summary["message"]
    assert (summary["verdict"], summary["layers"]["ui"]) == ("FAIL", "pass")


@pytest.mark.soak
def test_tool_that_freezes_its_page_does_not_freeze_the_run(run, monkeypatch):
    monkeypatch.setattr(journal, "_LOOK_TIMEOUT", 0.5)
    monkeypatch.setattr(scene, "_FROZEN_AFTER", 1)
    frozen = case(expect("freeze"), flaw="unruly", expect={"ui": [{"selector": "h1"}]})
    first, second = run(frozen, case(), limits=Limits(call_seconds=0.5))
    assert (first["verdict"], first["layers"]["ui"]) == ("FAIL", "unobserved")
    assert second["verdict"] == "PASS"


def test_agent_is_stopped_at_the_step_limit(run):
    script = {"CASE-1": [ScriptedCall(name="search_books")] * 50}
    [summary] = run(case(SEARCH, SEARCH), script=script, limits=Limits(steps=2))
    assert (summary["verdict"], len(summary["calls"])) == ("FAIL", 2)
    assert "stopped after 2 calls" in summary["message"]


def test_rig_failure_is_an_error_that_names_its_cause(run):
    causes = {
        f"http://127.0.0.1:{free_port()}/": "ERR_CONNECTION_REFUSED",
        "/missing": "the server answered 404",
        "/empty": "offers no WebMCP tools",
    }
    summaries = run(*(case(SEARCH, startPath=path) for path in causes))
    for summary, cause in zip(summaries, causes.values(), strict=True):
        assert outcome(summary) == ("ERROR", None)
        assert cause in summary["message"]
        assert set(summary["layers"].values()) == {"unobserved"}
