from playwright.sync_api import expect

from support.sites import InProcess


def play(page, journey, steps):
    page.get_by_role("button", name=journey).click()
    with page.expect_event("load"):
        page.get_by_role("button", name="Next step").click()
    for step in range(1, steps):
        current = page.locator("[data-handrail-console] ol > li").nth(step)
        expect(current).to_have_attribute("aria-current", "step")
        page.get_by_role("button", name="Next step").click()


def test_the_console_plays_the_three_journeys_and_leaves_confirming_to_the_person(live, tab):
    page = tab.open(live.url).page
    page.get_by_text("Agent console").click()
    expect(page.locator("[data-handrail-console]")).to_contain_text("It is scripted")
    expect(page.locator("[data-handrail-console]")).to_contain_text("through this browser's WebMCP")

    play(page, "Find and save an event", 5)
    expect(page.get_by_role("log")).to_contain_text('"alreadySaved": true')
    assert live.count("saves") == 1
    assert tab.accessibility_problems() == []

    for journey, before, after in ("Sign me up", 8, 7), ("Cancel my seat", 7, 8):
        page.get_by_role("button", name="End journey").click()
        tab.posts.clear()
        play(page, journey, 2)
        expect(tab.dialog).to_be_visible()
        assert (live.seats(), "confirmations" in tab.posted()) == (before, False)
        tab.decide("confirm")
        assert live.seats() == after


def test_a_real_site_has_no_console_samples_or_shop(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        person = site.person()
        assert "No events are planned yet" in person.text
        assert "console" not in person.response.text
        assert {person.open(path).response.status_code for path in ("/shop", "/demo/mail")} == {404}
