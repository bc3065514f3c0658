"""An event can be deleted until someone registers or waits for it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete

from handrail_sites.events import search, tables
from support.events import outcome, register
from support.organising import MEETUP, add_event, join, organiser, stored_event
from support.sites import eventually

PAGE = f"/organiser/events/{MEETUP}"


@pytest.mark.parametrize("status", ["published", "cancelled"])
def test_a_deleted_event_leaves_its_page_search_and_saved_lists(demo, status):
    add_event(demo, status=status, title="Zither night")
    visitor = demo.person(f"/events/{MEETUP}")
    assert visitor.call("save_event", {"event_id": MEETUP})["ok"]
    boss = organiser(demo, PAGE)
    boss.submit("delete_event")
    assert "People who saved it are not told: 1." in boss.summary.text
    assert stored_event(demo) is not None
    assert boss.confirm()["ok"]

    assert visitor.open(f"/events/{MEETUP}").response.status_code == 404
    assert f"/events/{MEETUP}" not in visitor.open("/saved").response.text
    assert visitor.open("/events").call("search_events", {"query": "zither"})["data"]["total"] == 0
    assert boss.open("/organiser").response.status_code == 200


@pytest.mark.parametrize("waits", [False, True], ids=["registers", "waits"])
def test_someone_who_comes_while_the_summary_is_open_keeps_the_event(demo, waits):
    add_event(demo, capacity=0 if waits else 5)
    boss = organiser(demo, PAGE)
    boss.submit("delete_event")
    if waits:
        join(demo.person(), "waiting@example.com")
    else:
        register(demo.person(), MEETUP)
    assert outcome(boss.confirm()) == ("CONFLICT", "EVENT_HAS_ATTENDEES")
    assert stored_event(demo) is not None
    assert "Delete event</button>" not in boss.open(PAGE).response.text


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_saving_an_event_just_as_it_is_deleted_finds_no_event(demo):
    add_event(demo)
    visitor = demo.person(f"/events/{MEETUP}")
    with ThreadPoolExecutor(1) as pool, demo.database.transaction() as db:
        search.forget(db, MEETUP)
        db.execute(delete(tables.events).filter_by(id=MEETUP))
        saving = pool.submit(visitor.call, "save_event", {"event_id": MEETUP})
        eventually(lambda: demo.count("pg_locks WHERE NOT granted"))
    assert outcome(saving.result()) == ("NOT_FOUND", "EVENT_NOT_FOUND")
