"""An event's overview: its chart of sign-ups, and the way to each job."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from support.events import register
from support.organising import MEETUP, add_event, organiser

OVERVIEW = f"/organiser/events/{MEETUP}"


def test_the_chart_counts_those_still_registered_by_the_events_own_days(site):
    add_event(site)
    boss = organiser(site, OVERVIEW)
    assert "Sign-ups by day" not in boss.text

    midnight = datetime.now(ZoneInfo("Asia/Taipei")).replace(hour=0, minute=0, second=0)
    evening = midnight - timedelta(minutes=1)
    for number, at in enumerate([midnight - timedelta(days=200), evening, *[midnight] * 3]):
        person = site.person()
        id = register(person, MEETUP, email=f"{number}@example.com")
        site.rows(
            "UPDATE registrations SET created_at = :at WHERE id = :id", at=at.timestamp(), id=id
        )
    person.open("/registrations").call("prepare_registration_cancellation")
    person.confirm()

    page = boss.open(OVERVIEW).response.text
    days = [f"{at.day} {at:%b}" for at in (midnight - timedelta(days=59), evening, midnight)]
    assert re.findall(r'"row">(.*?)</th><td>(\d+)', page) == [
        (f"Before {days[0]}", "1"),
        (days[1], "1"),
        (days[2], "2"),
    ]
    assert re.findall(r'width="8" height="([\d.]+)"', page) == ["50.0", "100.0"]


def test_every_job_is_a_link_away_from_the_overview(site):
    add_event(site)
    boss = organiser(site, OVERVIEW)
    links = set(re.findall(r'href="(/organiser[^"]*)"', boss.response.text))
    jobs = ("edit", "cover", "questions", "messages", "volunteers", "attendees", "attendees/import")
    assert links >= {"/organiser/team", "/organiser/site", *(f"{OVERVIEW}/{job}" for job in jobs)}
    assert [link for link in links if boss.http.get(link).status_code != 200] == []
