"""Topics, from a file or an upgrade to the index and back out."""

import shutil
from contextlib import closing

import pytest
from sqlalchemy import text

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events import event_store
from handrail_sites.events.files.exporting import Publisher, as_calendar, as_csv, as_json
from handrail_sites.events.files.importing import ImportRefused, plan_import
from handrail_sites.events.tables import MIGRATIONS
from support.event_files import NOW, calendar, events_of, rows_of, workbook
from support.sites import INTRO, InProcess


@pytest.mark.parametrize(
    "file",
    [
        'title,start,topics\nTalk,2031-03-08,"C#, 資安; open data, c#"',
        "title,start,標籤\nTalk,2031-03-08,#C# #資安 #open data",
        "title,start,主題,Tags\nTalk,2031-03-08,C#、資安,open data",
        '[{"title": "Talk", "start": "2031-03-08", "tags": ["C#", "資安", "open data"]}]',
        workbook(Events=[["title", "start", "tags"], ["Talk", "2031-03-08", "C#\n資安|open data"]]),
        calendar("SUMMARY:Talk DTSTART:20310308T100000 CATEGORIES:C#,資安 CATEGORIES:X").replace(
            "CATEGORIES:X", "CATEGORIES:open data"
        ),
    ],
    ids=["commas", "hashtags", "two columns", "json", "xlsx", "ics"],
)
def test_topics_are_read_as_people_list_them_and_survive_every_export(file):
    (event,) = events_of(file)
    assert event.topics == ("C#", "資安", "open data")
    exports = (
        as_csv([event]),
        as_json([event], NOW),
        as_calendar([event], Publisher("", "events@example.org"), NOW),
    )
    assert [events_of(export)[0].topics for export in exports] == [event.topics] * 3


def test_too_long_a_topic_is_refused_by_its_column():
    with pytest.raises(ImportRefused) as refused:
        events_of("title,start,tags\nTalk,2031-03-08," + "x" * 101)
    assert refused.value.problems[0].column == "tags"


def test_an_update_changes_topics_only_if_it_states_them(site):
    def after(file):
        with site.database.transaction(writes=False) as db:
            return plan_import(db, rows_of(file)).changed[0][1].topics

    assert "workshop" in after(f"id,title,tags\n{INTRO},Renamed,")
    assert after(f"id,tags\n{INTRO},jazz") == ("jazz",)
    assert after(f'[{{"id": "{INTRO}", "topics": []}}]') == ()


def test_details_give_the_topics_and_the_page_links_them(site):
    person = site.person(f"/events/{INTRO}")
    assert 'href="/events?query=workshop"' in person.response.text
    assert "workshop" in person.call("get_event_details")["data"]["topics"]


def test_a_database_from_before_topics_gets_the_new_index_by_itself(database_url, tmp_path):
    (older := tmp_path / "older").mkdir()
    for revision in MIGRATIONS.folder.glob("000[123]_*.py"):
        shutil.copy(revision, older)
    with closing(Database(database_url)) as database, database.transaction() as db:
        MIGRATIONS._replace(folder=older).apply(db)
        db.execute(
            text(
                "INSERT INTO events (id, title, starts_at, ends_at, timezone, summary, venue, "
                "price, fee, all_day, status, seats_taken) VALUES "
                "('walk', 'Hiking', 4000000000, 4000003600, 'UTC', '', '', 'free', '', 0, "
                "'published', 0)"
            )
        )
    with InProcess(database_url, demo=False) as site:
        person = site.person()
        assert person.call("search_events", {"query": "hikes"})["data"]["total"] == 1
        assert (
            person.call("search_events", {"query": "hikng"})["data"]["nearest"][0]["id"] == "walk"
        )
        assert site.count("search_stale") == 0
        with site.database.transaction(writes=False) as db:
            assert event_store.get(db, "walk").topics == ()
