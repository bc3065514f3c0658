"""What both sites do for assistants: say how to connect, turn it off, and keep quiet about it."""

import re
import subprocess
import sys

import pytest

from support.events import ATTENDEE, PREPARE
from support.faults import Server, add_event
from support.sites import INTRO, InProcess, Link

SITES = [("", "/events", "search_events"), ("/shop", "/shop", "search_products")]


@pytest.mark.parametrize(("base", "page", "tool"), SITES)
def test_llms_txt_and_the_footer_name_an_endpoint_that_works(tmp_path, base, page, tool):
    with InProcess(tmp_path / "site.db") as site:
        footer = site.person(page).response.text.partition("<footer")[2]
        told = site.assistant().http.get(re.search(r'href="([^"]*llms.txt)"', footer)[1])
        assert told.headers["content-type"].startswith("text/plain")
        assert "set-cookie" not in told.headers
        endpoint = f"http://testserver{base}/mcp"
        assert endpoint in footer and endpoint in told.text
        assert site.assistant(endpoint).call(tool)["ok"]
        for linked in re.findall(r"\]\((\S+)\)", told.text):
            assert site.person(linked).response.status_code == 200


def test_with_remote_off_nothing_serves_or_mentions_it(tmp_path, monkeypatch):
    with InProcess(tmp_path / "site.db") as site:
        link = Link(site.assistant(), "save_event", {"event_id": INTRO})
    monkeypatch.setenv("HANDRAIL_REMOTE", "off")
    with InProcess(tmp_path / "site.db") as site:
        assert site.person(link.path).response.status_code == 404
        for base, page, _ in SITES:
            person = site.person(page)
            assert "MCP server" not in person.text and "llms.txt" not in person.text
            assert person.http.get(f"{base}/llms.txt").status_code == 404
            assert person.http.post(f"{base}/mcp", json={}).status_code in (404, 405)


def test_a_worker_loads_the_sdk_only_when_the_endpoint_is_used(tmp_path):
    program = """
import sys
from starlette.testclient import TestClient
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Assistant
from handrail_sites.operations.workers import EventsSettings, build

def has_sdk():
    return any(name.startswith("mcp") for name in sys.modules)

settings = EventsSettings(demo=True, base_url="http://testserver")
with TestClient(build(Database(sys.argv[1]), settings)) as http:
    for path in ("/events", "/shop", "/llms.txt"):
        http.get(path).raise_for_status()
    print(has_sdk(), Assistant(http).call("search_events")["ok"], has_sdk())
"""
    command = [sys.executable, "-c", program, tmp_path / "site.db"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True", "True"], done.stderr


def test_the_log_holds_no_link_continuation_or_input(tmp_path):
    with Server(tmp_path / "site.db", HANDRAIL_WAIT="0") as site:
        assistant, given = site.assistant(), ATTENDEE | {"event_id": add_event(site, "evt-talk")}
        link, person = Link(assistant, PREPARE, given), site.person()
        assistant.call(PREPARE, given | {"email": ATTENDEE["attendeeName"]})
        assistant.http.post("/mcp", json={"jsonrpc": link.continuation, "params": given})
        person.open(f"/sign-in?next={link.path}").open_link(link.url)
        # A fault in the middle of the commit gives the log something to say.
        site.rows("ALTER TABLE registrations RENAME COLUMN made_by TO broken")
        assert person.confirm()["code"] == "INTERNAL_ERROR"
        assert link.status() == "pending"
        assert "Internal error" in site.log
        for secret in (link.path.rpartition("/")[2], link.continuation, *ATTENDEE.values()):
            assert secret not in site.log
