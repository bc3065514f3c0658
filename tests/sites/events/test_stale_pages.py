"""The world changes under a person's open page, which then says what is true and what to do."""

import pytest
from playwright.sync_api import expect

from support.events import ATTENDEE, CANCEL, register, register_in_browser
from support.organising import MEETUP, add_event
from support.sites import INTRO


def type_attendee(page):
    page.get_by_label("Name").fill(ATTENDEE["attendeeName"])
    page.get_by_label("Email").fill(ATTENDEE["email"])


def expect_typed(page, button):
    form = page.locator("form", has=page.get_by_role("button", name=button))
    for name, value in ATTENDEE.items():
        expect(form.locator(f"[name={name}]")).to_have_value(value)


def take_the_seat(live):
    other = live.person()
    register(other, MEETUP, email="other@example.com")
    return other


def give_it_up(other):
    other.open("/registrations").call(CANCEL)
    other.confirm()


@pytest.mark.parametrize("at", ["review", "confirm"])
def test_the_last_seat_goes_and_the_waiting_list_form_has_what_was_typed(live, tab, at):
    add_event(live, capacity=1)
    page = tab.open(f"{live.url}/events/{MEETUP}/register").page
    type_attendee(page)
    if at == "review":
        take_the_seat(live)
    page.get_by_role("button", name="Review registration").click()
    if at == "confirm":
        expect(tab.dialog).to_be_visible()
        take_the_seat(live)
        tab.decide("confirm")

    expect(page.get_by_role("status")).to_contain_text("This event is full")
    expect_typed(page, "Join the waiting list")
    assert "1 seat left" not in page.inner_text("main")


@pytest.mark.soak_if(path="")
@pytest.mark.parametrize("javascript", [True, False])
@pytest.mark.parametrize("path", ["", "/register"])
def test_a_seat_comes_free_and_the_registration_form_has_what_was_typed(
    live, new_tab, path, javascript
):
    add_event(live, capacity=1)
    other = take_the_seat(live)
    page = new_tab(java_script_enabled=javascript).open(f"{live.url}/events/{MEETUP}{path}").page
    type_attendee(page)
    give_it_up(other)
    page.get_by_role("button", name="Join the waiting list").click()

    expect(page.get_by_role("status")).to_contain_text("A seat is free now")
    expect_typed(page, "Review registration")
    assert "This event is full" not in page.inner_text("main")


def test_an_offer_that_ran_out_is_taken_off_the_page(live, tab):
    add_event(live, capacity=1)
    other = take_the_seat(live)
    page = tab.open(f"{live.url}/events/{MEETUP}").page
    type_attendee(page)
    page.get_by_role("button", name="Join the waiting list").click()
    tab.decide("confirm")
    give_it_up(other)
    page.reload()
    live.rows("UPDATE waiting SET held_until = 1")
    page.get_by_role("button", name="Accept the seat").click()

    expect(page.get_by_role("status")).to_contain_text("No seat is being held")
    expect(page.get_by_role("button", name="Accept the seat")).to_have_count(0)


def test_after_registering_a_friend_the_event_leads_back_to_an_empty_form(live, tab):
    register_in_browser(live, tab)
    expect(tab.page.get_by_role("heading", name="Register someone else")).to_be_visible()
    assert tab.page.get_by_label("Email").input_value() == ""
    page = tab.open(f"{live.url}/events/{INTRO}").page
    page.get_by_role("link", name="Register someone else").click()
    expect(page.get_by_role("button", name="Review registration")).to_be_visible()


def test_a_change_that_was_made_already_is_not_announced_as_new(site):
    person, chosen = site.person(f"/events/{INTRO}"), {"event_id": INTRO}

    def notice():
        return person.response.json()["notice"]

    person.call("save_event", chosen)
    assert "Added to your saved events" in notice()
    person.call("save_event", chosen)
    assert "saved already" in notice()
    person.open("/saved").submit("unsave_event")
    assert "Removed from" in notice()
    person.submit("unsave_event")
    assert "no longer among" in notice()

    own = {"registration_id": register(person)}
    person.open("/registrations").call(CANCEL, own)
    person.confirm()
    person.call(CANCEL, own)
    assert "cancelled already" in notice()
