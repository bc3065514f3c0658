"""One visitor's long lists cost a page's worth, and lose nothing."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
from sqlalchemy import event as hooks

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.browsing import saves
from handrail_sites.events.browsing.paging import OWN_PAGE
from handrail_sites.events.questions import KeptAnswer
from handrail_sites.events.registering import cancelling, registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place
from support.events import outcome
from support.organising import add_event, sign_in
from support.sites import InProcess

EMAIL = "many@example.com"
ANSWERS = (KeptAnswer(*["Diet"] * len(KeptAnswer._fields)),)
MANY = OWN_PAGE + 3


def hoard(site, numbers):
    """For each number: a saved event with a seat, a cancelled seat and the second place in line."""
    ((person,),) = site.rows("SELECT DISTINCT person FROM proofs")
    for number in numbers:
        id = add_event(site, f"e{number:02}", timedelta(days=10 + number)).id
        seat = Registration(f"r{id}", id, "added", "Many", EMAIL, "en", 0, None, answers=ANSWERS)
        place = Place(f"w{id}", id, person, "Friend", "friend@example.com", "en", 0, "made")
        with site.database.transaction() as db:
            saves.add(db, person, id, datetime.now(UTC))
            saves.add(db, "other", id, datetime.now(UTC))
            registrations.add(db, seat._replace(id=f"c{id}"))
            registrations.cancel(db, seat._replace(id=f"c{id}"), None)
            registrations.add(db, seat)
            registrations.add(db, seat._replace(id=f"o{id}", email="other@example.com"))
            places.add(db, place._replace(id=f"x{id}", person="other", email="x@example.com"))
            places.add(db, place)


def through_pages(person, path, label, pattern):
    found, query = [], ""
    while query is not None:
        page = person.http.get(path + query).text
        found.append(re.findall(pattern, page))
        nav = re.search(rf'(?s)<nav class="row spread" aria-label="{label}">.*?</nav>', page)
        link = re.search(r'href="([^"#]+)#?(\w*)" rel="next"', nav[0])
        assert not (link and link[2]) or f'id="{link[2]}"' in page
        query = link and unescape(link[1])
    return found


def test_each_list_comes_in_pages_that_hold_all_of_the_persons_and_nobody_elses(database_url):
    with InProcess(database_url, demo=False) as site:
        person = sign_in(site, EMAIL)
        hoard(site, range(MANY))
        ids = [f"e{number:02}" for number in range(MANY)]
        cancelled = r'(?s)data-event-id="(\w+)"(?:(?!</article>).)*Registration cancelled'
        for path, label, pattern, expected in (
            ("/saved", "More results", r'<article[^>]*data-event-id="(\w+)"', ids),
            ("/registrations", "Coming up", r'data-registration-id="\w(\w+)"', ids),
            ("/registrations", "Waiting lists", r'name="place_id" value="\w(\w+)"', ids),
            ("/registrations", "Past and cancelled", cancelled, ids[::-1]),
        ):
            pages = through_pages(person, path, label, pattern)
            assert pages == [expected[:OWN_PAGE], expected[OWN_PAGE:]]
        assert person.open("/registrations").text.count("Number 2 on the waiting list") == OWN_PAGE
        answers = through_pages(person, "/my-data", "Registrations", "Your answers")
        assert [len(page) for page in answers] == [OWN_PAGE, OWN_PAGE, 2 * MANY - 2 * OWN_PAGE]
        whole = person.http.get("/my-data.json").json()
        kinds = ("registrations", "waitingLists", "savedEvents")
        assert [len(whole[kind]) for kind in kinds] == [2 * MANY, MANY, MANY]
        assert "e00" in person.http.get("/saved?offset=999").text


def test_cancelling_reads_few_of_many_seats_and_reaches_any(database_url, monkeypatch):
    monkeypatch.setattr(cancelling, "_MOST_CANDIDATES", 3)
    monkeypatch.setattr(registrations, "of_person", None)
    with InProcess(database_url, demo=False) as site:
        person, tool = sign_in(site, EMAIL), "prepare_registration_cancellation"
        hoard(site, range(5))
        asked = person.call(tool)["data"]
        assert [each["registrationId"] for each in asked["candidates"]] == ["re00", "re01", "re02"]
        assert asked["omitted"] == 2
        missing = person.call(tool, {"registration_id": "oe04"})
        assert outcome(missing) == ("NOT_FOUND", "REGISTRATION_NOT_FOUND")
        person.call(tool, {"event_id": "e04"})
        assert person.confirm()["data"]["registrationId"] == "re04"


@pytest.fixture
def statements(monkeypatch):
    made, execute = [], Query._execute

    def counted(query, *arguments):
        made.append(query)
        return execute(query, *arguments)

    def note(_db, _cursor, sql, *_):
        made.append(sql)

    monkeypatch.setattr(Query, "_execute", counted)
    return made, note


def test_a_longer_list_takes_no_more_statements(tmp_path, statements, monkeypatch):
    monkeypatch.setattr("handrail_sites.events.app.chores", lambda *_: [])
    made, note = statements

    def counts():
        for path in ("/saved", "/registrations", "/my-data", "/my-data.json"):
            person.http.get(path)
            made.clear()
            assert person.http.get(path).is_success
            yield len(made)

    with InProcess(tmp_path / "site.db", demo=False) as site:
        person = sign_in(site, EMAIL)
        hooks.listen(type(site.database.engine), "before_cursor_execute", note)
        try:
            hoard(site, range(2))
            few = list(counts())
            hoard(site, range(2, MANY))
            assert list(counts()) == few and min(few) > 0
        finally:
            hooks.remove(type(site.database.engine), "before_cursor_execute", note)
