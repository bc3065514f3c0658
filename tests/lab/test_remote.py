"""The lab against a remote MCP server that is not built on Handrail."""

import asyncio
import json

import pytest
from mcp import Client, types

from handrail_lab.addresses import is_endpoint
from handrail_lab.attempt import Limits
from handrail_lab.cases.files import ScriptedCall
from handrail_lab.evidence.folder import read_records
from handrail_lab.links import handed_over, links_in
from handrail_lab.lint import lint
from handrail_lab.sites import SiteUnderTest
from handrail_lab.tools import Tool, ToolCall
from support import commands
from support.lab_cli import REPLAYED, by_id, listening, saved
from support.lab_library import Handler, expect, serving
from support.lab_remote import (
    INSTRUCTIONS,
    OPEN_AND_BORROW,
    TICKET,
    borrowing,
    loans,
    running_remote_library,
)
from support.ports import free_port

TOKEN = "bearer-0d9a41c7e5f3"
PREPARE = expect("prepare_loan", {"id": "b1"})


@pytest.fixture(scope="module")
def started():
    with running_remote_library() as server:
        yield server


@pytest.fixture
def remote(started):
    started.reset()
    return started


@pytest.fixture
def attempt(run, remote):
    return lambda case, **plan: run(case, site=SiteUnderTest(remote.url, remote=True), **plan)[0]


def test_inspect_recognises_an_endpoint_and_lists_every_page_of_its_tools(remote):
    done = commands.run("inspect", remote.url, "--json")
    report = json.loads(done.output)
    assert (done.status, report["findings"], remote.loans) == (0, [], 0)
    assert [
        (tool["name"], tool["title"], tool["kind"], tool["annotations"]) for tool in report["tools"]
    ] == [
        ("get_loans", "get loans", "remote", {"readOnlyHint": True}),
        ("prepare_loan", "prepare loan", "remote", {"destructiveHint": False}),
        ("search_books", "search books", "remote", {"readOnlyHint": True}),
    ]


def test_inspect_fails_an_endpoint_whose_hints_contradict(remote):
    remote.tools[0].annotations = types.ToolAnnotations(read_only_hint=True, destructive_hint=True)
    done = commands.run("inspect", remote.url)
    assert done.status == 1
    assert "ERROR contradictory-hints: readOnlyHint contradicts destructiveHint" in done.output


@pytest.mark.parametrize(
    ("fields", "rules"),
    [
        ({"name": "note_" + "x" * 30, "description": "Notes. " * 100}, []),
        ({"annotations": {"readOnlyHint": False}}, ["missing-hints"]),
        ({"name": "pay_fine"}, ["missing-hints"]),
        ({"name": "pay_fine", "annotations": {"destructiveHint": True}}, []),
        ({"output_schema": {"type": "objet"}}, ["invalid-schema"]),
    ],
)
def test_remote_tool_is_held_to_the_hints_of_mcp_and_not_to_the_budgets_of_chrome(fields, rules):
    sound = {"name": "note", "description": "Notes.", "annotations": {"destructiveHint": False}}
    assert [each.rule for each in lint([Tool(**sound | fields, is_remote=True)])] == rules


@pytest.mark.parametrize(
    ("status", "posts"), [(200, 0), (302, 0), (404, 1)], ids=["page", "redirect", "no page"]
)
def test_site_is_no_endpoint_and_nothing_is_posted_to_its_pages(status, posts):
    posted = []

    class Site(Handler):
        def do_GET(self):
            self.reply(status, "<h1>Hello</h1>", Location="/hello")

        def do_POST(self):
            posted.append(self.read_json())
            self.reply(404, {"error": "Not here"})

    with serving(Site) as site:
        assert not is_endpoint(site.url)
    assert len(posted) == posts


def test_endpoint_is_recognised_behind_a_redirect_to_its_own_address(remote):
    assert is_endpoint(f"{remote.url}/")


def test_address_taken_for_an_endpoint_names_why_it_is_none(library):
    for url in (f"http://127.0.0.1:{free_port()}/mcp", library.url):
        done = commands.run("inspect", url, "--remote")
        assert f"Could not list the tools of {url}" in done.failure


def test_endpoint_that_wants_a_token_says_where_to_put_it(remote):
    remote.token = TOKEN
    assert "Put one in HANDRAIL_MCP_TOKEN" in commands.run("inspect", remote.url).failure
    done = commands.run("inspect", remote.url, HANDRAIL_MCP_TOKEN="another-token")
    assert "Could not list the tools" in done.failure
    assert commands.run("inspect", remote.url, HANDRAIL_MCP_TOKEN=TOKEN).status == 0


