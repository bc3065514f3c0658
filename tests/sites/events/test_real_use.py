"""An organiser's own calendar, the real commands, and a restart in the middle."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from support.commands import run
from support.events import ATTENDEE, CANCEL, PREPARE
from support.sites import Command


def calendar():
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Test//EN"]
    for week in range(1, 51):
        day = datetime.now(UTC) + timedelta(weeks=week)
        lines += [
            "BEGIN:VEVENT",
            f"UID:meeting-{week}@example.org",
            f"DTSTART;TZID=Asia/Taipei:{day:%Y%m%d}T190000",
            "SUMMARY:" + ("臺灣鳥類觀察 Birding" if week == 37 else f"讀書會 Reading group {week}"),
            "LOCATION:社區活動中心\\, 2 樓",
            "END:VEVENT",
        ]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def test_import_find_save_register_restart_and_cancel(tmp_path, tab):
    database, file = tmp_path / "site.db", tmp_path / "community.ics"
    file.write_bytes(calendar().encode())
    assert run("events", "import", file, "--db", database).status == 0

    with Command(database, "serve") as site:
        assert tab.open(site.url).call("search_events")["data"]["total"] == 50
        (event,) = tab.call("search_events", {"query": "台湾 鸟"})["data"]["events"]
        details = tab.call("get_event_details", {"event_id": event["id"]})["data"]
        assert tab.call("save_event", {"event_id": event["id"]})["ok"]
        tab.open(site.url + details["registrationUrl"]).call(
            PREPARE, ATTENDEE | {"attendeeName": "=1+1"}
        )
        registration_id = tab.decide("confirm")["data"]["registrationId"]

        site.stop()
        site.start()

        expect(tab.open(f"{site.url}/saved").page.locator("main")).to_contain_text("臺灣鳥類觀察")
        tab.open(f"{site.url}/registrations").call(CANCEL)
        assert tab.decide("confirm")["data"]["registrationId"] == registration_id

    attendees = ("events", "attendees", event["id"], "--db", database)
    assert json.loads(run(*attendees).output) == [
        ATTENDEE
        | {"registrationId": registration_id, "attendeeName": "=1+1", "status": "cancelled"}
    ]
    assert ",'=1+1," in run(*attendees, "--format", "csv").output
    assert run("check", "--db", database).status == 0
