"""What attempts cost, and `--max-tokens`. The provider is a loopback stand-in."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from handrail_lab import cost as costs
from handrail_lab.cost import Cost, Tokens
from handrail_lab.evidence.descriptions import describe_cost
from handrail_lab.evidence.folder import read_records, verify
from handrail_lab.evidence.scores import summarise
from handrail_lab.tools import Tool, ToolCall
from support import commands
from support.lab_cli import saved
from support.lab_library import case, expect
from support.lab_providers import INPUT_TOKENS, OUTPUT_TOKENS
from support.lab_records import WRONG, record

EACH = INPUT_TOKENS + OUTPUT_TOKENS
SEARCH = [("search_books", {"query": "whale"})]
APPROVAL = '{"verdict": "pass", "reason": "It is true."}'


@pytest.fixture
def eval_three(library, tmp_path):
    cases = [case(expect("search_books"), id=name) for name in ("ONE", "TWO", "THREE")]
    file = saved(tmp_path / "cases.json", cases)
    return lambda *options: commands.run("eval", file, "--url", library.url, *options)


def test_tool_counts_once_until_it_is_redefined():
    cost, sizes = Cost(), []
    for description in ("Finds.", "Finds.", "Finds more."):
        cost.count_catalog([Tool("find", description)])
        sizes.append(cost.catalog_characters)
    assert sizes[0] == sizes[1] == len('["find","Finds.",null]') < sizes[2]


def test_results_are_counted_in_characters_as_the_agent_is_told_them():
    cost = Cost()
    for call in (ToolCall("a", {}, {"名": "報名"}), ToolCall("b", {}, error="No")):
        cost.count_call(call)
    assert (cost.calls, cost.result_characters) == (2, len('{"名":"報名"}{"error":"No"}'))


def test_turn_that_fails_is_still_paid_for_and_the_persons_time_is_not(monkeypatch):
    monkeypatch.setattr(costs, "time", SimpleNamespace(monotonic=iter([0, 1, 9, 10]).__next__))
    cost, totals = Cost(), iter([Tokens(500, 50), Tokens(600, 60)])
    with pytest.raises(TimeoutError), cost.measuring(totals.__next__), cost.paused():
        raise TimeoutError
    assert (cost.seconds, cost.tokens) == (2, Tokens(100, 10))


def test_medians_leave_out_errors_and_what_was_not_measured():
    attempts = [
        record(cost=Cost(calls=1, tokens=Tokens(90, 10))),
        record("CASE", WRONG, cost=Cost(calls=2)),
        record(cost=Cost(calls=30)),
        record(cost=Cost(calls=0, tokens=Tokens(1, 1)), error="No page."),
        {**record(), "cost": None},
    ]
    medians = summarise(attempts)["medians"]
    assert (medians["calls"], medians["tokens"], medians["judgeTokens"]) == (2, 100, None)
    assert describe_cost(medians) == "2 calls, 0 catalog chars, 0 result chars, 0 s, 100 tokens"


def test_replay_has_a_cost_but_no_tokens(run):
    [summary] = run(case(expect("search_books", {"query": "whale"})))
    [cost], [call] = summary["costs"], summary["calls"]
    assert (cost["calls"], cost["tokens"], cost["judgeTokens"]) == (1, None, None)
    assert cost["resultCharacters"] == len(json.dumps(call["result"], separators=(",", ":")))
    assert cost["catalogCharacters"] > 100
    assert summary["medians"] == cost


def test_each_attempt_has_its_own_tokens_and_the_judges_are_apart(run, provider):
    provider.turns = [SEARCH, "Found.", APPROVAL, SEARCH, SEARCH, SEARCH, "Found.", APPROVAL]
    [summary] = run(case(expect("search_books")), model="openai:m", judge="openai:j", runs=2)
    used = [(cost["tokens"]["total"], cost["judgeTokens"]["total"]) for cost in summary["costs"]]
    assert used == [(2 * EACH, EACH), (4 * EACH, EACH)]
    assert summary["medians"]["tokens"] == 3 * EACH


def test_limit_stops_an_attempt_midway_and_keeps_what_was_finished(eval_three, provider, tmp_path):
    provider.turns = [SEARCH, "Found."] * 3
    out, junit = tmp_path / "out", tmp_path / "junit.xml"
    done = eval_three(
        "--model=openai:m", f"--max-tokens={3 * EACH}", "--out", out, "--junit", junit
    )
    assert (done.status, len(provider.asked), verify(out)) == (1, 3, [])
    kept = [(each["verdict"], each["cost"]["tokens"]["total"]) for each in read_records(out)]
    assert kept == [("PASS", 2 * EACH), ("ERROR", EACH)]
    for line in ("cost: 1 call, ", f"--max-tokens {3 * EACH} was reached", "Not run: THREE."):
        assert line in done.output
    tests = ElementTree.parse(junit).iter("testcase")
    assert [test[0].tag for test in tests] == ["system-out", "error", "skipped"]


def test_judge_spends_the_same_budget_and_a_stopped_run_never_exits_zero(eval_three, provider):
    provider.turns = [SEARCH, "Found.", APPROVAL] * 2
    models = ("--model=openai:m", "--judge=openai:j")
    done = eval_three(*models, f"--max-tokens={3 * EACH}", "--runs=2", "--json")
    outcome = json.loads(done.output)
    assert (done.status, [each["verdicts"] for each in outcome["cases"]]) == (1, [["PASS"]])
    assert (outcome["notRun"], outcome["tokens"]["total"]) == (["ONE", "TWO", "THREE"], 3 * EACH)
    assert "Fewer attempts than --runs: ONE.\nNot run: TWO, THREE." in done.errors


def test_run_that_finishes_on_its_last_token_was_not_stopped(run, provider, tmp_path):
    provider.turns = ["Nothing to do."]
    junit = tmp_path / "junit.xml"
    [summary] = run(case(), model="openai:m", max_tokens=1, junit=junit)
    assert (summary["verdict"], ElementTree.parse(junit).getroot().get("skipped")) == ("PASS", "0")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--max-tokens 5", "--max-tokens needs --model or --judge"),
        ("--storage-state state.json", "--storage-state needs --url"),
        ("--judge nobody", "--judge takes PROVIDER:NAME"),
    ],
)
def test_option_that_could_do_nothing_is_refused(options, cause):
    assert cause in commands.run("eval", "--suite", "shop", *options.split()).failure
