"""`handrail mcp` and `--mcp-port`, with the official SDK's client."""

import asyncio
import json
import os
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ToolListChangedNotification

from handrail_lab.attempt import Limits
from handrail_lab.evidence.folder import read_records
from support.lab_cli import HANDRAIL, by_id, listening, saved
from support.lab_library import case, expect, shelving
from support.ports import free_port

AT_START = {"await_loan", "prepare_loan", "search_books", "show_book", "subscribe"}
AFTER_SHOWING = AT_START - {"show_book"} | {"shelve_book"}
PATIENCE = 60


async def names(client):
    return {tool.name for tool in (await client.list_tools()).tools}


async def result(client, name, **arguments):
    return (await client.call_tool(name, arguments)).structured_content


def test_tool_list_follows_the_page_for_a_handshake_client_on_stdio(library):
    command, *arguments = [*HANDRAIL, "mcp", library.url, "--headless"]
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))

    async def use():
        changed = asyncio.Event()

        async def notice(message):
            if isinstance(message, ToolListChangedNotification):
                changed.set()

        async with Client(server, mode="legacy", message_handler=notice) as client:
            assert client.server_capabilities.tools.list_changed
            assert await names(client) == AT_START
            assert (await client.call_tool("shelve_book", {"id": "b1"})).is_error
            await result(client, "show_book", id="b1")
            await asyncio.wait_for(changed.wait(), PATIENCE)
            assert await names(client) == AFTER_SHOWING
            await result(client, "shelve_book", id="b1")
            assert not (await client.call_tool("prepare_loan", {})).is_error

    asyncio.run(use())
    assert library.state == {"shelf": ["b1"], "loans": 0}


@pytest.mark.soak
def test_stdio_bridge_stops_when_told_to_though_its_input_stays_open(library):
    command = [*HANDRAIL, "mcp", library.url, "--headless"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        process.terminate()
        assert process.wait(PATIENCE) != 0


def test_http_bridge_tells_subscribers_of_changes_and_refuses_other_sites(library):
    async def use(address):
        async with Client(address) as client, client.listen(tools_list_changed=True) as changes:
            await result(client, "show_book", id="b1")
            await asyncio.wait_for(anext(aiter(changes)), PATIENCE)
            assert await names(client) == AFTER_SHOWING

    with listening("mcp", library.url, "--headless", "--port", 0) as (process, address):
        asyncio.run(use(address))
        connection = HTTPConnection(urlsplit(address).netloc)
        headers = {"Origin": "https://example.org", "Content-Type": "application/json"}
        connection.request("POST", "/mcp", "{}", headers)
        assert connection.getresponse().status == 403
        connection.close()
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]


def test_outside_agent_takes_cases_in_turn_and_never_sees_expectations(library, tmp_path):
    cases = [shelving(id="SHELVE"), case(expect("search_books"), id="GUESS")]

    async def act(address):
        async with Client(address) as client:
            assert (await client.call_tool("search_books", {})).is_error
            task = await result(client, "handrail_task")
            assert task["messages"] == cases[0]["messages"]
            assert {tool["name"] for tool in task["tools"]} == AT_START
            assert [w for w in ("SHELVE", "shelve_book", "/state") if w in json.dumps(task)] == []
            [book] = (await result(client, "search_books", query="whale"))["books"]
            await result(client, "show_book", id=book["id"])
            assert await names(client) == AFTER_SHOWING | {"handrail_task", "handrail_finish"}
            await result(client, "shelve_book", id=book["id"])
            assert await result(client, "handrail_finish", answer="Shelved.") == {"remaining": 1}

            await result(client, "handrail_task")
            assert (await client.call_tool("find_book", {})).is_error
            await result(client, "search_books")
            assert await result(client, "handrail_finish", answer="Found.") == {"remaining": 0}

    command = ("eval", saved(tmp_path / "cases.json", cases), "--url", library.url, "--json")
    with listening(*command, "--mcp-port", 0, "--out", tmp_path / "out") as (process, address):
        asyncio.run(act(address))
        output, errors = process.communicate(timeout=PATIENCE)
    shelved, guessed = by_id(output).values()
    assert (process.returncode, errors) == (1, "")
    # The lab cannot know whether a model was behind the calls, so it does not claim E4.
    assert (shelved["verdict"], shelved["evidenceLevel"]) == ("PASS", "E3")
    assert guessed["failureClass"] == "catalog_compliance"
    assert [r["finalAnswer"] for r in read_records(tmp_path / "out")] == ["Shelved.", "Found."]


@pytest.mark.soak
def test_outside_agent_follows_a_tab_that_moves_in_place(library, tmp_path):
    moving = case(flaw="moves", grade="outcome", expect={"url": "/upstairs?room=maps"})

    async def act(address):
        async with Client(address) as client, client.listen(tools_list_changed=True) as changes:
            await result(client, "handrail_task")
            # The listed schema has no such field: that is for the page to judge.
            assert await result(client, "go_upstairs", floor=2) == {"floor": 2}
            async with asyncio.timeout(PATIENCE):
                async for _ in changes:
                    if "unroll_map" in await names(client):
                        break
            task = await result(client, "handrail_task")
            schemas = {tool["name"]: tool["inputSchema"] for tool in task["tools"]}
            assert task["url"] == f"{library.url}upstairs?room=maps"
            assert list(schemas["go_upstairs"]["properties"]) == ["room"]
            await result(client, "handrail_finish", answer="Upstairs.")

    command = ("eval", saved(tmp_path / "cases.json", [moving]), "--url", library.url)
    with listening(*command, "--mcp-port", 0) as (process, address):
        asyncio.run(act(address))
        assert process.wait(PATIENCE) == 0


def test_case_that_no_agent_takes_is_an_error(run):
    [summary] = run(case(), mcp_port=free_port(), limits=Limits(seconds=0.2))
    assert (summary["verdict"], summary["passRate"]) == ("ERROR", None)
    assert "No agent took the case" in summary["message"]
