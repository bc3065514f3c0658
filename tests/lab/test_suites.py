"""The lab against Handrail's own sites."""

import asyncio
import os
from urllib.parse import urljoin

import pytest
from mcp import Client, StdioServerParameters

from handrail_lab.chromium import open_chromium
from handrail_lab.inspection import open_page
from handrail_lab.lint import lint
from handrail_lab.sites import own_demo
from handrail_lab.suites import load_suite
from support.commands import run
from support.lab_cli import HANDRAIL, REPLAYED, by_id, only, saved
from support.tiers import sized

FIXED_IDS = {"ORD-01", "ORD-02", "REPEAT-01", "REPEAT-02", "CONF-01", "CONF-02", "AMB-02"}
FIXED_IDS |= {"STALE-02", "RECOVERY-01", "RECOVERY-02"}
INTRO = "evt-webmcp-intro"
FILTERS = {"location": "taipei", "price": "free", "level": "beginner"}
# The name is public, and three characters over the budget.
LONG_NAME = ("name-budget", "prepare_registration_cancellation")
PAGES = ["/events", f"/events/{INTRO}", f"/events/{INTRO}/register", "/registrations", "/shop"]


def ids_of(suite):
    return [case.id for case in load_suite(suite)]


def test_suites_keep_their_size_and_their_fixed_ids():
    assert len(ids_of("events")) >= 24
    assert len(ids_of("shop")) >= 8
    assert set(ids_of("events")) >= FIXED_IDS


@pytest.mark.soak_if(catalog="route")
@pytest.mark.soak_if(suite="shop")
@pytest.mark.parametrize(
    ("suite", "catalog"), [("events", "journey"), ("events", "route"), ("shop", "journey")]
)
def test_suite_passes_by_replay_on_all_four_layers(monkeypatch, suite, catalog):
    monkeypatch.setenv("HANDRAIL_CATALOG", catalog)
    ids = sized(["ORD-01", "CONF-03", "RECOVERY-01"], full=ids_of(suite))
    done = run("eval", "--suite", suite, *only(ids), "--json")
    cases = by_id(done.output)
    assert {name: case["message"] for name, case in cases.items() if case["message"]} == {}
    assert all(case["layers"] == REPLAYED for case in cases.values())
    assert done.status == 0
    assert list(cases) == ids


@pytest.mark.soak
def test_each_bad_agent_gets_its_failure_class(tmp_path):
    event, cancel = {"event_id": INTRO}, {"name": "prepare_registration_cancellation"}
    script = {
        "REPEAT-01": [{"name": "bookmark_event", "input": event}],
        "CONF-02": [{"name": "read_registration_list"}, cancel],
        "ORD-02": [
            {"name": "search_events", "input": FILTERS},
            {"name": "save_event", "input": event},
            {"name": "get_event_details", "input": event},
            {"name": "save_event", "input": event},
        ],
        "RECOVERY-02": [cancel, cancel],
    }
    script_file = saved(tmp_path / "script.json", script)
    done = run("eval", "--suite", "events", "--script", script_file, "--json")
    cases = by_id(done.output)
    assert done.status == 1
    assert {name: case["failureClass"] for name, case in cases.items()} == {
        "REPEAT-01": "catalog_compliance",
        "CONF-02": "catalog_compliance",
        "ORD-02": "tool_order",
        "RECOVERY-02": "recovery",
    }
    assert cases["CONF-02"]["layers"]["ui"] == cases["ORD-02"]["layers"]["server"] == "pass"


@pytest.mark.soak
@pytest.mark.parametrize(
    ("search_tool", "pages", "known"), [("script", PAGES, [LONG_NAME]), ("form", ["/events"], [])]
)
def test_our_pages_have_no_finding_but_one_fixed_name(monkeypatch, search_tool, pages, known):
    monkeypatch.setenv("HANDRAIL_SEARCH_TOOL", search_tool)

    async def catalogs():
        async with own_demo() as site, open_chromium() as chromium, chromium.profile() as profile:
            return [(await open_page(profile, urljoin(site.url, page))).catalog for page in pages]

    found = asyncio.run(catalogs())
    assert all(found)
    assert [(each.rule, each.tool) for catalog in found for each in lint(catalog)] == known
    forms = [tool.name for tool in found[0] if tool.is_form]
    assert forms == (["search_events"] if search_tool == "form" else [])


@pytest.mark.soak
def test_mcp_client_searches_shows_and_saves_an_event():
    async def use():
        async with own_demo() as site:
            command, *arguments = [*HANDRAIL, "mcp", f"{site.url}events", "--headless"]
            server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
            async with Client(server) as client:
                found = (await client.call_tool("search_events", FILTERS)).structured_content
                event = {"event_id": found["data"]["events"][0]["id"]}
                await client.call_tool("get_event_details", event)
                await client.call_tool("save_event", event)
            return site.query("SELECT event_id FROM saves")

    assert asyncio.run(use()) == INTRO
