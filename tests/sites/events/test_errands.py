"""Whole errands through native WebMCP, in which the tools take the tab from page to page."""

import pytest
from playwright.sync_api import expect

from support.events import ATTENDEE, CANCEL, FULL, OTHER, PREPARE, outcome, register_in_browser
from support.sites import INTRO, Live, eventually

THE_EVENT = {"event_id": INTRO}


def address(tab):
    return tab.page.evaluate("location.pathname + location.search")


def filled(tab, action):
    form = tab.page.locator(f"[data-handrail-action={action}]")
    return {name: form.locator(f"[name={name}]").input_value() for name in ATTENDEE}


@pytest.mark.parametrize("search_tool", ["script", "form"])
def test_one_sentence_takes_four_calls_and_one_confirmation(tmp_path, tab, search_tool):
    with Live(tmp_path / "site.db", search_tool=search_tool) as site:
        page = tab.open(f"{site.url}/saved").page
        page.evaluate("window.sameDocument = true")
        found = tab.call(
            "search_events", {"location": "taipei", "price": "free", "level": "beginner"}
        )
        assert address(tab) == "/events?location=taipei&price=free&level=beginner"
        assert page.locator("[data-event-id]").count() == found["data"]["total"] == 1
        assert "search_events" in tab.tools()
        results = [
            found,
            tab.call("get_event_details", THE_EVENT),
            tab.call("save_event", THE_EVENT),
            tab.call(PREPARE, THE_EVENT | ATTENDEE),
        ]

        assert all(result["uiUpdated"] for result in results)
        assert address(tab) == f"/events/{INTRO}/register"
        assert page.title().startswith("Register: WebMCP")
        assert filled(tab, PREPARE) == ATTENDEE
        assert sorted(tab.tools()) == ["get_event_details", PREPARE, "search_events"]
        listed = page.locator("[data-handrail-activity] li")
        assert listed.evaluate_all("all => all.map(li => li.dataset.via)") == ["tool"] * 4
        assert (site.seats(), site.count("saves")) == (8, 1)

        assert tab.decide("confirm")["ok"]
        eventually(lambda: CANCEL in tab.tools())
        assert tab.call("search_events", {"query": "WebMCP"})["uiUpdated"]
        assert (site.seats(), page.evaluate("window.sameDocument")) == (7, True)


def test_under_the_summary_a_repeat_is_a_repeat_and_nothing_else_moves(live, tab):
    register_in_browser(live, tab, OTHER)
    first = tab.open(live.url).call(PREPARE, THE_EVENT | ATTENDEE)
    intent = tab.dialog.locator("[name=intent]").input_value()

    assert tab.call(PREPARE, THE_EVENT | ATTENDEE) == tab.call(PREPARE, ATTENDEE) == first
    for read in ("search_events", "get_event_details"):
        result = tab.call(read)
        assert (result["ok"], result["uiUpdated"]) == (True, False)
    assert outcome(tab.call(CANCEL)) == ("CONFLICT", "CONFIRMATION_OPEN")
    assert tab.call(PREPARE, {"event_id": OTHER, **ATTENDEE})["reason"] == "CONFIRMATION_OPEN"
    assert address(tab) == f"/events/{INTRO}/register"
    assert tab.dialog.locator("[name=intent]").input_value() == intent
    assert (filled(tab, PREPARE), live.count("handrail_intents")) == (ATTENDEE, 2)


