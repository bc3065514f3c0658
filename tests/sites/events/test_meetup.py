"""A whole meetup in Chromium, on `handrail serve` with a real mail server."""

import csv
import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from handrail_sites.events.registering.bookings import ticket_png
from support.commands import run
from support.events import CANCEL, PREPARE, register
from support.organising import (
    MEETUP,
    ORGANISER,
    make_organiser,
    sign_in_link,
    ticket_path,
)
from support.sites import Command

PHONE = {"viewport": {"width": 360, "height": 740}}
FIRST, SECOND, WAITING = (f"{name}@example.com" for name in ("first", "second", "waiting"))


def workbook():
    start = datetime.now(ZoneInfo("Asia/Taipei")).replace(tzinfo=None, second=0, microsecond=0)
    book = Workbook()
    book.active.append(["本月活動"])
    book.active.append(["編號", "活動名稱", "開始時間", "城市", "名額"])
    book.active.append([MEETUP, "Python 讀書會", start + timedelta(hours=3), "台北", 2])
    book.save(content := io.BytesIO())
    return {"name": "events.xlsx", "mimeType": "application/zip", "buffer": content.getvalue()}


def press(page, name):
    page.locator("main").get_by_role("button", name=name).first.click()


def confirm(page, notice):
    """In the dialog, or on the page that stands in for it without JavaScript."""
    page.locator("button[value=confirm]").click()
    expect(page.get_by_role("status")).to_contain_text(notice)


def sign_in(page, link):
    page.goto(link)
    press(page, "Sign in")
    page.wait_for_url("**/organiser")


def import_and_publish(page):
    page.get_by_role("link", name="Import a file").click()
    page.get_by_label("File").set_input_files(workbook())
    press(page, "Preview")
    expect(page.get_by_role("heading", name="Python 讀書會")).to_be_visible()
    press(page, "Import")
    confirm(page, "The file is imported.")
    page.get_by_role("link", name="Python 讀書會").click()
    press(page, "Publish")
    confirm(page, "The event is published.")


def join_waiting_list(page, site):
    page.goto(f"{site.url}/events/{MEETUP}")
    page.get_by_label("Name").fill("等候的人")
    page.get_by_label("Email").fill(WAITING)
    press(page, "Join the waiting list")
    confirm(page, "You are on the waiting list.")


@pytest.mark.soak
def test_a_whole_meetup_from_a_spreadsheet_to_the_export(new_tab, smtp, tmp_path):
    with Command(tmp_path / "site.db", "serve", HANDRAIL_SMTP_URL=smtp.url) as site:
        office = new_tab(**PHONE).page
        sign_in(office, run("events", "organiser", ORGANISER, "--db", site.database_url).output)
        import_and_publish(office)

        first, second, late = new_tab(), new_tab(), new_tab()
        found = first.open(f"{site.url}/events").call("search_events", {"query": "讀書會"})
        form = f"{site.url}{found['data']['events'][0]['url']}/register"
        for tab, name, email in ((first, "=1+1", FIRST), (second, "Second", SECOND)):
            prepared = tab.open(form).call(PREPARE, {"attendeeName": name, "email": email})
            assert prepared["code"] == "CONFIRMATION_REQUIRED" and smtp.to(email) == []
            confirm(tab.page, "Your ticket follows by mail.")
            assert "BEGIN:VEVENT" in smtp.wait_for(email).part("text/calendar")

        refused = late.open(form).call(PREPARE, {"attendeeName": "Late", "email": WAITING})
        assert refused["reason"] == "EVENT_FULL" and "waiting list" in refused["nextAction"]
        join_waiting_list(late.page, site)

        second.open(f"{site.url}/registrations").call(CANCEL)
        confirm(second.page, "The registration is cancelled.")
        phone = new_tab(**PHONE).page
        phone.goto(site.url + smtp.wait_for(WAITING, "A seat is free").path("/waiting/"))
        press(phone, "Accept the seat")
        confirm(phone, "You are registered.")
        expect(phone.get_by_role("img", name="Your ticket")).to_be_visible()

        ((id,),) = site.rows("SELECT id FROM registrations WHERE email = :email", email=WAITING)
        scanned = site.url + ticket_path(site, id)
        mailed = smtp.wait_for(WAITING, "Registration confirmed").part("image/png")
        assert mailed == ticket_png(scanned)
        office.goto(scanned)
        press(office, "Check in")
        expect(office.get_by_text("Checked in at")).to_be_visible()
        office.get_by_role("link", name="Attendees").click()
        office.get_by_role("searchbox").fill("first")
        press(office, "Search")
        expect(office.locator(".rows > li")).to_have_count(1)
        press(office, "Check in")
        expect(office.get_by_text("2 of 2 checked in")).to_be_visible()

        with office.expect_download() as started:
            office.get_by_role("link", name="Download CSV").click()
        rows = csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines())
        assert [
            (row["attendeeName"], row["status"], bool(row["checkedInAt"]), row["fromWaitingList"])
            for row in rows
        ] == [
            ("'=1+1", "active", True, "no"),
            ("Second", "cancelled", False, "no"),
            ("等候的人", "active", True, "yes"),
        ]
        assert site.problems() == []


@pytest.mark.soak
def test_the_same_jobs_can_be_done_without_javascript(live, new_tab):
    office, visitor = (new_tab(java_script_enabled=False, **PHONE).page for _ in range(2))
    make_organiser(live)
    sign_in(office, live.url + sign_in_link(live, ORGANISER))
    import_and_publish(office)
    for email in (FIRST, SECOND):
        register(live.person(), MEETUP, email=email)
    join_waiting_list(visitor, live)

    office.get_by_role("link", name="Edit").click()
    office.get_by_label("Seats").fill("1")
    office.get_by_label("Venue").fill("Main hall")
    press(office, "Review changes")
    expect(office.get_by_role("status")).to_contain_text("2 seats are taken already.")
    expect(office.get_by_label("Venue")).to_have_value("Main hall")
    office.get_by_label("Seats").fill("3")
    press(office, "Review changes")
    confirm(office, "The event is changed.")

    visitor.reload()
    press(visitor, "Accept the seat")
    confirm(visitor, "You are registered.")
    office.get_by_role("link", name="List and check in").click()
    press(office, "等候的人")
    expect(office.get_by_text("1 of 3 checked in")).to_be_visible()
    visitor.get_by_role("link", name="Your data").click()
    press(visitor, "Delete my data")
    confirm(visitor, "Your data is deleted.")
    assert live.seats(MEETUP) == 1
