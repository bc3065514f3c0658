"""Files that a release exported import as the same events."""

import json
from datetime import datetime

import pytest

from .outside import clock_at, handrail, read_json

# An export holds no registrations, and these follow from them.
COUNTED = {"remainingCapacity", "state", "registrationUrl"}
IN_A_CALENDAR = {"id", "title", "summary"}


@pytest.mark.parametrize("format", ["json", "csv", "ics"])
def test_a_released_export_imports_as_the_same_events(release, format, tmp_path):
    folder = release / "site"
    variables = clock_at(read_json(folder / "sqlite.json")["stopped_at"])
    variables["HANDRAIL_DB"] = str(tmp_path / "new.db")
    handrail("events", "import", folder / f"export.{format}", **variables)
    now = {event["id"]: event for event in json.loads(handrail("events", "export", **variables))}

    then = read_json(folder / "export.json")
    assert set(now) == {event["id"] for event in then}
    for event in then:
        assert set(event) <= set(now[event["id"]])
        fields = IN_A_CALENDAR if format == "ics" else set(event) - COUNTED
        assert {name: now[event["id"]][name] for name in fields} == {
            name: event[name] for name in fields
        }
        assert moments(now[event["id"]]) == moments(event)


def moments(event):
    """A calendar gives times in UTC, and an all-day event's days in no zone."""
    times = [datetime.fromisoformat(event[name]) for name in ("startsAt", "endsAt")]
    return [time.date() for time in times] if event["allDay"] else times
