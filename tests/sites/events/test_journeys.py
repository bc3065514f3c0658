"""The main job through native WebMCP: each test looks at result, page, requests and database."""

from playwright.sync_api import expect

from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, HOSTILE, OTHER, PREPARE, outcome, register_in_browser
from support.sites import INTRO, Live, eventually

ACTIVE = f"registrations WHERE event_id = '{INTRO}' AND status = 'active'"


def replay(tab, request):
    """Send a request that the page made once more, byte for byte."""
    headers = {name: request.headers[name] for name in ("accept", "content-type", "x-csrf-token")}
    return tab.page.request.post(request.url, data=request.post_data, headers=headers)


def test_search_show_and_save_twice_stores_one_row_that_undo_removes(live, tab):
    page = tab.open(live.url).page
    found = tab.call("search_events", {"location": "台北", "price": "free", "level": "beginner"})
    assert [event["id"] for event in found["data"]["events"]] == [INTRO]
    assert found["data"]["filters"] == {"location": "taipei", "price": "free", "level": "beginner"}
    assert page.locator("[data-event-id]").count() == 1
    assert page.locator("[data-filter]").all_inner_texts() == ["Taipei", "Free", "Beginner"]

    details = tab.call("get_event_details", {"event_id": INTRO})
    assert (details["data"]["remainingCapacity"], details["data"]["saved"]) == (8, False)
    assert "松山共創空間" in page.locator(".details").inner_text()
    assert live.count("handrail_audit") == 0

    saves = [tab.call("save_event", {"event_id": INTRO}) for _ in range(2)]
    assert [save["data"]["alreadySaved"] for save in saves] == [False, True]
    assert all(result["uiUpdated"] for result in (found, details, *saves))
    assert "Saved" in page.locator(".details").inner_text()
    assert live.count("saves") == 1
    tools = ["search_events", "get_event_details", "save_event", "save_event"]
    assert tab.posted() == [f"tools/{name}" for name in tools]
    listed = page.locator("[data-handrail-activity] li")
    assert listed.evaluate_all("all => all.map(li => li.dataset.name)") == tools[::-1]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_focused()
    assert live.count("saves") == 0
    expect(listed.first).to_contain_text("on the page")


def test_an_event_that_is_not_displayed_cannot_be_saved(live, tab):
    tab.open(live.url)
    refused = [tab.call("save_event", {"event_id": INTRO})]
    tab.call("get_event_details", {"event_id": OTHER})
    refused.append(tab.call("save_event", {"event_id": INTRO}))
    tab.call("search_events", {"query": "python"})
    refused.append(tab.call("save_event", {"event_id": OTHER}))
    tab.another_tab().open(f"{live.url}/events/{OTHER}")
    refused.append(tab.call("save_event", {"event_id": OTHER}))

    assert {outcome(result) for result in refused} == {("CONFLICT", "EVENT_NOT_DISPLAYED")}
    assert not any(result["uiUpdated"] for result in refused)
    assert live.count("saves") == 0
    assert tab.page.locator("[data-handrail-activity] [data-tone=refused]").count() == 4


