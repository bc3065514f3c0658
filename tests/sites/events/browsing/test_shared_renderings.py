"""Pages are made of renderings that everyone shares, and still are fresh and each one's own."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from handrail.core import refusals
from handrail.hosts.starlette import Host, Templates, renderings
from handrail.ledgers.sqlalchemy import Database, Query
from handrail_sites.events import branding
from handrail_sites.events.site import site as events_site
from support.clock import move_clock
from support.events import CANCEL, OTHER, register
from support.organising import (
    MEETUP,
    add_event,
    change_event,
    join,
    organiser,
    sign_in,
    volunteer,
)
from support.sites import INTRO, InProcess

DAY = 86_400
PAGE, LIST = f"/events/{MEETUP}", "/events?query=monthly"


def views(person):
    """The HTML of every way of looking at the meetup."""
    yield person.open(PAGE).response.text
    yield person.open(LIST).response.text
    person.call("get_event_details", {"event_id": MEETUP})
    yield person.response.json()["regions"]["details"]
    person.call("search_events", {"query": "monthly"})
    yield person.response.json()["regions"]["results"]


def assert_all_show(person, text):
    assert [text in html for html in views(person)] == [True] * 4


def test_a_seat_that_is_taken_and_a_change_from_outside_show_at_once(demo):
    add_event(demo, capacity=9)
    person = demo.person()
    assert_all_show(person, "9 seats left")
    for name in ("one", "other"):
        register(demo.person(), MEETUP, email=f"{name}@example.com")
    assert_all_show(person, "7 seats left")
    assert '"remainingAttendeeCapacity": 7' in person.open(PAGE).response.text
    demo.rows("UPDATE events SET venue = 'The old mill' WHERE id = :id", id=MEETUP)
    assert_all_show(person, "The old mill")


def test_an_event_opens_closes_and_ends_by_the_clock_alone(site, monkeypatch):
    now = datetime.now(ZoneInfo("Asia/Taipei")).replace(microsecond=0)
    times = {"opens_at": now + timedelta(days=1), "deadline": now + timedelta(days=3)}
    add_event(site, starts_in=timedelta(days=5), capacity=9, **times)
    for badge in ("Not open yet", "9 seats left", "Registration closed"):
        assert_all_show(site.person(), badge)
        move_clock(monkeypatch, 2 * DAY)
    ended = site.person(PAGE).text
    assert "Ended" in ended and "Past events" in ended


def test_an_event_that_moves_within_the_hour_that_clocks_repeat_shows_its_new_time(site):
    first = datetime(2047, 11, 3, 1, 30, tzinfo=ZoneInfo("America/New_York"))
    add_event(site, starts_at=first, ends_at=first.replace(hour=5), timezone="America/New_York")
    assert "01:30:00-04:00" in site.person(PAGE).response.text
    site.rows(
        "UPDATE events SET starts_at = starts_at + 3600, revision = revision + 1 WHERE id = :id",
        id=MEETUP,
    )
    assert "01:30:00-05:00" in site.person(PAGE).response.text


def test_nothing_of_one_person_is_on_the_page_of_another(demo):
    add_event(demo)  # with no limit, so that a registration changes no badge
    one, other = demo.person(), demo.person()
    register(one, MEETUP)
    assert one.open(PAGE).call("save_event", {"event_id": MEETUP})["ok"]
    for person, is_theirs in ((one, True), (other, False), (one, True)):
        page, _, details, _ = views(person)
        for html in (page, details):
            assert ("You are registered" in html, "★ Saved" in html) == (is_theirs, is_theirs)
        assert set(re.findall(r'name="csrf" value="(.*?)"', page)) == {person.csrf_token}
        assert 'name="csrf"' not in details
        assert (CANCEL in person.open(f"/events/{OTHER}").tools) == is_theirs


def test_a_seat_and_a_place_in_line_show_to_whoever_signs_in_with_their_address(demo):
    add_event(demo, capacity=1)
    register(demo.person(), MEETUP, email="seated@example.com")
    join(demo.person(), "waiting@example.com")
    # The event is no longer full, so only the place itself can bring its card.
    change_event(demo, capacity=5)
    assert "You are registered" in sign_in(demo, "seated@example.com").open(PAGE).text
    assert "A seat is held for you" in sign_in(demo, "waiting@example.com").open(PAGE).text
    assert "A seat is held for you" not in demo.person(PAGE).text


def test_the_frame_follows_roles_language_and_branding(demo):
    add_event(demo)

    def links(person):
        html = person.open("/events").response.text
        return [path for path in ("/organiser", "/door") if f'href="{path}"' in html]

    people = [organiser(demo), demo.person(), volunteer(demo)]
    assert list(map(links, people)) == [["/organiser"], [], ["/door"]]
    assert "My registrations" in people[1].text
    assert "My registrations" not in demo.person(**{"Accept-Language": "zh-TW"}).text
    demo.rows("DELETE FROM organisers")
    with demo.database.transaction() as db:
        branding.store(db, name="Harbour")
    assert links(people[0]) == []
    for path in ("/events", PAGE):
        html = people[0].open(path).response.text
        assert 'signature">Harbour<' in html and 'og:site_name" content="Harbour"' in html


def test_text_that_imitates_a_gap_stays_text(site):
    gaps = "<!--own:catalog--><!--save-->"
    add_event(site, title=gaps, summary=gaps, summary_format="markdown")
    person = site.person(PAGE)
    assert gaps in person.text
    html = person.response.text
    assert (html.count('id="handrail-manifest"'), html.count(f'id="save-{MEETUP}"')) == (1, 1)


def test_the_host_that_one_visitor_names_is_not_shown_to_the_next(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False, base_url=None) as site:
        add_event(site)
        for path in (PAGE, LIST):
            assert "http://other.test/" in site.person(path, host="other.test").response.text
            assert "other.test" not in site.person(path).response.text


@pytest.mark.parametrize(("path", "statements"), [(f"/events/{INTRO}", 4), ("/events", 7)])
def test_a_page_reads_its_events_and_the_person_in_few_statements(
    site, monkeypatch, path, statements
):
    person, run = site.person(path), []
    for method in ("all", "value"):
        monkeypatch.setattr(Query, method, counted(getattr(Query, method), run))
    person.open(path)
    assert 0 < len(run) <= statements


def test_a_page_asks_a_database_that_is_gone_only_once(site, monkeypatch):
    person, jobs = site.person(), []

    async def gone(database, job):
        jobs.append(job)
        raise refusals.store_unavailable()

    monkeypatch.setattr(Database, "run", gone)
    assert (person.open(PAGE).response.status_code, len(jobs)) == (503, 1)


def counted(method, run):
    def counting(query, db, **parameters):
        run.append(query)
        return method(query, db, **parameters)

    return counting


class TestTemplates:
    @pytest.fixture(autouse=True)
    def counting_template(self, site, tmp_path):
        (tmp_path / "part.html").write_text("{{ count() }}|{{ call.person }}|{{ call.db }}")
        self.templates = Templates(tmp_path)
        self.templates.environment.globals["count"] = iter(range(1000)).__next__
        self.call = Host(events_site, site.database).background_call("the database", "en")
        self.call.person = "someone"

    def test_only_a_cached_rendering_outlasts_its_second_and_neither_sees_the_person(self):
        def both():
            ways = (self.templates.render_cached, self.templates.render_shared)
            return [render(self.call, "part.html") for render in ways]

        assert both() == both() == ["0||None", "1||None"]
        self.call.now += timedelta(seconds=1)
        assert both() == ["0||None", "2||None"]

    def test_hosts_that_share_templates_share_no_rendering(self, site):
        other = Host(events_site, site.database, base="/other").background_call(None, "en")
        htmls = [self.templates.render_cached(call, "part.html") for call in (self.call, other)]
        assert htmls == ["0||None", "1||None"]

    def test_renderings_are_bounded_in_bytes_with_their_keys(self, monkeypatch):
        monkeypatch.setattr(renderings, "MAX_BYTES", 10_000)

        def number_of(unshown):
            html = self.templates.render_cached(self.call, "part.html", unshown=(unshown,))
            return int(html.partition("|")[0])

        assert [number_of(letter * 4000) for letter in "abab"] == [0, 1, 0, 1]
        assert [number_of(letter * 4000) for letter in "ca"] == [2, 3]
        assert [number_of("d" * 20_000) for _ in range(2)] == [4, 5]
