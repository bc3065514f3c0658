"""Importing an event's attendees, and reading their export."""

import csv
import io
import re
from html import unescape

from support.commands import run
from support.organising import MEETUP


def import_path(event_id=MEETUP):
    return f"/organiser/events/{event_id}/attendees/import"


def upload_address(person):
    return unescape(re.search(r'action="([^"]*/uploads/[^"]*)"', person.response.text)[1])


def upload_attendees(person, content, event_id=MEETUP, name="attendees.csv"):
    """Send the upload form as a browser does, and open the preview."""
    url = upload_address(person.open(import_path(event_id)))
    key = {
        "_key": re.search(
            r'name="_key" value="([^"]*)"', person.response.text.partition("/uploads/")[2]
        )[1]
    }
    sent = person.http.post(url, data=key, files={"file": (name, content)}, follow_redirects=False)
    assert sent.status_code == 303, sent.text
    return person.open(sent.headers["location"])


def import_by_command(site, folder, content, *options, event_id=MEETUP):
    file = folder / "attendees.csv"
    file.write_bytes(content.encode())
    return run(
        "events", "attendees", event_id, "--import", file, *options, "--db", site.database_url
    )


def export(site, event_id=MEETUP):
    return run("events", "attendees", event_id, "--format", "csv", "--db", site.database_url).output


def exported_rows(site, event_id=MEETUP):
    return list(csv.DictReader(io.StringIO(export(site, event_id).removeprefix("\ufeff"))))