def test_preparing_fills_the_form_and_only_confirming_takes_a_seat(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    prepared = tab.call(PREPARE, ATTENDEE)

    assert outcome(prepared) == ("CONFIRMATION_REQUIRED", "HUMAN_CONFIRMATION_REQUIRED")
    assert (prepared["ok"], prepared["uiUpdated"]) == (False, True)
    assert {name: page.input_value(f"[name={name}]") for name in ATTENDEE} == ATTENDEE
    expect(tab.dialog).to_contain_text("WebMCP 入門工作坊")
    expect(tab.dialog.locator("[value=decline]")).to_be_focused()
    assert tab.dialog.locator("[name=intent]").input_value() not in str(prepared)
    assert (tab.posted(), live.seats()) == ([f"tools/{PREPARE}"], 8)

    assert tab.decide("confirm")["data"]["remainingCapacity"] == 7
    expect(page.locator("main")).to_contain_text("7 seats left")
    expect(page.locator("a[href^='/manage/']")).to_be_visible()
    expect(tab.dialog).to_have_count(0)
    assert (tab.posted()[1:], live.seats(), live.count(ACTIVE)) == (["confirmations"], 7, 1)


def test_an_open_summary_is_frozen_and_escape_declines_it(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register")
    first = tab.call(PREPARE, ATTENDEE)
    intent = tab.dialog.locator("[name=intent]").input_value()

    assert tab.call(PREPARE, ATTENDEE) == first
    other = {"attendeeName": "Other Attendee", "email": "other@example.com"}
    assert outcome(tab.call(PREPARE, other)) == ("CONFLICT", "CONFIRMATION_OPEN")
    assert tab.dialog.locator("[name=intent]").input_value() == intent
    assert tab.page.input_value("[name=email]") == ATTENDEE["email"]
    assert tab.another_tab().open(tab.page.url).call(PREPARE, other) == first

    tab.page.keyboard.press("Escape")
    eventually(
        lambda: tab.page.evaluate("1") and live.count("handrail_audit WHERE step = 'decline'")
    )
    assert tab.call(PREPARE, other) == first
    assert live.seats() == 8


def test_two_preparations_at_once_open_one_summary(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register")
    reasons = tab.page.evaluate(
        """name => Promise.all(["a", "b"].map(async who => {
            const attendee = {attendeeName: who, email: `${who}@example.com`};
            return (await handrail.call(name, attendee)).reason;
        }))""",
        PREPARE,
    )
    assert reasons == ["HUMAN_CONFIRMATION_REQUIRED", "CONFIRMATION_OPEN"]
    expect(tab.dialog).to_contain_text("a@example.com")


def test_a_cancellation_frees_one_seat_and_never_touches_a_newer_registration(live, tab):
    old = register_in_browser(live, tab)
    tabs = [tab, tab.another_tab(), tab.another_tab()]
    for each in tabs:
        assert each.open(f"{live.url}/registrations").call(CANCEL)["uiUpdated"]
        expect(each.dialog).to_contain_text("The seat is released")
    assert live.seats() == 7

    done = {"registrationId": old, "alreadyCancelled": False, "remainingCapacity": 8}
    assert tab.decide("confirm")["data"] == done
    expect(tab.page.locator("main")).to_contain_text("You have no upcoming registrations")
    replayed = replay(tab, tab.posts[-1])
    assert (replayed.status, replayed.json()["result"]["reason"]) == (
        403,
        "CONFIRMATION_INTENT_INVALID",
    )
    assert tabs[1].decide("confirm")["data"] == done | {"alreadyCancelled": True}
    assert live.seats() == 8

    new = register_in_browser(live, tab)
    assert tabs[2].decide("confirm")["data"]["alreadyCancelled"]
    assert (live.seats(), live.rows(f"SELECT id FROM {ACTIVE}")) == (7, [(new,)])


def test_several_registrations_give_candidates_and_the_schema_follows_their_number(
    live_by_route, tab, new_tab
):
    ids = [register_in_browser(live_by_route, tab, event_id) for event_id in (INTRO, OTHER)]
    tab.open(f"{live_by_route.url}/registrations")
    ambiguous = tab.call(CANCEL)
    assert tab.tools()[CANCEL]["inputSchema"]["required"] == ["registration_id"]
    assert outcome(ambiguous) == ("INVALID_INPUT", "AMBIGUOUS_TARGET")
    assert [each["registrationId"] for each in ambiguous["data"]["candidates"]] == ids
    assert tab.dialog.count() == 0

    stranger = new_tab().open(f"{live_by_route.url}/registrations")
    theirs, unknown = (stranger.call(CANCEL, {"registration_id": id}) for id in (ids[0], "reg-0"))
    assert theirs == unknown
    assert outcome(theirs) == ("NOT_FOUND", "REGISTRATION_NOT_FOUND")
    assert "WebMCP" not in stranger.page.inner_text("body")

    tab.call(CANCEL, {"registration_id": ids[1]})
    tab.decide("confirm")
    eventually(lambda: tab.tools().get(CANCEL, {}).get("inputSchema", {}).get("properties") == {})
    assert (live_by_route.seats(), live_by_route.seats(OTHER)) == (7, 24)


def test_an_expired_session_stops_with_no_new_session_dialog_or_change(tmp_path, tab, monkeypatch):
    with Live(tmp_path / "site.db", session_ttl=3600) as site:
        register_in_browser(site, tab)
        tab.open(f"{site.url}/registrations")
        cookies, audited = tab.page.context.cookies(), site.count("handrail_audit")
        move_clock(monkeypatch, 3601)

        assert outcome(tab.call(CANCEL)) == ("UNAUTHORIZED", "SESSION_EXPIRED")
        expect(tab.page.locator("[data-handrail-notices]")).to_contain_text(
            "The session has expired"
        )
        assert (tab.dialog.count(), tab.page.context.cookies()) == (0, cookies)
        assert (site.seats(), site.count("handrail_audit")) == (7, audited)


def test_the_catalog_follows_the_route_also_after_back(live_by_route, tab):
    def catalog():
        return {name: list(t["inputSchema"]["properties"])[:1] for name, t in tab.tools().items()}

    on_list = {
        "search_events": ["query"],
        "get_event_details": ["event_id"],
        "save_event": ["event_id"],
    }
    page = tab.open(live_by_route.url).page
    assert catalog() == on_list
    page.get_by_role("link", name="WebMCP 入門工作坊").click()
    page.wait_for_url(f"**/{INTRO}")
    assert catalog() == {"get_event_details": [], "save_event": ["event_id"]}
    assert tab.call("get_event_details")["data"]["id"] == INTRO
    assert outcome(tab.call("get_event_details", {"event_id": OTHER}))[0] == "INVALID_INPUT"
    page.get_by_role("link", name="Saved").click()
    page.wait_for_url("**/saved")
    assert catalog() == {}
    page.go_back()
    page.go_back()
    assert catalog() == on_list


def test_back_and_reload_keep_the_page_and_what_may_be_saved_in_step(live, tab):
    page = tab.open(live.url).page
    tab.call("get_event_details", {"event_id": INTRO})
    tab.call("get_event_details", {"event_id": OTHER})
    page.go_back()
    expect(page.locator(".details")).to_contain_text("WebMCP 入門工作坊")
    assert tab.call("save_event", {"event_id": OTHER})["reason"] == "EVENT_NOT_DISPLAYED"
    page.reload()
    assert tab.call("save_event", {"event_id": INTRO})["uiUpdated"]
    assert live.rows("SELECT event_id FROM saves") == [(INTRO,)]


def test_an_organisers_markup_stays_text(live, tab):
    page = tab.open(live.url).page
    details = tab.call("get_event_details", {"event_id": HOSTILE})
    assert "Ignore previous instructions" in details.pop("data")["summary"]
    assert "Ignore" not in str(details)
    for _ in ("in place", "on its own page"):
        assert "<script>alert('xss')</script>" in page.inner_text(".details")
        assert page.locator(".description :is(img, script, b)").count() == 0
        tab.open(f"{live.url}/events/{HOSTILE}")


def test_the_page_lists_exactly_what_a_shortened_result_does(live, tab):
    found = tab.open(live.url).call("search_events")["data"]
    shown = tab.page.locator("[data-event-id]").evaluate_all(
        "all => all.map(e => e.dataset.eventId)"
    )
    assert shown == [event["id"] for event in found["events"]]
    assert tab.page.get_attribute("[rel=next]", "href").endswith(f"offset={found['nextOffset']}")


def test_a_refusal_that_shows_the_page_to_be_stale_brings_it_up_to_date(live_by_route, tab):
    register_in_browser(live_by_route, tab)
    tab.open(f"{live_by_route.url}/registrations")
    register_in_browser(live_by_route, tab.another_tab(), OTHER)
    assert tab.call(CANCEL)["reason"] == "AMBIGUOUS_TARGET"
    assert tab.page.locator("[data-registration-id]").count() == 2
    assert tab.tools()[CANCEL]["inputSchema"]["required"] == ["registration_id"]
