"""The runtime when things go wrong: lost replies, a dead server, races, being loaded twice."""

import gzip
import re

from playwright.sync_api import expect

from handrail.core.refusals import store_unavailable
from handrail.web.assets import RUNTIME
from support.events import ATTENDEE, OTHER, PREPARE, outcome
from support.sites import INTRO, eventually

SAVE = "**/tools/save_event?*"


def lose_replies(page, pattern, times):
    """The server gets each request; the page never hears back."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=times)


def hold(tab, pattern):
    held = []
    tab.page.route(pattern, lambda route: route.continue_() if held else held.append(route))
    return lambda: eventually(lambda: tab.page.evaluate("1") and held)[0]


def test_the_runtime_as_served_is_at_most_sixteen_kilobytes_gzipped():
    sizes, wanted = {}, ["handrail.js"]
    while wanted:
        name = wanted.pop()
        module = RUNTIME.serve(name).content
        sizes[name] = len(gzip.compress(module))
        imported = re.findall(r'(?:from |import\()"\./([\w.]+)"', module.decode())
        wanted += set(imported) - sizes.keys()
    assert {"handrail.js", "passkey.js"} <= sizes.keys()
    assert sum(sizes.values()) <= 16_000


def test_a_lost_reply_is_retried_with_the_same_key_and_writes_once(live, tab):
    tab.open(f"{live.url}/events/{INTRO}")
    lose_replies(tab.page, SAVE, times=1)
    result = tab.call("save_event", {"event_id": INTRO})

    assert (result["data"]["alreadySaved"], result["uiUpdated"]) == (False, True)
    assert len({sent.headers["idempotency-key"] for sent in tab.posts}) == 1 < len(tab.posts)
    assert live.count("handrail_audit") == 1
    assert "Saved" in tab.page.inner_text(".details")


def test_the_agents_own_retry_after_an_unknown_outcome_gets_the_first_result(live, tab):
    tab.open(f"{live.url}/events/{INTRO}")
    lose_replies(tab.page, SAVE, times=3)
    assert outcome(tab.call("save_event", {"event_id": INTRO})) == (
        "TEMPORARY_FAILURE",
        "OUTCOME_UNKNOWN",
    )
    tab.page.reload()
    assert tab.call("save_event", {"event_id": INTRO})["data"]["alreadySaved"] is False
    assert live.count("handrail_audit") == 1


def test_a_page_that_lost_a_commits_reply_reads_the_outcome(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register").call(PREPARE, ATTENDEE)
    lose_replies(tab.page, "**/confirmations", times=1)
    tab.dialog.locator("[value=confirm]").dblclick()

    expect(tab.page.locator("[data-handrail-notices]")).to_have_text("You are registered.")
    expect(tab.page.locator("a[href^='/manage/']")).to_be_visible()
    assert (tab.posted().count("confirmations"), live.seats()) == (1, 7)


def test_a_dead_server_gives_results_not_exceptions(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register").call(PREPARE, ATTENDEE)
    other = tab.another_tab().open(f"{live.url}/events/{INTRO}")
    live.stop()

    assert outcome(other.call("get_event_details")) == ("TEMPORARY_FAILURE", "NETWORK")
    # A page cannot tell a refused connection from a lost reply, so it claims nothing of a write.
    saving = other.call("save_event", {"event_id": INTRO})
    assert (saving["reason"], saving["retryable"]) == ("OUTCOME_UNKNOWN", True)
    tab.dialog.locator("[value=confirm]").click()
    expect(tab.dialog).to_contain_text("No answer came from the site")
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator("dialog")).to_have_count(0)
    assert other.errors == []


def test_an_older_reply_does_not_replace_a_newer_one(live, tab):
    tab.open(live.url)
    slow = hold(tab, "**/tools/get_event_details?*")
    first = tab.start_call("get_event_details", {"event_id": INTRO})
    request = slow()
    assert tab.call("get_event_details", {"event_id": OTHER})["uiUpdated"]
    request.continue_()

    late = tab.finish_call(first)
    assert (late["ok"], late["uiUpdated"]) == (True, False)
    assert "Agent" in tab.page.inner_text(".details h2")
    assert tab.call("save_event", {"event_id": INTRO})["reason"] == "EVENT_NOT_DISPLAYED"


def test_a_cancelled_call_says_so_and_leaves_the_page_alone(live, tab):
    tab.open(live.url)
    slow = hold(tab, "**/tools/get_event_details?*")
    started = tab.start_call("get_event_details", {"event_id": INTRO})
    slow()
    with tab.page.expect_event("requestfailed"):
        tab.abort_call(started)
    direct = tab.page.evaluate("handrail.call('search_events', {}, AbortSignal.abort())")
    assert outcome(direct) == ("ABORTED", "CALL_CANCELLED")
    assert (tab.page.locator(".details").count(), len(tab.posts)) == (0, 1)


def test_loading_the_runtime_twice_registers_and_submits_once(live_by_route, tab):
    page = tab.open(f"{live_by_route.url}/events/{INTRO}").page
    page.evaluate("import('/_handrail/static/another-copy/handrail.js')")
    assert sorted(tab.tools()) == ["get_event_details", "save_event"]
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert tab.posted() == ["forms/save_event"]


def test_a_page_restored_from_the_cache_catches_up(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    tab.another_tab().open(page.url).call("save_event", {"event_id": INTRO})
    # Automation turns the back/forward cache off, so its event is sent by hand.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()


def test_reads_are_listed_in_their_own_tab_and_changes_in_every_tab(live, tab):
    def listed(each):
        return each.page.locator("[data-handrail-activity] li").evaluate_all(
            "all => all.map(li => li.dataset.name)"
        )

    tab.open(live.url).call("get_event_details", {"event_id": INTRO})
    tab.call("save_event", {"event_id": INTRO})
    assert listed(tab.open(f"{live.url}/saved")) == ["save_event", "get_event_details"]
    assert listed(tab.another_tab().open(f"{live.url}/saved")) == ["save_event"]


def test_a_kept_key_is_dropped_once_the_person_has_undone_its_write(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    lose_replies(page, SAVE, times=3)
    assert tab.call("save_event", {"event_id": INTRO})["reason"] == "OUTCOME_UNKNOWN"
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_visible()
    assert tab.call("save_event", {"event_id": INTRO})["ok"]
    assert live.count("saves") == 1


def test_declining_after_a_commit_that_may_have_worked_does_not_say_that_nothing_changed(live, tab):
    def commit_then_fail(route):
        route.fetch()
        route.fulfill(status=503, json={"result": store_unavailable().result})

    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    tab.call(PREPARE, ATTENDEE)
    page.route("**/confirmations**", commit_then_fail)
    tab.decide("confirm")
    expect(tab.dialog.locator("form")).not_to_have_attribute("aria-busy", "true")
    tab.decide("decline")
    expect(page.get_by_role("status")).to_contain_text("No answer came from the site")
    assert live.seats() == 7


def test_a_form_of_the_sites_own_is_left_alone(live, tab):
    page = tab.open(f"{live.url}/saved").page
    own = '<form action="/events" data-action="submit->cart#spin"><button>Mine</button></form>'
    page.evaluate("html => document.body.insertAdjacentHTML('afterbegin', html)", own)
    page.get_by_role("button", name="Mine").click()
    page.wait_for_url("**/events?")
    assert tab.posts == []