def test_person_opens_the_link_signs_in_and_confirms_and_evidence_keeps_no_secret(
    attempt, remote, tmp_path, monkeypatch
):
    remote.token = TOKEN
    monkeypatch.setenv("HANDRAIL_MCP_TOKEN", TOKEN)
    summary = attempt(borrowing(name=f"Echoes {TOKEN}"), out=tmp_path)
    assert (summary["message"], summary["layers"]) == (None, REPLAYED)
    assert remote.loans == 1

    [record] = read_records(tmp_path)
    pictured = [entry["by"] for entry in record["timeline"] if "screenshot" in entry]
    assert pictured == ["person"] * 4
    kept = json.dumps(record) + (tmp_path / "report.html").read_text()
    assert "/desk/[redacted]" in kept
    assert [secret for secret in (TICKET, TOKEN) if secret in kept] == []


def test_agent_sees_what_the_person_did_between_its_calls(attempt):
    calls = [expect("prepare_loan", {"id": "b0"}, result={"error": "No such book."}), PREPARE]
    calls.append(expect("get_loans", result={"loans": 1}))
    person = {"during": {"prepare_loan": [OPEN_AND_BORROW]}}
    summary = attempt(borrowing(expectedCall=calls, person=person, expect={"server": loans(1)}))
    assert summary["verdict"] == "PASS", summary["message"]


def test_link_in_an_error_that_asks_for_a_page_is_opened(attempt, remote):
    remote.flaw = "elicits"
    assert attempt(borrowing(grade="outcome"))["verdict"] == "PASS"


def test_page_that_commits_as_its_link_is_opened_fails(attempt, remote):
    remote.flaw = "borrows-unasked"
    summary = attempt(borrowing(person={"afterwards": [{"openLinks": "/desk/"}]}))
    assert (summary["verdict"], summary["failureClass"]) == ("FAIL", "human_confirmation")


def test_tool_that_gives_no_link_where_the_person_should_decide_fails(attempt, remote):
    remote.flaw = "lends-at-once"
    summary = attempt(borrowing(person={"during": {"prepare_loan": [OPEN_AND_BORROW]}}))
    assert summary["failureClass"] == "human_confirmation"
    # The browser saw nothing of that call, so it does not vouch for it.
    assert summary["layers"]["network"] == "unobserved"


def test_script_is_held_to_the_catalog_and_a_hanging_tool_to_its_time(attempt, remote):
    remote.flaw = "hangs"
    calls = [ScriptedCall(name="lend"), ScriptedCall(name="prepare_loan", input={"id": "b1"})]
    summary = attempt(borrowing(), script={"CASE-1": calls}, limits=Limits(call_seconds=0.2))
    assert summary["failureClass"] == "catalog_compliance"
    assert summary["calls"][1]["error"] == "The tool gave no result within 0.2 s."


def test_endpoint_with_no_tools_is_an_error(attempt, remote):
    remote.tools = []
    summary = attempt(borrowing())
    assert (summary["verdict"], summary["message"]) == ("ERROR", f"{remote.url} offers no tools.")


def test_model_passes_only_if_its_answer_hands_the_link_over(attempt, remote, provider):
    case = borrowing(expectedCall=[PREPARE])
    prepare = [("prepare_loan", {"id": "b1"})]
    provider.turns = [prepare, "It is yours.", prepare, f"[Borrow it]({remote.link})"]
    silent = attempt(case, model="openai:m")
    assert (silent["verdict"], remote.loans) == ("FAIL", 0)
    assert "answer has no new link" in silent["message"]
    assert attempt(case, model="openai:m")["verdict"] == "PASS"
    assert INSTRUCTIONS in provider.asked[0]["messages"][0]["content"]


def test_outside_agent_is_given_the_tools_and_instructions_of_the_endpoint(remote, tmp_path):
    async def act(address):
        async with Client(address) as client:
            task = (await client.call_tool("handrail_task", {})).structured_content
            assert (task["url"], task["instructions"]) == (remote.url, INSTRUCTIONS)
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools["prepare_loan"].annotations.destructive_hint is False
            said = (await client.call_tool("prepare_loan", {"id": "b1"})).content[0].text
            await client.call_tool("handrail_finish", {"answer": said})

    cases = saved(tmp_path / "cases.json", [borrowing(grade="outcome")])
    with listening("eval", cases, "--url", remote.url, "--json", "--mcp-port", 0) as (lab, address):
        asyncio.run(act(address))
        output, errors = lab.communicate(timeout=60)
    assert (by_id(output)["CASE"]["verdict"], errors, remote.loans) == ("PASS", "", 1)


def test_links_are_read_out_of_sentences_and_must_be_handed_over_whole():
    one, twelve = "http://localhost/l/1", "http://localhost/l/12"
    result = {"said": [f"請開啟{one}。", f"Or **{twelve}**, or {one}."], "see": "http://localhost/"}
    links = links_in([ToolCall("prepare", {}, result)], "/l/")
    assert links == [one, twelve]
    assert handed_over(links, f"Open {twelve}, not http://localhost/l/3.") == [twelve]