def test_an_events_form_does_not_prepare_another_event_nor_advise_leaving_it_out(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register")
    refused = tab.call(PREPARE, {"event_id": OTHER, **ATTENDEE})
    assert (refused["reason"], tab.dialog.count()) == ("INVALID_FIELD", 0)
    assert "first use a tool that leads to another page" in refused["nextAction"]
    assert "leads to the list page" in tab.tools()["search_events"]["description"]


def test_a_move_keeps_the_notice_of_what_was_just_done(live, tab):
    register_in_browser(live, tab)
    tab.call("search_events")
    expect(tab.page.get_by_role("status")).to_contain_text("You are registered")


def test_details_stay_on_the_form_and_back_returns_to_what_was_typed_there(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    page.get_by_label("Name").fill("Half a na")
    assert tab.call("get_event_details")["uiUpdated"]
    assert address(tab) == f"/events/{INTRO}/register"

    tab.call("search_events", {"query": "python"})
    page.get_by_label("Keywords").fill("not sent")
    tab.call("search_events", {"query": "agent"})
    page.go_back()
    expect(page.get_by_label("Keywords")).to_have_value("not sent")
    page.go_back()
    expect(page.get_by_label("Name")).to_have_value("Half a na")
    eventually(lambda: "save_event" not in tab.tools())


def test_details_from_the_saved_list_lead_to_the_list_where_only_that_event_can_be_saved(live, tab):
    assert tab.open(f"{live.url}/saved").call("get_event_details", THE_EVENT)["uiUpdated"]
    assert address(tab) == f"/events?event={INTRO}"
    expect(tab.page.locator(".details")).to_be_in_viewport()
    assert tab.call("save_event", {"event_id": OTHER})["reason"] == "EVENT_NOT_DISPLAYED"
    assert tab.call("save_event", THE_EVENT)["ok"]


def test_a_full_event_leads_to_its_waiting_list_form_filled_in(live, tab):
    result = tab.open(live.url).call(PREPARE, {"event_id": FULL, **ATTENDEE})
    assert (result["reason"], result["uiUpdated"]) == ("EVENT_FULL", True)
    assert result["data"]["eventId"] == FULL
    assert (address(tab), tab.dialog.count()) == (f"/events/{FULL}/register", 0)
    assert (filled(tab, "join_waiting_list"), live.count("waiting")) == (ATTENDEE, 0)
    tab.page.get_by_role("button", name="Join the waiting list").click()
    assert tab.decide("confirm")["ok"]


def test_a_cancellation_leads_to_the_registrations(live, tab):
    register_in_browser(live, tab)
    register_in_browser(live, tab, OTHER)
    assert tab.open(f"{live.url}/saved").call(CANCEL)["reason"] == "AMBIGUOUS_TARGET"
    assert (address(tab), tab.dialog.count()) == ("/registrations", 0)

    assert tab.open(f"{live.url}/events/{OTHER}").call(CANCEL, THE_EVENT)["uiUpdated"]
    assert (address(tab), live.seats()) == ("/registrations", 7)
    tab.decide("confirm")
    assert (live.seats(), live.seats(OTHER)) == (8, 23)


def test_a_save_that_is_answered_after_a_move_is_not_claimed_to_be_on_screen(live, tab):
    held = []
    page = tab.open(f"{live.url}/events/{INTRO}").page
    page.route("**/tools/save_event?*", lambda route: held.append(route))
    saving = tab.start_call("save_event", THE_EVENT)
    eventually(lambda: page.evaluate("1") and held)
    tab.call("search_events", {"query": "python"})
    held[0].continue_()
    result = tab.finish_call(saving)
    assert (result["ok"], result["uiUpdated"]) == (True, False)


@pytest.mark.parametrize(("start", "query"), [("/events", "python"), ("/saved", "pyhton")])
def test_on_a_phone_what_a_search_found_is_in_view(live, new_tab, start, query):
    tab = new_tab(viewport={"width": 360, "height": 560}).open(live.url + start)
    tab.call("search_events", {"query": query})
    expect(tab.page.locator("[data-event-id] h3").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("query=python", "[data-event-id] h3"),
        ("date_from=2031-03-02&date_to=2031-03-01", "#search-problem"),
    ],
)
def test_on_a_phone_the_answer_to_the_persons_own_search_is_in_view(live, new_tab, query, answer):
    tab = new_tab(viewport={"width": 360, "height": 560}).open(f"{live.url}/events?{query}")
    expect(tab.page.locator(answer).first).to_be_in_viewport()
