"""An agent that is given an event's address, which has its slug and not its ID."""

from support.organising import MEETUP, add_event


def test_details_of_a_slug_give_the_id_unless_the_event_is_a_draft(site):
    add_event(site, slug="our-night")
    add_event(site, "later", slug="not-yet", status="draft")
    for agent in (site.assistant(), site.person()):
        assert agent.call("get_event_details", {"event_id": "our-night"})["data"]["id"] == MEETUP
        assert agent.call("get_event_details", {"event_id": "not-yet"})["code"] == "NOT_FOUND"
