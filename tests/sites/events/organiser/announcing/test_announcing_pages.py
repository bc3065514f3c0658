"""The event form and the pages of covers and questions, in a browser."""

import pytest
from playwright.sync_api import expect

from handrail_sites.events.questions import EventQuestion
from support.announcing import PAGE, organiser_tab, picture
from support.organising import MEETUP, add_event, change_event, stored_event

MARKDOWN = "#### Plan\n| When | What |\n|--:|---|\n| 14:00 | [Tea](https://a.example) |"
EITHER_WAY = pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])


@EITHER_WAY
def test_a_preview_loses_nothing_typed_nor_anothers_change_and_enter_saves(live, new_tab, scripts):
    add_event(live, status="draft", confirm_address=True)
    page = organiser_tab(live, new_tab, f"{PAGE}/edit", java_script_enabled=scripts).page
    page.get_by_label("Title").fill("")
    page.get_by_label("Description").fill(MARKDOWN)
    page.get_by_label("Stream link").fill("Door code")
    page.get_by_label("All day").check()
    page.get_by_label("Confirming addresses").select_option("false")
    change_event(live, venue="Room 2")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview table").get_by_role("link", name="Tea")).to_be_visible()
    assert stored_event(live).summary == ""

    page.get_by_label("Title").fill("Mine")
    page.get_by_label("Title").press("Enter")
    page.wait_for_url(f"**/events/{MEETUP}")
    event = stored_event(live)
    assert (event.summary, event.attendee_info, event.venue) == (MARKDOWN, "Door code", "Room 2")
    assert event.all_day and not event.confirm_address


@EITHER_WAY
def test_a_cover_and_questions_are_set(live, new_tab, scripts):
    add_event(live, questions=(EventQuestion("why", "Why?"),))
    page = organiser_tab(live, new_tab, f"{PAGE}/cover", java_script_enabled=scripts).page
    file = {"name": "a.png", "mimeType": "image/png", "buffer": picture()}
    page.get_by_label("Picture").set_input_files(file)
    page.get_by_role("button", name="Save cover").click()
    expect(page.get_by_alt_text("The current cover")).to_have_js_property("naturalWidth", 64)

    page.goto(f"{live.url}{PAGE}/questions")
    label, add = page.locator("#label"), page.get_by_role("button", name="Add question")
    label.fill("Meal?")
    page.get_by_label("Kind of answer").select_option("choice")
    add.click()
    expect(page.get_by_label("Options")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Options").fill("Rice\nNoodles")
    add.click()
    page.get_by_role("button", name="Up : Meal?").click()
    expect(page.locator(".asked h2")).to_have_text(["Meal?", "Why?"])
    expect(label).to_have_value("")

    page.get_by_role("link", name="Edit : Why?").click()
    label.fill("Mine?")
    meal, why = stored_event(live).questions
    change_event(live, questions=(meal, why._replace(label="Theirs?")))
    page.get_by_role("button", name="Save question").click()
    expect(page.get_by_text("Save again to replace theirs.")).to_be_visible()
    page.get_by_role("button", name="Save question").click()
    page.get_by_role("button", name="Remove : Meal?").click()
    page.locator("button[value=confirm]").click()
    expect(page.locator(".asked h2")).to_have_text(["Mine?"])
