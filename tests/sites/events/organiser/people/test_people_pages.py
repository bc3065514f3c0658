"""The pages about people, in a browser."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from handrail_sites.events.questions import EventQuestion
from support.events import register
from support.organising import (
    MEETUP,
    ORGANISER,
    VOLUNTEER,
    add_event,
    change_event,
    make_organiser,
    sign_in_link,
)
from support.sites import Live

EVENT = f"/organiser/events/{MEETUP}"


@pytest.fixture
def workshop(tmp_path):
    """With no mail server, so that sign-in links are shown."""
    with Live(tmp_path / "site.db", demo=False) as site:
        add_event(site, starts_in=timedelta(hours=1), price="paid", fee="NT$500", capacity=9)
        site.attendee = register(site.person(), MEETUP)
        change_event(site, questions=(EventQuestion("photos", "Photos", "consent"),))
        make_organiser(site)
        yield site
        assert site.problems() == []


def signed_in(tab, url):
    tab.open(url).page.locator("main button.primary").click()
    tab.page.wait_for_url(lambda url: "/sign-in" not in url)
    return tab


@pytest.mark.soak_if(scripts=True)
@pytest.mark.parametrize("scripts", [False, True])
def test_a_volunteer_adds_a_walk_in_whom_the_organiser_corrects_marks_and_cancels(
    workshop, new_tab, scripts
):
    def press(page, name):
        page.get_by_role("button", name=name).first.click()

    link = workshop.url + sign_in_link(workshop, ORGANISER)
    boss = signed_in(new_tab(java_script_enabled=scripts), link).page
    boss.goto(f"{workshop.url}{EVENT}/volunteers")
    boss.get_by_label("Email").fill(VOLUNTEER)
    press(boss, "Add volunteer")
    link = boss.locator(".handed code").inner_text()

    door = signed_in(new_tab(java_script_enabled=scripts), link).page
    door.get_by_role("link", name="List and check in").click()
    door.get_by_role("link", name="Add someone").click()
    door.get_by_label("Name").fill("Wlak In")
    door.get_by_label("Email").fill("attendee@example.com")
    press(door, "Add and check in")
    expect(door.get_by_label("Email")).to_have_attribute("aria-invalid", "true")
    door.get_by_label("Email").fill("")
    press(door, "Add and check in")
    expect(door.locator(".verdict")).to_contain_text(["Checked in at", "Not paid"])

    boss.goto(f"{workshop.url}{EVENT}/attendees")
    press(boss.locator(".people > li", has_text="Wlak In"), "Mark as paid")
    expect(boss.get_by_role("link", name="Not paid 1")).to_be_visible()
    boss.locator("summary", has_text="Wlak In").click()
    boss.get_by_role("link", name="Details and corrections").click()
    boss.get_by_label("Name").fill("Walk In")
    press(boss, "Save changes")
    expect(boss.locator("h1")).to_have_text("Walk In")
    boss.goto(f"{workshop.url}{EVENT}/attendees/cancel")
    boss.get_by_label("Test Attendee").check()
    press(boss, "Cancel those ticked")
    press(boss, "Confirm cancellation")
    expect(boss.get_by_role("status")).to_contain_text("Registrations cancelled: 1.")
    active = "SELECT attendee_name FROM registrations WHERE status = 'active' AND paid_at > 0"
    assert workshop.rows(active) == [("Walk In",)] and workshop.seats(MEETUP) == 8
