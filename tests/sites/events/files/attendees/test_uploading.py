"""Importing attendees in the back office."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import pytest
from playwright.sync_api import expect

from handrail_sites.events import event_store
from handrail_sites.events.files.attendees import read_attendees
from handrail_sites.events.organiser.importing import attendee_uploads, seating
from handrail_sites.events.questions import EventQuestion
from support.attendee_files import (
    exported_rows,
    import_by_command,
    import_path,
    upload_address,
    upload_attendees,
)
from support.events import outcome, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    change_event,
    make_organiser,
    make_volunteer,
    organiser,
    sign_in_link,
)
from support.sites import InProcess, eventually

LIST = "name,email,paid,Diet\nAda,ada@example.org,yes,<b>Vegan</b>\nGuest,,,\n"


def test_a_list_is_previewed_summarised_and_imported_with_its_tickets(demo):
    add_event(demo, price="paid", questions=(EventQuestion("diet", "Diet"),))
    boss = upload_attendees(organiser(demo), LIST)
    assert "Row 2 · ada@example.org" in boss.text and "<b>Vegan</b>" in boss.text
    boss.submit("import_attendees", {"mail": "true"})
    assert exported_rows(demo) == []
    assert boss.confirm()["data"] == {"added": 2, "leftOut": 0}
    assert [row["paid"] for row in exported_rows(demo)] == ["yes", "no"]
    assert len(mailbox(demo, "ada@example.org")) == 1 and demo.count("uploads") == 0
    assert "nobody to add" in upload_attendees(boss, LIST).text


def test_a_previewed_file_is_not_read_again_while_others_wait_for_the_lock(site, monkeypatch):
    add_event(site)
    boss = upload_attendees(organiser(site), LIST)
    monkeypatch.setattr(attendee_uploads, "read_attendees", lambda *_, **__: [])
    boss.submit("import_attendees")
    assert boss.confirm()["data"]["added"] == 2


def test_a_question_or_fee_added_after_the_preview_gets_its_column(site):
    for id, change, column, cell in (
        ("asks", {"questions": (EventQuestion("diet", "Diet"),)}, "Diet", "<b>Vegan</b>"),
        ("costs", {"price": "paid"}, "paid", "yes"),
    ):
        add_event(site, id)
        boss = upload_attendees(organiser(site), LIST, id)
        change_event(site, id, **change)
        boss.submit("import_attendees")
        assert boss.confirm()["ok"] and exported_rows(site, id)[0][column] == cell


def test_no_ticket_is_mailed_unless_the_box_is_ticked(site):
    add_event(site)
    boss = upload_attendees(organiser(site), LIST)
    boss.submit("import_attendees")
    assert boss.confirm()["ok"] and site.count("outbox") == 0


def test_a_site_without_mail_offers_none_and_queues_none(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        boss = upload_attendees(organiser(site), LIST)
        assert "Mail tickets" not in boss.text
        boss.submit("import_attendees", {"mail": "true"})
        assert boss.confirm()["ok"] and site.count("outbox") == 0


def test_a_seat_taken_under_the_summary_stops_the_import_and_keeps_the_file(demo):
    add_event(demo, capacity=2)
    boss = upload_attendees(organiser(demo), LIST)
    preview = boss.response.url.path
    boss.submit("import_attendees")
    register(demo.person(), MEETUP)
    assert not boss.confirm()["ok"] and len(exported_rows(demo)) == 1
    assert "Raise the capacity to 3" in boss.open(preview).text


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("by_command", [False, True], ids=["upload", "command"])
def test_two_imports_at_once_add_everyone_once(demo, tmp_path, by_command):
    add_event(demo)
    guests = "name\nGuest\n"
    boss = upload_attendees(organiser(demo), guests)
    boss.submit("import_attendees")
    waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    with ThreadPoolExecutor(1) as pool, demo.database.transaction() as db:
        event = event_store.get(db, MEETUP, lock=True)
        plan = seating.plan_seating(db, event, read_attendees(guests.encode(), event, []))
        seating.seat(db, plan, datetime.now(UTC), language="en", mail=False)
        later = pool.submit(
            partial(import_by_command, demo, tmp_path, guests) if by_command else boss.confirm
        )
        eventually(lambda: demo.count(waiting))
    later.result()
    assert len(exported_rows(demo)) == 1


def test_an_encoding_that_is_named_in_the_preview_is_used_in_the_import(site):
    add_event(site)
    boss = upload_attendees(organiser(site), "name\nやまだ\n".encode("shift_jis"))
    boss.open(f"{boss.response.url.path}?encoding=shift_jis").submit("import_attendees")
    boss.confirm()
    assert exported_rows(site)[0]["attendeeName"] == "やまだ"


def test_a_file_is_only_its_uploaders_and_only_for_its_event(site):
    add_event(site)
    add_event(site, "other")
    boss = upload_attendees(organiser(site), LIST)
    preview = boss.response.url.path
    upload_id = preview.rpartition("/")[2]
    for person, path in (
        (organiser(site, email="second@example.org"), preview),
        (boss, f"{import_path('other')}/{upload_id}"),
        (boss, f"/organiser/import/{upload_id}"),
        (boss, f"{import_path()}/%00"),
    ):
        assert person.open(path).response.status_code == 404


@pytest.mark.parametrize("volunteers", [False, True], ids=["visitor", "volunteer"])
def test_neither_a_visitor_nor_a_volunteer_imports(site, volunteers):
    add_event(site)
    person = organiser(site)
    address = upload_address(person.open(import_path()))
    preview = upload_attendees(person, LIST).response.url.path
    # They keep the forms of an organiser, and lose the role.
    site.rows("DELETE FROM organisers")
    if volunteers:
        make_volunteer(site, email=ORGANISER)
    assert outcome(person.submit("import_attendees"))[0] == "FORBIDDEN"
    person.http.post(address, files={"file": ("more.csv", LIST)})
    for path in (import_path(), preview, f"/organiser/events/{MEETUP}/attendees.csv"):
        assert person.open(path).response.status_code == 403
    assert (site.count("uploads"), exported_rows(site)) == (1, [])


def signed_in(live, tab):
    make_organiser(live)
    tab.open(live.url + sign_in_link(live, ORGANISER)).page.click("main button")
    tab.page.wait_for_url("**/organiser")
    return tab


def choose(live, tab, content):
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": content.encode()}
    tab.open(live.url + import_path()).page.set_input_files("#file", file)
    tab.page.click("main button.primary")
    tab.page.wait_for_url("**/attendees/import/*")


def test_a_list_is_imported_without_javascript(live, new_tab):
    add_event(live)
    tab = signed_in(live, new_tab(java_script_enabled=False))
    choose(live, tab, LIST)
    tab.page.get_by_label("Mail tickets").check()
    tab.page.get_by_role("button", name="Import", exact=True).click()
    expect(tab.page.locator("main")).to_contain_text("Tickets to be mailed: 1.")
    tab.page.get_by_role("button", name="Import", exact=True).click()
    tab.page.wait_for_url("**/attendees")
    expect(tab.page.locator("main")).to_contain_text("Guest")
