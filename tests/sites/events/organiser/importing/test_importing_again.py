"""What the preview and the command ask and say about a file that changes events."""

import re

import pytest
from playwright.sync_api import expect

from support.commands import run
from support.events import outcome, register
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    change_event,
    make_organiser,
    organiser,
    sign_in_link,
    stored_event,
    upload,
)

HEADER = "id,title,start,venue\n"
SHEET = HEADER + "1,Talk,2031-03-08 14:00,Hall\n2,Walk,2031-03-09 09:00,Park\n"
SECOND = HEADER + "1,Quiz,2031-10-04 19:00,Pub\n2,Hike,2031-10-05 08:00,Hill\n"
CORRECTED = "title,start,venue\nTalk,2031-03-08 15:30,Hall\n"


@pytest.fixture
def load(tmp_path):
    def load(site, content, *options):
        (file := tmp_path / "sheet.csv").write_text(content, encoding="utf-8")
        return run("events", "import", file, "--db", site.database_url, *options)

    return load


def answer(boss, query):
    return boss.open(f"{boss.response.url.path}?{query}")


def radio_names(boss):
    return list(dict.fromkeys(re.findall(r'type="radio" name="([^"]+)"', boss.response.text)))


def for_all(boss, similar):
    return "others=" + re.search(f'value="({similar}-[^"]+)"', boss.response.text)[1]


def test_command_names_both_sides_and_an_update_keeps_the_registration(demo, load):
    load(demo, SHEET)
    register(demo.person(), "1")
    for options in ([], ["--dry-run"]):
        refusal = load(demo, CORRECTED, *options).failure
        assert re.search(r'(?s)row 2: "Talk".*15:30.*event 1: "Talk".*14:00.*--similar', refusal)
    assert stored_event(demo, "1").starts_at.hour == 14
    assert "0 new, 1 changed" in load(demo, CORRECTED, "--similar", "update").output
    event = stored_event(demo, "1")
    assert (f"{event.ends_at:%H:%M}", event.seats_taken) == ("17:30", 1)

    assert "2 new, 0 changed" in load(demo, SECOND, "--similar", "add").output
    assert "0 new, 0 changed, 2 unchanged" in load(demo, SECOND).output


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("published", "draft", ["Published → Draft", "leaves the public site"]),
        ("cancelled", "published", ["Cancelled → Published", "now goes ahead after all"]),
    ],
)
def test_preview_and_dry_run_give_old_and_new_and_what_follows(site, load, old, new, said):
    add_event(site, venue="Hall")
    register(site.person(), MEETUP)
    change_event(site, status=old)
    file = f"id,status,venue\n{MEETUP},{new},Roof\n"
    for text in (upload(organiser(site), file).text, load(site, file, "--dry-run").output):
        for words in [*said, "Hall → Roof", "told by mail"]:
            assert words in text


def test_answers_are_void_once_the_event_asked_about_is_another(site, load):
    load(site, SHEET)
    boss = upload(organiser(site), CORRECTED)
    answers = [f"{radio_names(boss)[0]}=0", for_all(boss, "update")]
    for query in answers:
        assert "import_events" in answer(boss, query).response.text
    event = stored_event(site, "1")
    change_event(site, "1", starts_at=event.starts_at.replace(hour=10))
    for query in answers:
        assert "Events have changed since you answered" in answer(boss, query).text
        assert "import_events" not in boss.response.text


def test_two_rows_cannot_be_given_one_event(site, load):
    load(site, SHEET)
    boss = upload(organiser(site), CORRECTED + "Talk,2031-03-08 19:00,Hall\n")
    answer(boss, "&".join(f"{name}=0" for name in radio_names(boss)))
    assert boss.text.count("Only one row can update an event.") == 2


@pytest.mark.parametrize("change", [{"status": "cancelled"}, {"venue": "Cellar"}])
def test_import_does_nothing_that_was_not_previewed(site, change):
    add_event(site, venue="Hall")
    boss = upload(organiser(site), f"id,status,venue\n{MEETUP},published,Roof\n")
    boss.submit("import_events")
    change_event(site, **change)
    assert outcome(boss.confirm()) == ("CONFLICT", "IMPORT_REFUSED")
    assert stored_event(site).venue != "Roof"


def test_rows_are_answered_one_by_one_without_javascript(live, load, new_tab, tmp_path):
    load(live, SHEET)
    (file := tmp_path / "second.csv").write_text(SECOND)
    make_organiser(live)
    page = new_tab(java_script_enabled=False).open(live.url + sign_in_link(live, ORGANISER)).page
    page.get_by_role("button", name="Sign in").click()
    page.goto(f"{live.url}/organiser/import")
    page.locator("[type=file]").set_input_files(file)
    page.locator("main form button").click()

    quiz = page.get_by_role("group", name="Quiz")
    expect(quiz).to_contain_text(re.compile(r"4 Oct 2031.*Talk.*8 Mar 2031", re.DOTALL))
    expect(page.locator("[type=radio]:checked")).to_have_count(0)
    quiz.get_by_label("Add as a new event").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("main fieldset")).to_have_count(1)  # only the other row is still asked
    page.get_by_label("Update “Walk”").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("main")).to_contain_text("Walk → Hike")
    for _ in ("the summary", "its confirmation"):
        page.get_by_role("button", name="Import", exact=True).last.click()

    expect(page).to_have_url(re.compile("show=drafts"))
    assert [stored_event(live, id).title for id in "12"] == ["Talk", "Hike"]
    assert "0 new, 0 changed, 2 unchanged" in load(live, SECOND).output
