"""The catalog of a page with frames, in real Chromium, and of a browser that is newer than it."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlencode

import pytest

from handrail_lab.chromium import LAUNCH_ARGS, open_chromium
from handrail_lab.frames import OWN_TITLES
from handrail_lab.tab import Tab
from support.lab_frames import Framed
from support.lab_library import serving

# Two sites, which Chromium keeps in two processes.
HOME, AWAY = "localhost", "127.0.0.1"


@pytest.fixture
def address():
    with serving(Framed) as server:

        def address(host, name, *inner):
            return f"http://{host}:{server.server_port}/{name}?{urlencode({'inner': inner}, True)}"

        yield address


@pytest.fixture(scope="module")
def isolating_chromium(runner_and_chromium):
    """Chrome gives each site a process. The headless shell that tests use does only if told to."""
    runner, stack = runner_and_chromium[0], AsyncExitStack()
    with patch("handrail_lab.chromium.LAUNCH_ARGS", [*LAUNCH_ARGS, "--site-per-process"]):
        chromium = runner.run(stack.enter_async_context(open_chromium()))
    yield runner, chromium
    runner.run(stack.aclose())


@pytest.fixture
def in_tab(isolating_chromium):
    runner, chromium = isolating_chromium

    async def visit(url, act):
        async with chromium.profile() as profile:
            tab = await Tab.open(profile)
            await tab.goto(url)
            await act(tab)

    return lambda url, act: runner.run(visit(url, act))


async def who_answers(tab):
    names = [tool.name for tool in tab.catalog if tool.name.startswith("who")]
    assert len(names) == len(set(names))
    return {name: (await tab.call(name, {}, 10)).result for name in names}


async def until(holds):
    async with asyncio.timeout(10):
        while not holds():
            await asyncio.sleep(0.02)


def offers(tab, name):
    return name in [tool.name for tool in tab.catalog]


def test_tools_of_every_frame_are_listed_once_and_each_can_be_called(in_tab, address):
    away = address(AWAY, "away", address(AWAY, "inner"), address(HOME, "back"))

    async def act(tab):
        # Playwright refuses this for a frame that is in its parent's process.
        await tab.page.context.new_cdp_session(tab.page.frame(url=away))
        assert await who_answers(tab) == {
            "who": "top",
            "who_frame1": "near",
            "who_frame2": "away",
            "who_frame2_1": "inner",
            "who_frame2_2": "back",
        }
        listed = {tool.name: tool.to_json() for tool in tab.catalog}
        assert (listed["who"]["title"], "frameOrigin" in listed["who"]) == ("Who is top?", False)
        assert listed["who_frame2"]["title"] == "Who is away?"
        assert listed["who_frame2_2"]["title"] == "Who is back?"
        assert away.startswith(listed["stall_away"]["frameOrigin"] + "/")

    in_tab(address(HOME, "top", address(HOME, "near"), away), act)


def test_catalog_follows_frames_that_come_move_between_sites_and_go(in_tab, address):
    async def act(tab):
        await tab.page.evaluate("frame", address(AWAY, "first", address(HOME, "inner")))
        assert await tab.wait_for_tools(10, "stall_inner")
        for host, name in [(AWAY, "second"), (HOME, "third"), (AWAY, "fourth")]:
            await tab.page.evaluate("(url) => { frames[0].location = url }", address(host, name))
            assert await tab.wait_for_tools(10, f"stall_{name}")
            assert await who_answers(tab) == {"who": "top", "who_frame1": name}
            assert len(tab.catalog) == 4
        await tab.page.evaluate("who.abort()")
        await tab.settle()
        assert await who_answers(tab) == {"who": "fourth"}
        await tab.page.evaluate("document.querySelector('iframe').remove()")
        await until(lambda: not offers(tab, "who"))
        assert [tool.name for tool in tab.catalog] == ["stall_top"]

    in_tab(address(HOME, "top"), act)


def test_call_ends_when_its_frame_is_removed_and_no_other_frame_takes_its_name(in_tab, address):
    async def act(tab):
        await tab.page.evaluate("onmessage = () => document.querySelector('iframe').remove(); 0")
        for name in ("stall_away", "stall_near"):
            assert "frame went away" in (await tab.call(name, {}, 20)).error
        assert await who_answers(tab) == {"who": "top", "who_frame3": "last"}

    inner = [address(AWAY, "away"), address(HOME, "near"), address(AWAY, "last")]
    in_tab(address(HOME, "top", *inner), act)


def test_workers_of_a_page_still_run(in_tab, address):
    start = """() => new Promise((resolve) => {
      const source = URL.createObjectURL(new Blob(["postMessage('running')"]));
      new Worker(source).onmessage = (event) => resolve(event.data);
    })"""

    async def act(tab):
        for frame in tab.page.frames:
            assert await asyncio.wait_for(frame.evaluate(start), 10) == "running"

    in_tab(address(HOME, "top", address(AWAY, "away")), act)


def test_titles_are_read_from_the_tool_objects_of_chrome_160(in_tab, address):
    newer = """() => {
      class Tool {
        #members;
        constructor(members) { this.#members = members; }
        get name() { return this.#members.name; }
        get title() { return this.#members.title || null; }
        get source() { return this.#members.window; }
      }
      const native = document.modelContext.getTools.bind(document.modelContext);
      document.modelContext.getTools = async () => (await native()).map((tool) => new Tool(tool));
    }"""

    async def act(tab):
        await tab.page.evaluate(newer)
        assert dict(await tab.page.evaluate(OWN_TITLES)) == {
            "who": "Who is top?",
            "stall_top": None,
        }

    in_tab(address(HOME, "top", address(HOME, "near")), act)


class NewerDevTools:
    """Speaks the protocol as Playwright's types give it for Chrome 159."""

    def __init__(self):
        self.listeners = defaultdict(list)
        self.invoked = []

    def on(self, event, listener):
        self.listeners[event].append(listener)

    def emit(self, event, **params):
        for listener in self.listeners[event]:
            listener(params)

    async def send(self, method, params=None):
        if method == "WebMCP.invokeTool":
            self.invoked.append(params)
            self.emit("WebMCP.toolResponded", invocationId="1", status="Completed", output="done")
        return {"invocationId": "1", "executionContextId": 1, "result": {"value": []}}


def test_tool_is_called_and_removed_by_its_id_where_it_has_one(runner_and_chromium):
    async def act():
        devtools = NewerDevTools()
        tab = Tab(SimpleNamespace(on=lambda *_: None), devtools)
        plain = {"name": "plain", "description": "", "frameId": "top"}
        find = {**plain, "name": "find", "outputSchema": {"type": "string"}}
        devtools.emit("WebMCP.toolsAdded", tools=[plain, {**find, "toolId": "old"}])
        devtools.emit("WebMCP.toolsAdded", tools=[{**find, "toolId": "new"}])
        devtools.emit("WebMCP.toolsRemoved", tools=[{**find, "toolId": "old"}])
        assert tab.catalog[0].to_json()["outputSchema"] == {"type": "string"}
        assert [(await tab.call(name, {}, 10)).result for name in ("find", "plain")] == ["done"] * 2
        assert devtools.invoked == [
            {"frameId": "top", "toolId": "new", "input": {}},
            {"frameId": "top", "toolName": "plain", "input": {}},
        ]
        devtools.emit("WebMCP.toolsRemoved", tools=[{**find, "toolId": "new"}])
        assert [tool.name for tool in tab.catalog] == ["plain"]

    runner_and_chromium[0].run(act())


def test_form_gives_the_outcome_of_its_submission_when_the_person_is_awaited(in_tab, address):
    async def act(tab):
        booking = {"guest": "Ada", "day": "2030-01-01", "hour": "18:00"}
        calling = asyncio.create_task(tab.call("book", booking, 20, awaits_person=True))
        finished, _ = await asyncio.wait([calling], timeout=1.5)
        assert not finished
        await tab.page.click("#book")
        assert (await calling).result == "Booked for Ada"

    in_tab(address(HOME, "booking"), act)
