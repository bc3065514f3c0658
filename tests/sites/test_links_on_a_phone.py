"""An assistant's links in Chromium at a phone's width, through each site's own sign-in."""

import pytest
from playwright.sync_api import expect

from support.events import ATTENDEE, CANCEL, PREPARE, register
from support.mail import mailbox
from support.shop import HEADPHONES, ONE_SOLD, books
from support.sites import INTRO, Link, Live

PHONE = {"viewport": {"width": 390, "height": 660}}
SIGN_IN, CONFIRM = "main a[href*='sign-in']", "main button[value=confirm]"
CONTINUE = "[data-handrail-link] button"
IS_UNCOVERED = """button => {
    const {x, width, bottom} = button.getBoundingClientRect();
    return button.form.contains(document.elementFromPoint(x + width / 2, bottom - 2));
}"""
EVENT = {"event_id": INTRO}


@pytest.fixture
def site(tmp_path):
    with Live(tmp_path / "site.db", wait=0) as site:
        yield site
        assert site.problems() == []


def press(tab, selector):
    """Each page on the way is in the site's frame, and fits the phone."""
    control = tab.page.locator(selector)
    expect(control).to_be_visible()
    expect(tab.page.locator("header.masthead")).to_be_visible()
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    control.click()


@pytest.mark.soak_if(locale="en-US")
@pytest.mark.parametrize("locale", ["zh-TW", "en-US"])
def test_a_registration_ends_on_its_ticket(site, new_tab, locale):
    link = Link(site.assistant(), PREPARE, EVENT | ATTENDEE)
    tab = new_tab(**PHONE, locale=locale).open(link.url)
    expect(tab.page.locator(CONFIRM)).to_be_visible()
    assert tab.accessibility_problems() == []
    assert tab.page.locator(CONFIRM).evaluate(IS_UNCOVERED)
    press(tab, CONFIRM)
    press(tab, "main a[href^='/manage/']")
    expect(tab.page.locator("main svg.segno")).to_be_visible()
    assert (site.seats(), link.status()) == (7, "success")


def test_a_cancellation_offers_sign_in_and_then_a_choice_among_several(site, new_tab):
    register(site.person())
    link = Link(site.assistant(), CANCEL, EVENT)
    tab = new_tab(**PHONE).open(link.url)
    press(tab, SIGN_IN)
    tab.page.fill("[name=email]", ATTENDEE["email"])
    press(tab, "main form .primary")
    expect(tab.page.get_by_text("Look in your mail")).to_be_visible()
    (letter,) = mailbox(site, ATTENDEE["email"], "Your sign-in link")

    # A second seat, booked in this browser for someone else.
    tab.open(f"{site.url}/events/{INTRO}/register")
    tab.call(PREPARE, {"attendeeName": "<b>Guest</b>", "email": "guest@example.com"})
    tab.decide("confirm")

    from_mail = tab.another_tab().open(site.url + letter.path("/sign-in/"))
    press(from_mail, "main form .primary")
    press(from_mail, f"{CONTINUE}:has-text('<b>Guest</b>')")
    press(from_mail, CONFIRM)
    press(from_mail, "main a[href='/registrations']")
    cancelled = site.rows("SELECT email FROM registrations WHERE status = 'cancelled'")
    assert (cancelled, link.status()) == ([("guest@example.com",)], "success")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_checkout_leads_through_sign_in_to_the_order(site, new_tab, scripts):
    link = Link(site.assistant("/shop/mcp"), "prepare_checkout", HEADPHONES | {"quantity": 1})
    tab = new_tab(**PHONE, java_script_enabled=scripts).open(link.url)
    for step in (CONTINUE, SIGN_IN, "[name=account][value=buyer]", CONTINUE):
        if not (scripts and step == CONTINUE):
            press(tab, step)
    expect(tab.page.locator("main")).to_contain_text("NT$1,740")
    tab.page.wait_for_timeout(700)  # the buttons' cover against a double tap
    press(tab, CONFIRM)
    expect(tab.page.locator("main")).to_contain_text("DEMO-001")
    assert (books(site), link.status()) == (ONE_SOLD, "success")
