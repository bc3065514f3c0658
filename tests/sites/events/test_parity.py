"""A form and a tool are two ways to one action, so they give the same result and stored state."""

import re
import sqlite3

import pytest

from handrail_sites.events import event_store, search
from handrail_sites.events.registering import registrations
from support.events import ATTENDEE, CANCEL, FULL, OTHER, PREPARE, outcome, register
from support.sites import INTRO, InProcess, Live

SEARCHES = [
    {"location": "台北", "price": "free", "level": "beginner"},
    {"query": "agent"},
    {"level": "advanced", "offset": 2},
    {"query": "no such thing"},
    {"date_from": "2020-01-01", "date_to": "2020-12-31"},
    {"query": "x" * 101},
    {"offset": -1},
    {},
]
CHANGES = [
    (f"/events/{INTRO}", "save_event", {"event_id": INTRO}, "SUCCESS"),
    (f"/events/{INTRO}", "save_event", {"event_id": OTHER}, "CONFLICT"),
    (f"/events/{INTRO}/register", PREPARE, ATTENDEE, "CONFIRMATION_REQUIRED"),
    (f"/events/{INTRO}/register", PREPARE, ATTENDEE | {"email": "nobody"}, "INVALID_INPUT"),
    (f"/events/{OTHER}/register", PREPARE, ATTENDEE, "CONFLICT"),
    ("/registrations", CANCEL, {"registration_id": ""}, "CONFIRMATION_REQUIRED"),
    ("/registrations", CANCEL, {"registration_id": "reg-0"}, "NOT_FOUND"),
]


def lock_the_database(monkeypatch):
    def locked(*_, **__):
        error = sqlite3.OperationalError("database is locked")
        error.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise error

    monkeypatch.setattr(event_store, "get", locked)
    monkeypatch.setattr(registrations, "get", locked)
    monkeypatch.setattr(search, "find", locked)


def played(folder, way, path, action, values, fault):
    """The results of one change on a new site, and what is stored afterwards."""
    with InProcess(folder / f"{way}.db") as site, pytest.MonkeyPatch.context() as monkeypatch:
        person = site.person()
        register(person, OTHER)
        person.open(path)
        if fault == "outage":
            lock_the_database(monkeypatch)
        values = values | ({"user_id": "1"} if fault == "unknown field" else {})
        results = [getattr(person, way)(action, values)]
        if person.summary:
            results.append(person.confirm())
        stored = [
            site.rows("SELECT event_id FROM saves"),
            site.rows(
                "SELECT event_id, attendee_name, email, status FROM registrations ORDER BY 1, 3"
            ),
            site.rows("SELECT id, seats_taken FROM events ORDER BY id"),
            site.rows("SELECT action, step, code, reason, title FROM handrail_audit ORDER BY id"),
        ]
        return outcome(results[0])[0], re.sub(r"reg-\w+", "reg", str([results, stored]))


@pytest.mark.parametrize(("path", "action", "values", "code"), CHANGES)
def test_a_change_is_the_same_by_form_and_by_tool(tmp_path, path, action, values, code):
    by_tool, by_form = (
        played(tmp_path, way, path, action, values, None) for way in ("call", "submit")
    )
    assert by_tool == by_form
    assert by_tool[0] == code


@pytest.mark.parametrize(
    "change", [CHANGES[0], CHANGES[2], CHANGES[5]], ids=lambda change: change[1]
)
@pytest.mark.parametrize(
    ("fault", "code"), [("unknown field", "INVALID_INPUT"), ("outage", "TEMPORARY_FAILURE")]
)
def test_a_change_fails_the_same_by_form_and_by_tool(tmp_path, change, fault, code):
    by_tool, by_form = (played(tmp_path, way, *change[:3], fault) for way in ("call", "submit"))
    assert by_tool == by_form
    assert by_tool[0] == code


def test_a_read_is_the_same_by_page_and_by_tool(demo, monkeypatch):
    person = demo.person()

    def both(tool, given, path, **params):
        result = person.call(tool, given)
        page = person.http.get(path, params=params)
        assert page.status_code == person.response.status_code
        return result, page.text

    for wanted in SEARCHES:
        result, page = both("search_events", wanted, "/events", **wanted)
        ids = [event["id"] for event in result["data"].get("events", [])]
        listed = re.findall(r'data-event-id="([^"]+)"', page)
        assert listed[: len(ids)] == ids
        assert listed == ids or "nextOffset" in result["data"]
    for event_id in (INTRO, FULL, "nope"):
        result, page = both("get_event_details", {"event_id": event_id}, f"/events/{event_id}")
        assert (result["data"]["venue"] if result["ok"] else result["message"]) in page

    lock_the_database(monkeypatch)
    assert both("search_events", {}, "/events")[0]["retryable"]
    assert both("get_event_details", {"event_id": INTRO}, f"/events/{INTRO}")[0]["retryable"]
    monkeypatch.undo()


def test_the_declarative_search_matches_the_scripts_and_inherits_nothing(
    live, new_tab, monkeypatch
):
    with Live(live.database_url, search_tool="form") as declarative:
        script, form = new_tab().open(live.url), new_tab().open(declarative.url)
        assert form.page.locator("form[toolname=search_events]").count() == 1

        def same_on_both(wanted):
            result = script.call("search_events", wanted)
            assert form.call("search_events", wanted) == result
            lists = [
                tab.page.inner_text("[data-handrail-region=results]") for tab in (script, form)
            ]
            assert lists[0] == lists[1]
            return result

        results = [same_on_both(wanted) for wanted in SEARCHES]
        assert results[-1]["data"]["filters"] == {}
        assert list(form.tools()["search_events"]["inputSchema"]["properties"]) == list(
            script.tools()["search_events"]["inputSchema"]["properties"]
        )

        # These never reach a form's page: the browser refuses them in its own words.
        for wanted in ({"query": "rust", "user_id": "1"}, {"query": "rust", "price": "cheap"}):
            assert script.call("search_events", wanted)["code"] == "INVALID_INPUT"
            assert "rejected" in form.finish_call(form.start_call("search_events", wanted))
        assert same_on_both({})["data"]["filters"] == {}

        lock_the_database(monkeypatch)
        assert same_on_both({"query": "rust"})["retryable"]
        monkeypatch.undo()
