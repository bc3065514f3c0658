"""A paid workshop in Chromium, with no form service, mail client or spreadsheet beside it."""

import csv
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from support.announcing import organiser_tab, picture
from support.clock import move_clock
from support.events import PREPARE, outcome
from support.mail import wait_until_sent
from support.organising import ORGANISER, VOLUNTEER
from support.sites import Live

PHONE = {"viewport": {"width": 390, "height": 740}}
PUBLIC, BANK = "/events/sql-workshop", "Pay to account 012-345678"
LUNCH, HOPES, CONDUCT, PHOTOS = "Lunch", "Your hopes", "I accept the rules.", "Publish my photo."
AGENTS, PAID, UNPAID = (f"{name}@example.com" for name in ("agents", "paid", "unpaid"))
PEOPLE = f"姓名,Email,Paid,{LUNCH}\nHas Paid,{PAID},yes,Meat\n還沒繳費,{UNPAID},,素食\n"
OPENS_IN = timedelta(hours=1)


def press(page, name):
    page.locator("main").get_by_role("button", name=name).first.click()


def follow(page, name):
    page.locator("main").get_by_role("link", name=name).first.click()


def expect_notice(page, words):
    expect(page.get_by_role("status").first).to_contain_text(words)


def confirm(page, notice):
    page.locator("dialog button[value=confirm]").click()
    page.locator("dialog").wait_for(state="detached")
    expect_notice(page, notice)


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def announce(page):
    """Returns the address of its overview."""
    now = datetime.now(ZoneInfo("Asia/Taipei"))
    follow(page, "New event")
    form = {
        "Title": "SQL 工作坊",
        "Description": "Bring a **laptop**.\n\n| Time | Part |\n| - | - |\n| 14:00 | Joins |",
        "Starts": f"{now + timedelta(hours=3):%Y-%m-%dT%H:%M}",
        "Registration opens": f"{now + OPENS_IN:%Y-%m-%dT%H:%M}",
        "Seats": "4",
        "Amount": "NT$500",
        "Stream link, bank details or Wi-Fi password": BANK,
        "Short address": "sql-workshop",
    }
    fill(page, form)
    page.get_by_label("Price").select_option("paid")
    press(page, "Save draft")
    page.wait_for_url("**/organiser/events/*")
    overview = page.url

    follow(page, "Cover")
    upload(page, "cover.png", picture(size=(1200, 630)))
    press(page, "Save cover")
    expect_notice(page, "cover")

    page.goto(f"{overview}/questions")
    add_question(page, LUNCH, "choice", required=True, options="Meat\n素食")
    add_question(page, HOPES, "text", required=False)
    add_question(page, CONDUCT, "consent", required=True)
    add_question(page, PHOTOS, "consent", required=False)

    page.goto(overview)
    press(page, "Publish")
    confirm(page, "The event is published.")
    return overview


def add_question(page, label, kind, *, required, options=""):
    page.get_by_label("Kind of answer").select_option(kind)
    fill(page, {"Question": label} | ({"Options": options} if options else {}))
    page.get_by_label("Required").set_checked(required)
    with page.expect_navigation():
        press(page, "Add question")


def see_it_before_it_opens(tab, site):
    page = tab.open(site.url + PUBLIC).page
    expect(page.locator("main strong", has_text="laptop")).to_be_visible()
    expect(page.get_by_role("cell", name="Joins")).to_be_visible()
    cover = page.locator("meta[property='og:image']").get_attribute("content")
    assert page.request.get(cover).headers["content-type"] == "image/jpeg"
    details = tab.call("get_event_details")["data"]
    assert details["state"] == "upcoming" and "Bring a laptop." in details["summary"]
    early = tab.call(PREPARE, {"attendeeName": "Early", "email": AGENTS})
    assert outcome(early) == ("CONFLICT", "EVENT_NOT_OPEN")
    assert BANK not in page.content() + str(details)


