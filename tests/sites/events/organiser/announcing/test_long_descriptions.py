"""A description within its own limit can be saved, in any script."""

import pytest

from handrail_sites.events.event import MAX_SUMMARY
from support.announcing import preview
from support.organising import MEETUP, add_event, organiser, stored_event

FORM = {"title": "Spring meetup", "starts_at": "2031-03-08T14:00", "timezone": "Asia/Taipei"}


@pytest.mark.parametrize("character", ["茶", "🍵"])
def test_the_longest_description_is_saved_in_a_new_event_and_a_published_one(site, character):
    longest = FORM | {"summary": character * MAX_SUMMARY}
    boss = organiser(site, "/organiser/new")
    id = boss.submit("create_event", longest)["data"]["eventId"]
    assert stored_event(site, id).summary == longest["summary"]

    add_event(site)
    boss.open(f"/organiser/events/{MEETUP}/edit").submit("change_event", longest)
    assert boss.confirm()["ok"]
    assert stored_event(site).summary == longest["summary"]


def test_the_longest_description_is_previewed(site):
    longest = {"summary": "🍵" * MAX_SUMMARY, "attendee_info": "🍵" * 2000}
    shown = preview(organiser(site), "/organiser/new", longest)
    assert f"<p>{longest['summary']}</p>" in shown.text
