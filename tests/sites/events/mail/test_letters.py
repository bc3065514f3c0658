"""What is mailed, to whom and when."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from icalendar import Calendar

from handrail_sites.events import branding, event_store
from handrail_sites.events.mail import allowance, outbox
from handrail_sites.events.mail.reminders import queue_reminders
from handrail_sites.events.organiser.changes import apply_changes
from handrail_sites.events.registering.bookings import ticket_png
from support.clock import move_clock
from support.commands import run
from support.events import ATTENDEE, CANCEL, register
from support.mail import add_attendee, mailbox, wait_until_sent
from support.organising import (
    MEETUP,
    add_event,
    change_event,
    join,
    make_organiser,
    organiser,
    ticket_path,
)
from support.sites import InProcess

ADDRESS = ATTENDEE["email"]


def cancel(person):
    person.open("/registrations").call(CANCEL)
    assert person.confirm()["ok"]


def test_the_confirmation_has_a_calendar_entry_a_ticket_and_a_manage_link(site):
    event = add_event(site)
    id = register(site.person(), MEETUP)
    (letter,) = mailbox(site, ADDRESS)
    assert letter.subject == "Registration confirmed: Monthly meetup"
    assert Calendar.from_ical(letter.part("text/calendar")).events[0].start == event.starts_at
    assert letter.part("image/png") == ticket_png(f"http://testserver{ticket_path(site, id)}")
    assert letter.path("/manage/") in site.person("/demo/mail").text

    elsewhere = site.person(letter.path("/manage/"))
    elsewhere.submit(CANCEL)
    assert elsewhere.confirm()["ok"]
    assert mailbox(site, ADDRESS)[-1].subject == "Registration cancelled: Monthly meetup"


def test_each_attendee_is_told_of_a_change_in_their_own_language(site):
    add_event(site)
    register(site.person(), MEETUP)
    register(site.person(**{"Accept-Language": "zh-TW"}), MEETUP, email="zh@example.com")
    change_event(site, venue="Main hall")
    assert "The place has changed." in mailbox(site, ADDRESS, "Event changed")[0].text
    chinese = mailbox(site, "zh@example.com", "活動異動")[0].text
    assert "活動地點已變更。" in chinese and "Main hall" in chinese


def test_a_change_of_room_says_what_it_was_and_carries_the_note_as_text(site):
    add_event(site, venue="Room 101", capacity=1)
    register(site.person(), MEETUP)
    join(site.person(), "waiting@example.com")
    note = "Take the <b>lift</b>.\nSorry!"
    with site.database.transaction() as db:
        before = event_store.get(db, MEETUP, lock=True)
        apply_changes(db, [], [(before, replace(before, venue="Roof"))], datetime.now(UTC), note)
    for address in ADDRESS, "waiting@example.com":
        (letter,) = mailbox(site, address, "Event changed")
        assert "It was: Room 101" in letter.text and "Where: Roof" in letter.text
        assert note in "\n".join(letter.text.splitlines())
        assert "&lt;b&gt;lift" in letter.part("text/html")


def test_a_change_that_a_release_queued_is_still_sent(site):
    add_event(site, venue="Roof")
    attendee = add_attendee(site, ADDRESS)
    with site.database.transaction() as db:
        outbox.add(db, "change", [attendee], datetime.now(UTC), "place")
    (letter,) = mailbox(site, ADDRESS)
    assert "The place has changed." in letter.text and "It was" not in letter.text


def test_every_mail_opens_with_a_greeting_and_bears_the_name_that_the_site_chose(site):
    add_event(site)
    with site.database.transaction() as db:
        branding.store(db, name="Taipei Devs")
    register(person := site.person(**{"Accept-Language": "zh-TW"}), MEETUP, attendeeName="小美")
    person.open("/sign-in?lang=en").submit("request_sign_in_link", {"email": ADDRESS})
    ticket, sign_in = mailbox(site, ADDRESS)
    assert ticket.text.startswith("小美 你好：") and "小美 你好：" in ticket.part("text/html")
    assert sign_in.text.startswith("Hello,")
    assert ticket.message["From"].addresses[0].display_name == "Taipei Devs"
    entry = Calendar.from_ical(ticket.part("text/calendar")).events[0]
    assert entry["ORGANIZER"].params["CN"] == "Taipei Devs"


def test_a_sign_in_link_tells_an_organiser_or_a_volunteer_of_their_role(site):
    add_event(site)
    make_organiser(site, "lead@example.org")
    site.rows("INSERT INTO volunteers VALUES ('door@example.org', :id)", id=MEETUP)
    for address, role in {
        "lead@example.org": "You are an organiser of Events.",
        "door@example.org": "You are helping at the door of Monthly meetup.",
    }.items():
        site.person("/sign-in").submit("request_sign_in_link", {"email": address})
        assert role in mailbox(site, address)[0].text


def test_the_attendees_text_is_in_the_confirmation_and_the_reminder_alone(site, monkeypatch):
    event = add_event(site, attendee_info="Wi-Fi: hunter2", capacity=1)
    register(person := site.person(), MEETUP)
    join(site.person(), "waiting@example.com")
    change_event(site, venue="Roof")
    wait_until_sent(site)
    soon = event.starts_at - timedelta(hours=5)
    move_clock(monkeypatch, soon.timestamp() - time.time())
    queue_reminders(site.database, soon)
    wait_until_sent(site)
    cancel(person)
    letters = mailbox(site, ADDRESS) + mailbox(site, "waiting@example.com")
    assert len(letters) == 7
    for part in "text/plain", "text/html":
        holding = [each.subject.split(":")[0] for each in letters if "hunter2" in each.part(part)]
        assert holding == ["Registration confirmed", "Reminder"]
    assert not any("hunter2" in each.part("text/calendar") for each in letters[:4])


def test_someone_whom_the_organiser_added_is_told_so_and_not_asked_to_confirm_or_pay(site):
    add_event(site, price="paid", confirm_address=True)
    imported = add_attendee(site, "imported@example.com", paid_at=1)
    walk_in = add_attendee(site, "walk-in@example.com", origin="door", checked_in_at=1)
    with site.database.transaction() as db:
        outbox.add(db, "confirmation", [imported, walk_in], datetime.now(UTC))
    (first,), (second,) = mailbox(site, imported.email), mailbox(site, walk_in.email)
    assert "The organiser has registered you" in first.text and "received your fee" in first.text
    assert "Show your ticket" in first.text and "Show your ticket" not in second.text
    assert "received your fee" not in second.text


def test_someone_with_no_address_is_neither_mailed_nor_counted(site):
    add_event(site)
    add_attendee(site, "")
    add_attendee(site, ADDRESS)
    person = organiser(site, f"/organiser/events/{MEETUP}")
    person.submit("cancel_event")
    assert "1 person will be told" in person.summary.text
    person.confirm()
    assert site.rows("SELECT email FROM outbox") == [(ADDRESS,)]


def test_a_new_title_or_a_change_to_a_past_event_mails_nobody(site):
    event = add_event(site)
    register(site.person(), MEETUP)
    change_event(site, title="Better title", summary="Better words", capacity=9)
    assert len(mailbox(site, ADDRESS)) == 1
    site.rows(
        "UPDATE events SET starts_at = 1000000, ends_at = 1003600 WHERE id = :id", id=event.id
    )
    change_event(site, status="cancelled")
    assert len(mailbox(site, ADDRESS)) == 1


def test_an_import_by_command_tells_attendees_through_the_running_server(site, tmp_path):
    add_event(site)
    register(site.person(), MEETUP)
    (file := tmp_path / "moved.csv").write_text(f"id,venue\n{MEETUP},Roof\n")
    assert run("events", "import", file, "--db", site.database_url).status == 0
    (letter,) = mailbox(site, ADDRESS, "Event changed")
    assert "Roof" in letter.text and "http://testserver/manage/" in letter.text


def test_a_reminder_goes_once_the_day_before_and_again_if_the_event_moves(demo, monkeypatch):
    event = add_event(demo)
    register(demo.person(), MEETUP)
    register(gone := demo.person(), MEETUP, email="gone@example.com")
    cancel(gone)

    def reminders_at(now):
        move_clock(monkeypatch, now.timestamp() - time.time())
        with ThreadPoolExecutor(3) as workers:
            list(workers.map(lambda _: queue_reminders(demo.database, now), range(3)))
        return len(mailbox(demo, ADDRESS, "Reminder"))

    day = timedelta(days=1)
    assert reminders_at(event.starts_at - day * 1.1) == 0
    assert reminders_at(event.starts_at - day * 0.9) == 1
    assert reminders_at(event.starts_at - day * 0.5) == 1
    change_event(demo, starts_at=event.starts_at + 7 * day, ends_at=event.ends_at + 7 * day)
    assert reminders_at(event.starts_at + day * 6.5) == 2
    assert mailbox(demo, "gone@example.com", "Reminder") == []


def test_no_reminder_follows_on_the_heels_of_the_confirmation(site):
    add_event(site, starts_in=timedelta(hours=5))
    register(site.person(), MEETUP)
    queue_reminders(site.database, datetime.now(UTC))
    assert mailbox(site, ADDRESS, "Reminder") == []


def test_what_people_typed_stays_text_in_headers_and_html(site):
    smuggled = "=?utf-8?q?x=0D=0ABcc=3A_other?="
    address = f"{smuggled}@example.com"
    add_event(site, title=f"One\r\nBcc: other@example.com {smuggled} <b>")
    register(site.person(), MEETUP, attendeeName="<script>x</script>", email=address)
    (letter,) = mailbox(site, address)
    assert letter.subject.endswith(f"One Bcc: other@example.com {smuggled} <b>")
    assert ("To", address) in letter.message.raw_items() and "Bcc" not in letter.message
    assert address in site.person("/demo/mail").text
    assert "<script>" not in letter.part("text/html") and "<b>" not in letter.part("text/html")


def test_past_the_limit_a_visitor_still_registers_but_causes_no_more_mail(tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "RECEIPTS", allowance.HourlyLimits(2, 100, 3))
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        person = site.person()
        for number in range(3):
            register(person, email=f"{number}@example.com")
        assert "by mail" not in person.response.text
        wait_until_sent(site)
        assert (site.seats(), site.count("outbox")) == (5, 2)


def test_deleting_ones_data_does_not_reset_the_limit_on_an_address(tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "RECEIPTS", allowance.HourlyLimits(100, 100, 1))
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        register(person := site.person())
        person.open("/my-data").submit("delete_my_data")
        assert person.confirm()["ok"]
        register(site.person())
        assert mailbox(site, ADDRESS) == []


def test_with_no_mail_server_no_page_promises_mail(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site, capacity=1)
        person = site.person()
        register(person, MEETUP)
        assert "mail" not in person.response.json()["notice"]
        join(person, "waiting@example.com")
        page = person.open("/registrations").text
        assert "Look here now and then" in page and "mail" not in page and "write" not in page
        assert "This site sends no mail." in person.open("/sign-in").text
        assert person.open("/demo/mail").response.status_code == 404
