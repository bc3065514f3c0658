import pytest
from playwright.sync_api import expect

from support.sites import InProcess, Live

SENTENCE = "Find a free beginner event in Taipei, save it and sign me up"
PHONE = {"width": 360, "height": 560}


def press(page, name):
    """As a person would: the button must be in reach without scrolling the page."""
    button = page.get_by_role("button", name=name)
    expect(button).to_be_in_viewport(ratio=1)
    button.click()


def play(page, steps):
    for step in range(steps):
        current = page.locator("[data-handrail-console] ol > li").nth(step)
        expect(current).to_have_attribute("aria-current", "step")
        press(page, "Next step")


def begin(page, journey):
    page.get_by_role("button", name=journey).click()


@pytest.mark.soak
def test_on_a_phone_the_console_plays_the_errand_and_leaves_confirming_to_the_person(live, new_tab):
    tab = new_tab(viewport=PHONE)
    page = tab.open(f"{live.url}/saved").page
    panel = page.locator("[data-handrail-console]")
    expect(panel).to_be_in_viewport(ratio=1)
    page.get_by_text("Agent console").click()
    expect(panel).to_contain_text("It is scripted")
    expect(panel).to_contain_text("through this browser's WebMCP")
    expect(panel.get_by_role("button").first).to_have_text(SENTENCE)

    for journey, steps, before, after in (SENTENCE, 4, 8, 7), ("Cancel my seat", 1, 7, 8):
        tab.posts.clear()
        begin(page, journey)
        play(page, steps)
        expect(tab.dialog).to_be_visible()
        assert (live.seats(), len(tab.posts)) == (before, steps)
        tab.decide("confirm")
        assert live.seats() == after
        expect(panel).not_to_contain_text("Your turn")

    begin(page, "Save an event twice")
    play(page, 4)
    expect(page.get_by_role("button", name=SENTENCE)).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text('"alreadySaved": true')
    assert (live.count("saves"), tab.accessibility_problems()) == (1, [])


@pytest.mark.soak_if(catalog="route")
@pytest.mark.parametrize("catalog", ["journey", "route"])
def test_a_step_finds_its_page_and_one_that_fails_says_what_to_do(tmp_path, tab, catalog):
    def open_its_page():
        with page.expect_event("load"):
            press(page, "Open the page for this step")

    with Live(tmp_path / "site.db", catalog=catalog) as site:
        page = tab.open(f"{site.url}/my-data").page
        page.get_by_text("Agent console").click()
        begin(page, "Cancel my seat")
        open_its_page()
        play(page, 1)
        expect(page.get_by_role("alert")).to_contain_text("With no seat, play the first journey")

        begin(page, SENTENCE)
        if catalog == "route":
            open_its_page()
        play(page, 3)
        if catalog == "route":
            open_its_page()
        else:
            expect(page.locator("[aria-current=step]")).to_contain_text("Fill in its form")
        press(page, "Next step")
        assert tab.decide("confirm")["ok"]


def test_a_real_site_has_no_console_samples_or_shop(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        person = site.person()
        assert "No events are planned yet" in person.text
        assert "console" not in person.response.text
        assert {person.open(path).response.status_code for path in ("/shop", "/demo/mail")} == {404}
