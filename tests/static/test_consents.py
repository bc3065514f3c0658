"""A summary's boxes, which only the person ticks."""

import pytest
from playwright.sync_api import expect

from handrail import Consent, SetupError, Summary
from support.events import outcome
from support.kiosk import BUY, TEA, Kiosk

TERMS = Consent("terms", "I accept <b>the terms</b>.", required=True)
NEWS = Consent("news", "Send me news.")
MISSING = ("INVALID_INPUT", "CONSENT_REQUIRED")


@pytest.fixture
def asking(tmp_path):
    with Kiosk(tmp_path / "kiosk.db", wait=0.05).running() as site:
        site.consents = [TERMS, NEWS]
        yield site


def prepared(site):
    person = site.person("/")
    person.call(BUY, TEA)
    return person


def test_no_commit_without_a_required_consent_and_the_summary_stays_open(asking):
    person = prepared(asking)
    refused = person.confirm(consents=["news"])
    assert (outcome(refused), refused["data"]) == (MISSING, {"consents": ["terms"]})
    assert (person.response.status_code, asking.sold) == (400, [])
    assert person.confirm(consents=["terms", "never asked"])["ok"]
    assert asking.agreed == [{"terms": True, "news": False}]


def test_no_input_or_header_of_a_tool_ticks_a_box(asking):
    person = asking.person("/")
    for name in ("consent", "consents", "terms"):
        assert person.call(BUY, TEA | {name: "terms"})["reason"] == "INVALID_FIELD"
    person.call(BUY, TEA)
    assert outcome(person.confirm()) == MISSING


def test_declining_needs_no_consent(asking):
    assert outcome(prepared(asking).decline()) == ("ABORTED", "DECLINED_BY_USER")


@pytest.mark.parametrize(
    "now",
    [
        [TERMS, Consent("news", "Sell my address.")],
        [TERMS, NEWS, Consent("more", "Sell my address.")],
    ],
)
def test_a_tick_does_not_carry_over_to_other_words(asking, now):
    person = prepared(asking)
    asking.consents = now
    assert person.confirm(consents=["terms", "news", "more"])["reason"] == "SUMMARY_CHANGED"
    html = person.response.json()["confirmation"]["html"]
    assert "<ins>Sell my address.</ins>" in html and "checked" not in html
    assert asking.sold == []


def test_two_consents_cannot_share_an_id():
    with pytest.raises(SetupError, match="its own id"):
        Summary("Buy?", consents=[TERMS, TERMS])


def test_the_agent_waits_while_the_person_finds_the_box(kiosk, tab):
    kiosk.consents = [TERMS, NEWS]
    kiosk.lines = {f"Line {number}": "Words" for number in range(20)}
    tab.page.set_viewport_size({"width": 360, "height": 560})
    call = tab.open(kiosk.url).start_call(BUY, TEA)
    terms = tab.dialog.get_by_label("I accept <b>the terms</b>. (required)")
    news = tab.dialog.get_by_label("Send me news. (optional)")
    for box in (terms, news):
        expect(box).not_to_be_checked()
        expect(box).to_be_in_viewport(ratio=1)
    news.check()
    assert outcome(tab.decide("confirm")) == MISSING
    expect(tab.dialog).to_contain_text("tick each box that is marked as required")
    terms.check()
    tab.decide("confirm")
    assert tab.finish_call(call)["ok"]
    assert kiosk.agreed == [{"terms": True, "news": True}]


def test_a_required_box_that_is_out_of_sight_is_brought_into_view(asking, tab):
    asking.consents = [*(Consent(f"n{n}", "Send me news. " * 9) for n in range(8)), TERMS]
    tab.page.set_viewport_size({"width": 360, "height": 560})
    tab.open(asking.url).call(BUY, TEA)
    expect(tab.dialog.get_by_label("I accept")).not_to_be_in_viewport()
    assert outcome(tab.decide("confirm")) == MISSING
    expect(tab.dialog.get_by_label("I accept")).to_be_in_viewport(ratio=1)


def test_without_javascript_the_summary_comes_back_with_its_ticks(asking, new_tab):
    page = new_tab(java_script_enabled=False).open(asking.url).page
    page.get_by_label("Item").fill("tea")
    page.click("#review")
    page.get_by_label("Send me news.").check()
    page.click("[value=confirm]")
    expect(page.get_by_role("alert")).to_contain_text("tick each box")
    expect(page.get_by_label("Send me news.")).to_be_checked()
    page.get_by_label("I accept").check()
    page.click("[value=confirm]")
    expect(page.get_by_role("status")).to_contain_text("It is bought.")
    assert asking.agreed == [{"terms": True, "news": True}]
