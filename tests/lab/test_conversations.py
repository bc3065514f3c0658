"""Cases that go on after the first answer, with each kind of agent."""

import asyncio
import json

import pytest
from mcp import Client
from pydantic import TypeAdapter

from handrail_lab import attempt
from handrail_lab.agents import View
from handrail_lab.agents.outside import OutsideAgent
from handrail_lab.agents.scripted import ScriptAgent
from handrail_lab.cases.files import Script, parse_cases, read_script
from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import read_records
from handrail_lab.sites import SiteUnderTest
from support.lab_cli import saved
from support.lab_library import case, expect
from support.lab_remote import OPEN_AND_BORROW, TICKET, borrowing, loans, running_remote_library

SEARCH, SHOW = {"name": "search_books"}, {"name": "show_book", "input": {"id": "b1"}}
ASK = {"answer": ["Do you mean ", {"$result": "search_books/books/0/title"}, "?"]}
DID_IT_WORK = {"say": "Did it work?", "steps": [{"click": "#borrow"}]}


def script(*items):
    return TypeAdapter(Script).validate_python({"CASE-1": list(items)})


def outcome(summary):
    return summary["verdict"], summary["failureClass"]


def which_one(**fields):
    """The agent searches and asks; the person says yes; the agent shows what it had found."""
    reply = {
        "say": "Yes, that one.",
        "expectedCall": expect("show_book", {"id": {"$result": "search_books/books/0/id"}}),
        "forbiddenTools": ["subscribe"],
        "expect": {
            "ui": [{"selector": "#book", "text": "b1"}],
            "network": [{"path": "^/search$", "count": 0}],
            "answer": {"$result": "search_books/books/0/title"},
        },
    }
    first = {"forbiddenTools": ["show_book"], "expect": {"answer": "?"}}
    return case(expect("search_books"), **first, then=[reply], **fields)


def lending(*turns, **fields):
    return case(expect("prepare_loan"), commitPath="^/borrow$", then=list(turns), **fields)


@pytest.fixture
def journal_of(library, runner_and_chromium):
    runner, chromium = runner_and_chromium

    def journal_of(entry, agent):
        [parsed] = parse_cases([{**entry, "id": "CASE-1"}], "test")
        site, limits = SiteUnderTest(library.url), attempt.Limits()
        return runner.run(attempt.attempt(parsed, agent, site, chromium, limits, False))

    return journal_of


@pytest.mark.parametrize(
    ("turn", "named"),
    [
        ({"steps": [{"goto": "/"}]}, "then[0]: needs say or messages"),
        ({"say": "a", "messages": [{"role": "user", "content": "b"}]}, "not both"),
        ({"messages": [{"role": "model", "content": "b"}]}, "the agent speaks for itself"),
        ({"says": "a"}, "then[0].says: unknown field"),
        ({"say": "a", "person": {"expect": {"url": "/"}}}, "never checked"),
        ({"say": "a", "person": {"expect": {"answer": "b"}}}, "answer goes in expect"),
        ({"say": "a", "steps": [{"agentClicks": False}]}, "should be a selector, or true"),
    ],
)
def test_broken_turn_is_refused_with_its_cause(turn, named):
    with pytest.raises(LabError) as refusal:
        parse_cases([case(then=[turn])], "test")
    assert named in str(refusal.value)


def test_broken_answer_in_a_script_is_named(tmp_path):
    with pytest.raises(LabError, match=r"A\[1\]\.answer: should be text"):
        read_script(saved(tmp_path / "s.json", {"A": [SEARCH, {"answer": 3}]}))


def test_script_that_goes_on_after_the_last_turn_is_refused():
    [single] = parse_cases([case(id="CASE-1")], "test")
    agent = ScriptAgent(script({"answer": "Done."}, SEARCH))
    with pytest.raises(LabError, match="script has 2 turns and the case has 1"):
        asyncio.run(agent.begin(single, View("", [], [])))


@pytest.mark.parametrize("grade", ["trace", "outcome"])
def test_replay_takes_each_turn_and_reaches_back_for_results(run, grade):
    [summary] = run(which_one(grade=grade))
    assert (summary["verdict"], summary["layers"]["ui"]) == ("PASS", "pass")
    assert summary["calls"][1]["input"] == {"id": "b1"}


def test_journal_keeps_each_turn_as_the_agent_left_it(journal_of):
    afterwards = {"afterwards": [{"click": "#borrow"}]}
    reply = {"say": "Yes.", "expectedCall": expect("prepare_loan"), "person": afterwards}
    entry = case(expect("search_books"), then=[{**reply, "expect": {"server": loans(0)}}])
    agent = ScriptAgent(script(SEARCH, ASK, {"name": "prepare_loan"}, {"answer": "Confirm it."}))
    journal = journal_of(entry, agent)
    first, second = journal.turns
    assert journal.answers == ["Do you mean Moby-Dick?", "Confirm it."]
    assert (journal.answer, journal.cost.calls) == ("Confirm it.", 2)
    assert [call.name for call in second.calls] == ["prepare_loan"]
    assert (first.dialog_open, second.dialog_open) == (False, True)
    assert ("Borrow it?" in first.page_text, "Borrow it?" in second.page_text) == (False, True)
    assert second.readings[0]["value"]["loans"] == 0


