"""What the pages say in cases that no journey passes through."""

from datetime import timedelta

from support.attendee_files import import_by_command
from support.events import register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event, join, sign_in


def own_page(site):
    """Joins the line, and gives the private link of that place."""
    join(site.person(), "Waits@example.com")
    return mailbox(site, "waits@example.com")[0].path("/waiting/")


def test_someone_seated_from_the_line_is_told_so_but_not_given_the_ticket(demo, tmp_path):
    add_event(demo, capacity=1, attendee_info="Wi-Fi: hunter2")
    register(demo.person(), MEETUP)
    place = own_page(demo)
    change_event(demo, capacity=2)
    assert import_by_command(demo, tmp_path, "name,email\nBo,waits@example.com\n").status == 0

    page = demo.person(place)
    assert "This address has a seat" in page.text and "Sign in with it" in page.text
    # Anyone can join the line with another's address.
    assert "hunter2" not in page.text and "Cancel registration" not in page.text
    page = sign_in(demo, "waits@example.com")
    assert "/manage/" in page.response.text and "Sign in with it" not in page.open(place).text


def test_a_list_that_closed_with_its_event_promises_no_seat_when_that_is_back(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    place = own_page(site)
    change_event(site, status="cancelled")
    assert "The waiting list has closed" in site.person(place).text
    change_event(site, status="published")
    assert "No longer on the waiting list" in site.person(place).text


def test_only_an_event_that_is_still_to_happen_is_offered_to_a_calendar(site):
    add_event(site)
    add_event(site, "over", starts_in=timedelta(days=-1))
    add_event(site, "off", status="cancelled")
    pages = (site.person(f"/events/{id}") for id in (MEETUP, "over", "off"))
    assert ["Add to calendar" in page.text for page in pages] == [True, False, False]
