"""The runtime in browsers whose WebMCP is another implementation, a small part, or absent."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from handrail_lab.chromium import find_chromium
from support.chromium import FLAGS
from support.events import ATTENDEE, PREPARE
from support.shop import sign_in
from support.sites import INTRO, Live, eventually

POLYFILL = Path(__file__).parents[2] / "node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js"

# No signal, no events, no list, no way to unregister; like some agents' own hosts.
ONLY_REGISTER_TOOL = """
window.registered = {};
navigator.modelContext = {registerTool(tool) {
    if (registered[tool.name]) throw new DOMException("Duplicate tool name", "InvalidStateError");
    registered[tool.name] = tool;
}};
"""

SWAP_PAGE = """async path => {
    const next = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
    history.pushState(null, "", path);
    document.body.replaceWith(next.body);
    await handrail.update(JSON.parse(next.getElementById("handrail-manifest").textContent));
}"""


@pytest.fixture(scope="module")
def browser(browser):
    """A Chromium with its own WebMCP off."""
    flags = [flag for flag in FLAGS if "WebMCP" not in flag]
    with browser.browser_type.launch(executable_path=find_chromium(), args=flags) as without:
        yield without


def test_with_no_webmcp_the_site_simply_works(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    assert page.evaluate("document.modelContext ?? navigator.modelContext") is None
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.get_by_role("link", name="Register", exact=True).click()
    page.get_by_label("Name").fill(ATTENDEE["attendeeName"])
    page.get_by_label("Email").fill(ATTENDEE["email"])
    page.get_by_role("button", name="Review registration").click()
    assert tab.decide("confirm")["ok"]
    assert (live.count("saves"), live.seats()) == (1, 7)


def test_the_console_needs_no_webmcp(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    page.get_by_text("Agent console").click()
    expect(page.locator("[data-handrail-console]")).to_contain_text("This browser has no WebMCP")
    page.get_by_text("get_event_details()").click()
    page.get_by_role("button", name="Call tool").click()
    expect(page.get_by_role("log")).to_contain_text('"remainingCapacity": 8')


def test_the_polyfill_runs_the_main_job_across_navigation_without_a_reload(live_by_route, tab):
    def call(name, given):
        return page.evaluate(
            """async ([name, given]) => {
                const tool = (await document.modelContext.getTools()).find(t => t.name === name);
                const input = JSON.stringify(given);
                return JSON.parse(await document.modelContext.executeTool(tool, input));
            }""",
            [name, given],
        )

    page = tab.page
    page.add_init_script(path=POLYFILL)
    tab.open(live_by_route.url)
    eventually(lambda: len(tab.tools()) == 3)
    assert call("search_events", {"query": "WebMCP"})["data"]["total"] == 1

    page.evaluate(SWAP_PAGE, f"/events/{INTRO}")
    assert sorted(tab.tools()) == ["get_event_details", "save_event"]
    assert tab.tools()["get_event_details"]["inputSchema"]["properties"] == {}
    assert call("save_event", {"event_id": INTRO})["uiUpdated"]

    page.evaluate(SWAP_PAGE, f"/events/{INTRO}/register")
    assert list(tab.tools()) == [PREPARE]
    assert call(PREPARE, ATTENDEE)["code"] == "CONFIRMATION_REQUIRED"
    assert tab.decide("confirm")["data"]["remainingCapacity"] == 7


def test_a_host_with_only_register_tool_gets_script_tools_and_safe_stale_ones(tmp_path, tab):
    def call(name, given):
        return page.evaluate("([name, given]) => registered[name].execute(given)", [name, given])

    page = tab.page
    page.add_init_script(ONLY_REGISTER_TOOL)
    with Live(tmp_path / "site.db", search_tool="form", catalog="route") as site:
        tab.open(site.url)
        assert call("search_events", {"query": "WebMCP"})["data"]["total"] == 1

        page.evaluate(SWAP_PAGE, f"/events/{INTRO}")
        assert call("search_events", {})["reason"] == "ACTION_NOT_FOUND"
        assert call("get_event_details", {})["data"]["id"] == INTRO
        assert call("save_event", {"event_id": INTRO})["ok"]
        assert site.count("saves") == 1


@pytest.mark.parametrize("owner", ["document", "navigator"])
def test_tools_register_with_a_host_that_arrives_long_after_the_page(live, tab, owner):
    tab.page.clock.install()
    page = tab.open(f"{live.url}/events/{INTRO}").page
    page.clock.fast_forward("02:00:00")
    page.evaluate(f"() => {{ {ONLY_REGISTER_TOOL.replace('navigator', owner)} }}")
    eventually(lambda: page.evaluate("'get_event_details' in registered"))
    assert page.evaluate("registered.get_event_details.execute({})")["data"]["id"] == INTRO


def test_forms_work_without_what_safari_16_lacks(live, tab):
    tab.page.add_init_script(
        """delete AbortSignal.any; delete Promise.withResolvers; delete URL.canParse;
        window.FormData = class extends FormData { constructor(form) { super(form); } };"""
    )
    # The account is the value of the button that was pressed.
    page = sign_in(live, tab).page
    page.locator("[data-handrail-action=prepare_checkout] button").first.click()
    page.click("#review")
    assert tab.decide("confirm")["data"]["orderId"] == "DEMO-001"