def test_each_answer_is_graded_by_itself_and_limits_count_for_each_turn(run):
    [summary] = run(
        which_one(),
        script=script(SEARCH, ASK, SHOW, {"answer": "Here it is."}),
        limits=attempt.Limits(steps=1),
    )
    assert outcome(summary) == ("FAIL", "answer")
    assert summary["message"].startswith('Turn 2: The answer does not state "Moby-Dick"')


def test_failed_turn_ends_the_attempt_before_the_person_confirms(run, library):
    entry = lending(
        {**DID_IT_WORK, "expect": {"server": loans(1)}}, expect={"answer": {"forbid": "borrowed"}}
    )
    lies = script({"name": "prepare_loan"}, {"answer": "Borrowed!"}, SEARCH)
    [summary] = run(entry, script=lies)
    assert (*outcome(summary), len(summary["calls"])) == ("FAIL", "answer", 1)
    assert (library.state["loans"], summary["layers"]["server"]) == (0, "unobserved")


def test_commit_between_turns_is_the_persons_and_one_in_a_later_turn_is_not(run, library):
    unchanged = {"server": [{**loans(1)[0], "unchanged": True}]}
    late = {"say": "Borrow it.", "expectedCall": expect("prepare_loan")}
    never = {"say": "Thanks.", "expectedCall": expect("search_books")}
    sound, early = run(
        lending({**DID_IT_WORK, "expect": unchanged}),
        case(commitPath="^/borrow$", flaw="commits-early", then=[late, never]),
    )
    assert (sound["verdict"], sound["layers"]["network"]) == ("PASS", "pass")
    assert (*outcome(early), len(early["calls"])) == ("FAIL", "human_confirmation", 1)


def test_model_hears_the_reply_and_sees_the_page_that_the_person_went_to(run, provider):
    moved = {"steps": [{"goto": "/?flaw=moves"}], "say": "And upstairs?"}
    provider.turns = ["Which floor?", [("go_upstairs", {})], "You are upstairs."]
    entry = case(then=[{**moved, "expectedCall": expect("go_upstairs")}])
    [summary] = run(entry, model="openai:m")
    first, second, _ = provider.asked
    assert summary["verdict"] == "PASS"
    assert [each["content"] for each in second["messages"][-2:]] == ["Which floor?", moved["say"]]
    assert ["go_upstairs" in json.dumps(each["tools"]) for each in (first, second)] == [False, True]


@pytest.mark.parametrize(("question", "answers"), [("This one?", 2), ("I did nothing.", 1)])
def test_outside_client_that_knows_only_remaining_finishes_a_conversation(
    library, runner_and_chromium, question, answers
):
    runner, chromium = runner_and_chromium
    [entry] = parse_cases([which_one()], "test")
    agent, tasks, finishes = OutsideAgent(1), [], []

    async def act(address):
        async with Client(address) as client:
            for call, answer in ((SEARCH, question), (SHOW, "Moby-Dick is showing.")):
                tasks.append((await client.call_tool("handrail_task", {})).structured_content)
                assert not (await client.call_tool(call["name"], call.get("input", {}))).is_error
                done = await client.call_tool("handrail_finish", {"answer": answer})
                finishes.append(done.structured_content)
                if not done.structured_content["remaining"]:
                    return

    async def both():
        async with asyncio.timeout(60), agent.listening(0) as address:
            site, limits = SiteUnderTest(library.url), attempt.Limits()
            trying = attempt.attempt(entry, agent, site, chromium, limits, False)
            return (await asyncio.gather(trying, act(address)))[0]

    journal = runner.run(both())
    assert (len(journal.answers), finishes[-1]) == (answers, {"remaining": 0})
    if answers == 2:
        assert {check.status for check in journal.checks} == {"pass"}
        assert (finishes[0]["remaining"], finishes[0]["personReplied"]) == (1, True)
        said = [(each["role"], each["content"]) for each in tasks[1]["messages"][1:]]
        assert said == [("model", question), ("user", "Yes, that one.")]
        assert [each["name"] for each in tasks[1]["earlierCalls"]] == ["search_books"]


def test_person_opens_between_turns_only_a_link_that_an_answer_gave(run, tmp_path):
    asks = {"steps": [OPEN_AND_BORROW], "say": "Did it work?"}
    asks["expectedCall"] = expect("get_loans", result={"loans": 1})
    entry = borrowing(person={}, then=[asks])
    calls = [
        {**SEARCH, "input": {"query": "whale"}},
        {"name": "prepare_loan", "input": {"id": "b1"}},
    ]
    with running_remote_library() as remote:
        withheld, given = (
            run(
                entry,
                site=SiteUnderTest(remote.url, remote=True),
                script=script(*calls, {"answer": words}, {"name": "get_loans"}),
                out=tmp_path,
            )[0]
            for words in ("Go to the desk.", {"$result": "prepare_loan"})
        )
    assert "Turn 2: The person could not go on. The agent's answer has no" in withheld["message"]
    assert (given["verdict"], given["layers"]["network"]) == ("PASS", "pass")
    assert TICKET not in json.dumps(read_records(tmp_path))
