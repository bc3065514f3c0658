"""Several instances on one database, with no sticky sessions."""

from contextlib import ExitStack

import pytest

from support.faults import Server, prepared, read_outcome
from support.sites import INTRO, InProcess


@pytest.mark.soak
def test_instances_that_start_together_set_up_once_and_serve_as_one(database_url, tmp_path):
    with InProcess(tmp_path / "alone.db") as alone:
        expected = [alone.count(table) for table in ("events", "registrations", "events_version")]
    instances = [Server(database_url, "demo") for _ in range(3)]
    with ExitStack() as stack:
        for instance in instances:
            instance.launch()
            stack.push(instance)
        for instance in instances:
            instance.wait_until_ready()
        first, second, third = instances
        assert [first.count(t) for t in ("events", "registrations", "events_version")] == expected
        assert first.count("handrail_secrets") == 1

        person = prepared(first, INTRO, "attendee@example.com")
        summary = person.summary
        first.kill()
        person.http.base_url = second.url
        result = person.confirm()
        assert result["data"]["remainingCapacity"] == 7

        person.http.base_url = third.url
        assert read_outcome(person, summary) == result
        assert person.confirm(summary)["reason"] == "CONFIRMATION_INTENT_INVALID"

        person.open(f"/events/{INTRO}")
        saved = person.call("save_event", {"event_id": INTRO}, key="once")
        person.http.base_url = second.url
        assert person.call("save_event", {"event_id": INTRO}, key="once") == saved
        assert first.problems() == []
        assert not any("ERROR" in instance.log for instance in instances)
