"""What later versions of WebMCP add, through stand-ins laid over the native API."""

import pytest
from jsonschema import validate
from playwright.sync_api import expect

from handrail.core.output_schemas import output_schema
from support.events import ATTENDEE, PREPARE
from support.single_page import Api
from support.sites import INTRO, eventually

# `given` has what each tool was registered with. `waits` counts the promises that are pending, and
# `unannounced` names each tool that came or went while none was.
NEWER = """{
    Object.assign(window, {given: {}, waits: 0, unannounced: []});
    const context = document.modelContext;
    const register = context.registerTool.bind(context);
    const note = name => waits || unannounced.push(name);
    context.registerTool = ({execute, ...tool}, options) => {
        const unknown = window.refuses?.find(member => member in tool);
        if (unknown) throw new TypeError(`Unknown member ${unknown}`);
        given[tool.name] = tool;
        note(tool.name);
        options.signal.addEventListener("abort", () => note(tool.name));
        return register({...tool, execute}, options);
    };
    context.waitForToolsUntil = promise => void (waits++, promise.then(() => waits--));
}"""
# Each has only getters, so that a copy of one is empty.
TOOL_OBJECTS = """{
    const context = document.modelContext;
    const [list, execute] = [context.getTools.bind(context), context.executeTool.bind(context)];
    class Tool {
        #native;
        constructor(native) { this.#native = native; }
        get name() { return this.#native.name; }
        get window() { throw new Error("It is source now"); }
        toJSON() { throw new Error("A Tool does not stringify"); }
        static run(tool, input) { window.ran = tool.name; return execute(tool.#native, input); }
    }
    context.getTools = async () => (await list()).map(native => new Tool(native));
    context.executeTool = Tool.run;
}"""


@pytest.fixture
def tab(tab):
    tab.page.add_init_script(NEWER)
    return tab


@pytest.fixture
def api(tmp_path):
    with Api(tmp_path).running() as running:
        yield running


def hold(tab, pattern):
    """Gives a function that waits for the next such request, which stays unanswered."""
    held = []
    tab.page.route(pattern, lambda route: held.append(route), times=1)
    return lambda: eventually(lambda: tab.page.evaluate("1") and held)[0]


def agents_wait(tab):
    return tab.page.evaluate("waits > 0")


def tools_when_ready(tab):
    # Sooner than the runtime's own limit, which would hide a wait that nothing else ends.
    eventually(lambda: not agents_wait(tab), seconds=6)
    assert tab.page.evaluate("unannounced") == []
    return set(tab.tools())


def test_each_tool_has_a_title_and_a_schema_that_is_true_of_its_results(live, tab):
    def call(name, input):
        result = tab.call(name, input)
        validate(result, tab.page.evaluate("given")[name]["outputSchema"])
        return result["code"]

    page = tab.open(f"{live.url}/events").page
    assert call("search_events", {}) == "SUCCESS"
    assert call("search_events", {"price": "dear"}) == "INVALID_INPUT"
    assert call("get_event_details", {"event_id": INTRO}) == "SUCCESS"
    assert call("save_event", {"event_id": INTRO}) == "SUCCESS"
    page.route("**/tools/save_event?*", lambda route: route.abort())
    assert call("save_event", {"event_id": INTRO}) == "TEMPORARY_FAILURE"

    given = page.evaluate("given")
    for tool in page.evaluate("handrail.tools()"):
        assert given[tool["name"]]["outputSchema"] == output_schema(tool.get("dataSchema"))
    assert "ListedEvent" in given["search_events"]["outputSchema"]["$defs"]
    titles = "async () => (await document.modelContext.getTools()).map(tool => tool.title)"
    assert "Save event" in page.evaluate(titles)
    assert call(PREPARE, ATTENDEE | {"event_id": INTRO}) == "CONFIRMATION_REQUIRED"


def test_a_title_is_in_the_persons_language_and_a_description_in_english(live):
    english = live.person().tools["search_events"]
    chinese = live.person(**{"Accept-Language": "zh-TW"}).tools["search_events"]
    assert (english["title"], chinese["title"]) == ("Search events", "搜尋活動")
    assert english["description"] == chinese["description"]


