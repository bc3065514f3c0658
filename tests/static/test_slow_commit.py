"""While a commit runs, nobody is told that nothing happened. Afterwards, both hear what did."""

import pytest
from playwright.sync_api import expect

from support.clock import move_clock
from support.events import outcome
from support.kiosk import BUY, TEA
from support.sites import eventually

UNKNOWN, BOUGHT = ("TEMPORARY_FAILURE", "OUTCOME_UNKNOWN"), {"bought": "tea"}
# A call that is held back looks every 50 ms whether the outcome is known.
COUNT_LOOKS = """() => {
    const real = setTimeout;
    window.looks = 0;
    window.setTimeout = (then, delay) => {
        if (delay === 50) window.looks += 1;
        return real(then, delay);
    };
}"""


@pytest.fixture
def call(kiosk, tab):
    """A call that waits on a summary whose commit will not end until the test lets it."""
    kiosk.may_commit.clear()
    tab.page.clock.install()
    started = tab.open(kiosk.url).start_call(BUY, TEA)
    expect(tab.dialog).to_be_visible()
    return started


def confirm(kiosk, tab):
    tab.dialog.locator("[value=confirm]").click()
    eventually(lambda: tab.page.evaluate("1") and kiosk.committing.is_set())


def assert_unknown(tab, result):
    assert outcome(result) == UNKNOWN
    assert "nothing" not in (str(result) + tab.dialog.inner_text()).lower()


def assert_bought_once(kiosk, tab, result):
    assert (result["data"], kiosk.sold) == (BOUGHT, ["tea"])
    expect(tab.page.get_by_role("status")).to_have_text("It is bought.")
    expect(tab.page.get_by_text("Sold: 1")).to_be_visible()
    assert tab.dialog.count() == 0


def test_a_commit_that_outlasts_a_requests_time_limit_answers_the_waiting_call(kiosk, tab, call):
    confirm(kiosk, tab)
    tab.page.clock.fast_forward(10_000)
    expect(tab.dialog).to_contain_text("You have confirmed")
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(call))


def test_past_the_wait_the_outcome_is_unknown_until_a_repeat_hears_it(kiosk, tab, call):
    confirm(kiosk, tab)
    tab.page.clock.fast_forward(300_000)
    assert_unknown(tab, tab.finish_call(call))
    tab.page.evaluate(COUNT_LOOKS)
    repeat = tab.start_call(BUY, TEA)
    eventually(lambda: tab.page.evaluate("looks"))
    tab.page.clock.fast_forward(301_000)
    assert_unknown(tab, tab.finish_call(repeat))
    repeat = tab.start_call(BUY, TEA)
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(repeat))


def test_a_summary_does_not_expire_under_its_own_commit(kiosk, tab, call, monkeypatch):
    confirm(kiosk, tab)
    move_clock(monkeypatch, 601)
    with tab.page.expect_response("**/confirmations/*") as read:
        tab.page.clock.fast_forward(601_000)
    assert "nothing" not in read.value.text().lower()
    assert_unknown(tab, tab.finish_call(call))
    repeat = tab.start_call(BUY, TEA)
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(repeat))


@pytest.mark.parametrize("after", [0, 9_000])
def test_escape_and_not_now_do_not_take_back_a_running_commit(kiosk, tab, call, after):
    confirm(kiosk, tab)
    tab.page.clock.fast_forward(after)
    tab.dialog.locator("[value=decline]").click()
    tab.page.keyboard.press("Escape")
    expect(tab.dialog).to_contain_text("You have confirmed")
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(call))


def test_a_call_aborted_meanwhile_leaves_the_outcome_for_the_next(kiosk, tab, call):
    confirm(kiosk, tab)
    tab.abort_call(call)
    repeat = tab.start_call(BUY, TEA)
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(repeat))


def test_a_connection_that_is_cut_during_the_commit_is_followed_up(kiosk, tab, call):
    tab.page.evaluate(
        """() => {
            const real = fetch, cut = new Promise((_, fail) => (window.cut = fail));
            window.fetch = (url, how) =>
                how?.method === "POST" ? Promise.race([real(url, how), cut]) : real(url, how);
        }"""
    )
    confirm(kiosk, tab)
    tab.page.evaluate("cut(new TypeError())")
    expect(tab.dialog).to_contain_text("No answer came")
    assert "nothing" not in tab.dialog.inner_text().lower()
    kiosk.may_commit.set()
    eventually(lambda: tab.dialog.count() == 0)
    assert_bought_once(kiosk, tab, tab.finish_call(call))
    assert tab.posted().count("confirmations") == 1


def test_a_confirmation_that_never_arrived_can_be_declined(kiosk, tab, call):
    held = []
    tab.page.route("**/confirmations", lambda it: it.continue_() if held else held.append(it))
    tab.dialog.locator("[value=confirm]").click()
    eventually(lambda: tab.page.evaluate("1") and held)
    tab.page.clock.fast_forward(9_000)
    tab.dialog.locator("[value=decline]").click()
    assert (tab.finish_call(call)["reason"], kiosk.sold) == ("DECLINED_BY_USER", [])
    held[0].abort()


def test_a_not_now_that_gets_no_answer_leaves_the_call_waiting_for_the_commit(kiosk, tab, call):
    confirm(kiosk, tab)
    tab.page.clock.fast_forward(9_000)
    tab.page.route("**/confirmations", lambda route: route.abort())
    with tab.page.expect_event("requestfailed"):
        tab.dialog.locator("[value=decline]").click()
    expect(tab.page.locator("form[aria-busy]")).to_have_count(0)
    kiosk.may_commit.set()
    assert_bought_once(kiosk, tab, tab.finish_call(call))


def test_a_call_for_what_the_person_is_committing_opens_no_second_summary(kiosk, tab):
    kiosk.may_commit.clear()
    tab.open(kiosk.url).page.get_by_label("Item").fill("tea")
    tab.page.click("#review")
    confirm(kiosk, tab)
    call = tab.page.evaluate_handle("given => ({result: handrail.call(...given)})", [BUY, TEA])
    kiosk.may_commit.set()
    expect(tab.dialog).to_have_count(0)
    assert_bought_once(kiosk, tab, tab.finish_call(call))