def register_by_agent(tab, site):
    attendee = {"attendeeName": "有助理的人", "email": AGENTS}
    asked = tab.open(site.url + PUBLIC).call(PREPARE, attendee)
    assert outcome(asked) == ("INVALID_INPUT", "ANSWERS_REQUIRED")
    lunch, hopes = asked["data"]["questions"]
    answers = [{"id": lunch["id"], "value": "素食"}, {"id": hopes["id"], "value": "=1+1"}]
    assert tab.call(PREPARE, attendee | {"answers": answers})["code"] == "CONFIRMATION_REQUIRED"
    expect(tab.dialog).to_contain_text("素食")
    assert outcome(tab.decide("confirm")) == ("INVALID_INPUT", "CONSENT_REQUIRED")
    tab.dialog.get_by_label(CONDUCT).check()
    confirm(tab.page, "You are registered.")
    expect(tab.page.get_by_role("img", name="Your ticket")).to_be_visible()
    expect(tab.page.get_by_text(BANK)).to_be_visible()


def import_people(page, overview):
    page.goto(overview)
    follow(page, "Import attendees")
    upload(page, "people.csv", PEOPLE.encode("utf-8-sig"))
    press(page, "Preview")
    page.get_by_label("Mail tickets").check()
    press(page, "Import")
    page.locator("dialog button[value=confirm]").click()
    page.wait_for_url("**/attendees")


def write(page, overview, audience, subject, text, count):
    page.goto(overview)
    follow(page, "Write to attendees")
    page.get_by_label(audience).check()
    fill(page, {"Subject": subject, "Message": text})
    press(page, "Review message")
    press(page, "Send me a test")
    press(page, "Send…")
    page.get_by_role("button", name=f"Send to {count} people").click()
    expect(page.get_by_role("link", name="Use as a new message")).to_be_visible()


def work_the_door(page, link):
    page.goto(link)
    press(page, "Sign in")
    follow(page, "List and check in")
    press(page, re.compile("Check in.*有助理的人"))
    expect(page.get_by_text("1 of 3 checked in")).to_be_visible()
    assert not re.search(f"{BANK}|素食", page.content())
    follow(page, "Add someone")
    fill(page, {"Name": "Walk-in"})
    press(page, "Add and check in")
    expect_notice(page, "Walk-in is added and checked in.")


def download_csv(page, overview):
    page.goto(overview)
    with page.expect_download() as started:
        follow(page, "Download CSV")
    return list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))


def test_a_paid_workshop_from_its_announcement_to_the_csv(new_tab, smtp, tmp_path, monkeypatch):
    def who_got(subject):
        wait_until_sent(site)
        return {letter.recipients[0] for letter in smtp.letters if subject in letter.subject}

    with Live(tmp_path / "site.db", demo=False, smtp_url=smtp.url) as site:
        office, attendee = organiser_tab(site, new_tab, "/organiser").page, new_tab(**PHONE)
        overview = announce(office)
        see_it_before_it_opens(attendee, site)

        move_clock(monkeypatch, OPENS_IN.total_seconds())
        register_by_agent(attendee, site)
        import_people(office, overview)
        assert BANK in smtp.wait_for(UNPAID).text

        write(office, overview, "not paid", "Please pay", "The fee is due today.", count=2)
        assert who_got("Please pay") == {ORGANISER, AGENTS, UNPAID}
        office.goto(f"{overview}/attendees")
        press(office, re.compile("Mark as paid.*有助理的人"))
        expect(office.get_by_role("link", name="Not paid 1")).to_be_visible()

        office.goto(f"{overview}/volunteers")
        fill(office, {"Email": VOLUNTEER})
        office.click("#add")
        link = site.url + smtp.wait_for(VOLUNTEER).path("/sign-in/")
        work_the_door(new_tab(**PHONE).page, link)

        move_clock(monkeypatch, timedelta(days=1).total_seconds())
        slides = "[Here they are](https://example.org/slides)."
        write(office, overview, "who is registered", "The slides", slides, count=3)
        assert who_got("The slides") == {ORGANISER, AGENTS, PAID, UNPAID}
        assert "https://example.org/slides" in smtp.to(PAID)[-1].text

        shown = ("attendeeName", "origin", "paid", LUNCH, HOPES, CONDUCT, PHOTOS)
        rows = download_csv(office, overview)
        assert {(*map(row.get, shown), bool(row["checkedInAt"])) for row in rows} == {
            ("有助理的人", "self", "yes", "素食", "'=1+1", "yes", "no", True),
            ("Has Paid", "import", "yes", "Meat", "", "not asked", "not asked", False),
            ("還沒繳費", "import", "no", "素食", "", "not asked", "not asked", False),
            ("Walk-in", "door", "no", "", "", "not asked", "not asked", True),
        }
        assert site.problems() == []