@pytest.mark.parametrize("unknown", [["outputSchema"], ["title", "outputSchema"]])
def test_a_host_that_refuses_newer_members_gets_the_tools_without_them(live, tab, unknown):
    tab.page.add_init_script(f"window.refuses = {unknown}")
    tab.open(f"{live.url}/events/{INTRO}")
    assert tab.call("get_event_details")["ok"]
    members = {"name", "title", "description", "inputSchema", "outputSchema", "annotations"}
    assert set(tab.page.evaluate("given.get_event_details")) == members - set(unknown)


def test_tools_are_registered_though_the_browser_refuses_to_wait(live, tab):
    tab.page.add_init_script(
        "document.modelContext.waitForToolsUntil = () => { throw new DOMException('No'); }"
    )
    assert tab.open(f"{live.url}/events/{INTRO}").call("get_event_details")["ok"]


def test_agents_wait_at_first_load_and_during_a_move_back_and_a_refresh(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    at_first = tools_when_ready(tab)
    assert "save_event" in at_first

    fetching = hold(tab, f"{live.url}/events?*")
    search = tab.start_call("search_events", {"query": "WebMCP"})
    request = fetching()
    assert agents_wait(tab)
    request.continue_()
    assert tab.finish_call(search)["ok"]
    assert "event_id" in tab.tools()["get_event_details"]["inputSchema"]["required"]
    tools_when_ready(tab)

    fetching = hold(tab, f"{live.url}/events/{INTRO}")
    page.evaluate("history.back()")
    request = fetching()
    assert agents_wait(tab)
    request.continue_()
    assert tools_when_ready(tab) == at_first

    fetching = hold(tab, f"{live.url}/events/{INTRO}")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    request = fetching()
    assert agents_wait(tab)
    request.abort()
    assert tools_when_ready(tab) == at_first


def test_agents_wait_for_an_apps_catalog_until_it_comes_or_the_person_leaves(api, tab):
    api.connect(tab)
    assert "describe" not in tools_when_ready(tab)
    look = tab.page.evaluate("given.look")
    assert (look["title"], look["outputSchema"]) == ("Look", output_schema(None))

    fetching = hold(tab, "**/manifest?*")
    tab.page.evaluate("void app.setRoute('/items/tea')")
    request = fetching()
    assert agents_wait(tab)
    request.continue_()
    assert "describe" in tools_when_ready(tab)

    fetching = hold(tab, "**/manifest?*")
    tab.page.evaluate("void app.setRoute('/')")
    fetching()
    tab.page.evaluate("app.disconnect()")
    assert tools_when_ready(tab) == set()


def test_agents_stop_waiting_for_an_app_whose_navigation_never_ends(api, tab):
    tab.page.clock.install()
    api.connect(tab, "navigate: () => new Promise(() => (window.navigating = true))")
    tab.page.evaluate("void app.call('find', {item: 'tea'})")
    eventually(lambda: tab.page.evaluate("window.navigating"))
    assert agents_wait(tab)
    tab.page.clock.fast_forward(9500)
    assert not agents_wait(tab)


def test_agents_stop_waiting_for_a_registration_that_never_ends(live, tab):
    tab.page.clock.install()
    tab.page.add_init_script("document.modelContext.registerTool = () => new Promise(() => {})")
    tab.open(f"{live.url}/events/{INTRO}")
    assert agents_wait(tab)
    tab.page.clock.fast_forward(9500)
    assert not agents_wait(tab)


def test_the_console_calls_a_tool_that_cannot_be_copied(live, tab):
    tab.page.add_init_script(TOOL_OBJECTS)
    page = tab.open(f"{live.url}/events/{INTRO}").page
    page.get_by_text("Agent console").click()
    page.get_by_text("get_event_details()").click()
    page.get_by_role("button", name="Call tool").click()
    expect(page.get_by_role("log")).to_contain_text('"remainingCapacity": 8')
    assert page.evaluate("ran") == "get_event_details"
