"""Who still gets a message to the waiting list when their copy's turn comes."""

from handrail_sites.events.mail import messages
from handrail_sites.events.waiting import places
from support.events import register
from support.organising import MEETUP, add_event, change_event, join, organiser, stored_event


def is_written_to(site, place_id):
    with site.database.transaction(writes=False) as db:
        place = places.get(db, place_id)
    return messages.belongs(place, "waiting", stored_event(site))


def test_someone_who_is_seated_meanwhile_does_not_but_a_line_that_is_called_off_does(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    seated = join(site.person(), "seated@example.com")["data"]["placeId"]
    waiting = join(site.person(), "waiting@example.com")["data"]["placeId"]
    change_event(site, capacity=2)
    door = organiser(site, f"/organiser/events/{MEETUP}/attendees/add")
    assert door.submit("add_attendee", {"attendeeName": "S", "email": "seated@example.com"})["ok"]
    assert not is_written_to(site, seated)
    change_event(site, status="cancelled")
    assert is_written_to(site, waiting)
