"""A form, a page's tool and a remote tool are three ways to one action, so they end the same."""

import json
import re
import sqlite3

import pytest

from handrail_sites.events import event_store, search
from handrail_sites.events.browsing import standing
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
# An assistant names the event that a page binds, and has no page whose display could refuse.
REMOTE_CHANGES = [
    (*CHANGES[0], {}),
    (*CHANGES[2], {"event_id": INTRO}),
    (*CHANGES[3], {"event_id": INTRO}),
    (*CHANGES[4], {"event_id": OTHER}),
    (*CHANGES[5], {"event_id": OTHER}),
    (*CHANGES[6], {"event_id": OTHER}),
    (f"/events/{FULL}/register", PREPARE, ATTENDEE, "CONFLICT", {"event_id": FULL}),
]


def lock_the_database(monkeypatch):
    def locked(*_, **__):
        error = sqlite3.OperationalError("database is locked")
        error.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise error

    monkeypatch.setattr(event_store, "get", locked)
    monkeypatch.setattr(standing, "with_event", locked)
    monkeypatch.setattr(registrations, "get", locked)
    monkeypatch.setattr(search, "find", locked)


def business_data(site):
    return [
        site.rows("SELECT event_id FROM saves"),
        site.rows("SELECT event_id, attendee_name, email, status FROM registrations ORDER BY 1, 3"),
        site.rows("SELECT id, seats_taken FROM events ORDER BY id"),
        site.rows("SELECT kind, email FROM outbox ORDER BY 1, 2"),
    ]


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
            *business_data(site),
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


def ended(folder, path, action, values, *, remote, fault=None):
    """How one change ends for the person, what they confirmed, and what is then stored."""
    with InProcess(folder / f"{remote}.db") as site, pytest.MonkeyPatch.context() as monkeypatch:
        person = site.person()
        register(person, OTHER)
        caller = site.assistant() if remote else person.open(path)
        if fault == "outage":
            lock_the_database(monkeypatch)
        result = caller.call(
            action, values | ({"user_id": "1"} if fault == "unknown field" else {})
        )
        if "continueUrl" in result.get("data", {}):
            result = person.open_link(result["data"]["continueUrl"])
        # A write has a summary only behind a link, and a summary's lead says who prepared it.
        shown = person.summary.text if person.summary and action != "save_event" else ""
        if person.summary:
            result = person.confirm()
        data = result["data"] if result["ok"] else result["message"]
        ending = [outcome(result), data, shown.partition(" Event ")[2], business_data(site)]
        return re.sub(r"reg-\w+", "reg", str(ending))


@pytest.mark.parametrize(("path", "action", "values", "code", "ids"), REMOTE_CHANGES)
def test_a_change_ends_the_same_by_tool_and_remote(tmp_path, path, action, values, code, ids):
    by_tool = ended(tmp_path, path, action, values, remote=False)
    assert ended(tmp_path, path, action, values | ids, remote=True) == by_tool
    assert code.replace("CONFIRMATION_REQUIRED", "SUCCESS") in by_tool


@pytest.mark.parametrize(
    ("fault", "code"), [("unknown field", "INVALID_INPUT"), ("outage", "TEMPORARY_FAILURE")]
)
def test_a_change_fails_the_same_by_tool_and_remote(tmp_path, fault, code):
    path, action, values, _, ids = REMOTE_CHANGES[1]
    by_tool = ended(tmp_path, path, action, values, remote=False, fault=fault)
    assert ended(tmp_path, path, action, values | ids, remote=True, fault=fault) == by_tool
    assert code in by_tool


def test_a_read_is_the_same_by_tool_and_remote(demo):
    person, assistant = demo.person(), demo.assistant()

    def both(tool, given):
        remote = json.dumps(assistant.call(tool, given)).replace("http://testserver", "")
        by_tool, remote = person.call(tool, given), json.loads(remote)
        assert outcome(remote) == outcome(by_tool)
        return by_tool.get("data", {}), remote.get("data", {})

    for wanted in SEARCHES:
        by_tool, remote = both("search_events", wanted)
        # Absolute URLs take more of the budget, so a page of results may end sooner.
        if "nextOffset" in remote:
            count = len(remote["events"])
            assert remote.pop("nextOffset") == wanted.get("offset", 0) + count
            by_tool.pop("nextOffset", None)
            del by_tool["events"][count:]
        assert remote == by_tool
    for event_id in (INTRO, FULL, "nope"):
        by_tool, remote = both("get_event_details", {"event_id": event_id})
        assert remote == {name: by_tool[name] for name in by_tool.keys() - {"saved", "registered"}}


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
