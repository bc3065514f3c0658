"""Writing to attendees: who gets a message, the test, the summary and the record."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from handrail_sites.events.accounts import addresses
from support.clock import move_clock
from support.events import CANCEL, outcome, register
from support.mail import add_attendee, mailbox, wait_until_sent
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    join,
    make_organiser,
    organiser,
    sign_in,
    sign_in_link,
    volunteer,
)
from support.sites import InProcess, eventually

PAGE = f"/organiser/events/{MEETUP}/messages"
WORDS = {"audience": "registered", "subject": "Slides", "body": "Here are **the slides**."}


def draft(writer, **words):
    """Leaves the writer on the draft's page."""
    assert writer.open(PAGE).submit("save_message", WORDS | words)["ok"]
    return writer.open(writer.response.json()["landing"])


def send(writer, **words):
    draft(writer, **words).submit("send_message")
    return writer.confirm()


def written_to(site):
    rows = site.rows("SELECT email FROM outbox WHERE kind = 'message'")
    return sorted(email.partition("@")[0] for (email,) in rows)


def test_each_audience_is_exactly_its_people(site):
    add_event(site, price="paid", capacity=4)
    register(gone := site.person(), MEETUP, email="gone@example.com")
    gone.open("/registrations").call(CANCEL)
    gone.confirm()
    add_attendee(site, "owes@example.com")
    add_attendee(site, "paid@example.com", paid_at=1)
    add_attendee(site, "came@example.com", checked_in_at=1)
    add_attendee(site, "", checked_in_at=1)
    join(site.person(), "waits@example.com")
    writer = organiser(site)
    for audience, people in {
        "registered": ["came", "owes", "paid"],
        "checked_in": ["came"],
        "unpaid": ["came", "owes"],
        "waiting": ["waits"],
    }.items():
        site.rows("DELETE FROM outbox")
        assert send(writer, audience=audience)["data"] == {"recipients": len(people)}
        wait_until_sent(site)
        assert written_to(site) == people


def test_the_summary_counts_and_the_record_keeps_what_was_sent(site):
    add_event(site)
    for email in "a@example.com", "b@example.com", "":
        add_attendee(site, email)
    writer = draft(organiser(site))
    writer.submit("send_message")
    assert "Send to 2 people" in writer.summary.text and "no address: 1" in writer.summary.text
    assert written_to(site) == []
    writer.confirm()
    wait_until_sent(site)
    assert "Here are the slides" in writer.open(writer.path).text
    assert "Slides Everyone who is registered · 2 people" in writer.open(PAGE).text
    draft(writer).submit("send_message")
    assert "The same words were sent on" in writer.summary.text


def test_a_message_is_markdown_after_a_greeting_and_holds_nothing_private(site):
    add_event(site, attendee_info="hunter2", contact="team@example.org")
    register(site.person(), MEETUP, attendeeName="Mei", email="mei@example.com")
    body = "**Thanks** <script>x</script>\n\n[Next time](/events/next) https://example.org/slides"
    send(organiser(site), body=body, subject="Slides\r\nBcc: x@example.com")
    letter = mailbox(site, "mei@example.com")[-1]
    markup = letter.part("text/html")
    assert letter.subject == "Slides Bcc: x@example.com" and "Bcc" not in letter.message
    assert letter.text.startswith("Hello Mei,") and "**" not in letter.text
    assert "<strong>Thanks</strong>" in markup and "<script>" not in markup
    assert 'href="http://testserver/events/next"' in markup
    assert "http://testserver/events/next" in letter.text
    assert "hunter2" not in letter.text + markup and "/manage/" not in letter.text + markup
    assert letter.message["Reply-To"] == "team@example.org"


def test_a_draft_is_sent_once_however_many_confirm_it(demo):
    add_event(demo)
    add_attendee(demo, "a@example.com")
    first = draft(organiser(demo))
    writers = [first, *(organiser(demo, first.path, f"{n}@example.org") for n in range(2))]
    for writer in writers:
        writer.submit("send_message")
    with ThreadPoolExecutor(3) as workers:
        assert all(result["ok"] for result in workers.map(lambda each: each.confirm(), writers))
    assert written_to(demo) == ["a"]


def test_words_or_people_that_changed_under_the_summary_are_shown_again(site):
    add_event(site)
    add_attendee(site, "a@example.com")
    writer = draft(organiser(site))
    writer.submit("send_message")
    other = organiser(site, f"{PAGE}?draft={writer.path.rpartition('/')[2]}", "b@example.org")
    other.submit("save_message", WORDS | {"body": "Other words"})
    assert outcome(writer.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    add_attendee(site, "b@example.com")
    assert outcome(writer.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    assert written_to(site) == []


def test_a_stale_form_neither_rewrites_nor_deletes_what_was_sent(site):
    add_event(site)
    add_attendee(site, "a@example.com")
    writer = draft(organiser(site))
    editor = organiser(site, f"{PAGE}?draft={writer.path.rpartition('/')[2]}", "b@example.org")
    deleter = organiser(site, writer.path, "c@example.org")
    writer.submit("send_message")
    writer.confirm()
    assert editor.submit("save_message", WORDS | {"subject": "Later"})["ok"]
    assert outcome(deleter.submit("delete_message_draft")) == ("CONFLICT", "MESSAGE_SENT")
    kept = site.rows("SELECT subject, recipients FROM messages ORDER BY subject")
    assert kept == [("Later", 0), ("Slides", 1)]


def test_a_draft_can_be_deleted_and_belongs_to_its_own_event(site):
    add_event(site)
    add_event(site, "other")
    writer = draft(organiser(site))
    path = writer.path
    assert writer.open(path.replace(MEETUP, "other")).response.status_code == 404
    writer.open(path).submit("delete_message_draft")
    assert writer.confirm()["ok"] and site.count("messages") == 0


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("subject", " "),
        ("body", "\n"),
        ("body", "x" * 10_001),
        ("body", "[x](javascript:alert(1))"),
        ("audience", "all"),
    ],
    ids=["no subject", "no words", "too long", "script", "unknown audience"],
)
def test_bad_input_is_refused_by_its_field(site, field, value):
    add_event(site)
    result = organiser(site, PAGE).submit("save_message", WORDS | {field: value})
    assert (result["code"], result["data"]["field"]) == ("INVALID_INPUT", field)


def test_the_longest_message_fits_in_chinese(site):
    add_event(site)
    add_attendee(site, "a@example.com")
    assert send(organiser(site), body="謝" * 10_000)["ok"]
    assert "謝" * 10_000 in mailbox(site, "a@example.com")[0].text


def test_a_message_to_nobody_is_refused(site):
    add_event(site)
    add_attendee(site, "a@example.com", checked_in_at=1)
    writer = draft(organiser(site), audience="checked_in")
    site.rows("UPDATE registrations SET checked_in_at = NULL")
    assert outcome(writer.submit("send_message")) == ("CONFLICT", "NO_RECIPIENTS")


def test_after_the_event_a_message_is_tried_again_unless_it_no_longer_applies(
    tmp_path, smtp, monkeypatch
):
    with InProcess(tmp_path / "site.db", demo=False, smtp_url=smtp.url) as site:
        add_event(site, price="paid")
        for name in "owes", "pays", "nobody":
            add_attendee(site, f"{name}@example.com")
        site.rows("UPDATE events SET starts_at = 1000000, ends_at = 1003600")
        smtp.faults["RCPT"] = lambda turn: "451 4.3.0 Try later"
        send(writer := organiser(site), audience="unpaid")
        eventually(lambda: site.count("outbox WHERE attempts > 0") == 3)
        assert "Still to go: 3" in writer.open(PAGE).text
        assert "Message to attendees" in writer.open("/organiser/mail").text
        site.rows("UPDATE registrations SET paid_at = 1 WHERE email = 'pays@example.com'")
        smtp.answers["nobody@example.com"] = "550 5.1.1 No such user"
        smtp.faults.clear()
        move_clock(monkeypatch, 600)
        wait_until_sent(site)
        assert [letter.recipients for letter in smtp.letters] == [["owes@example.com"]]
        assert "Refused: 1" in writer.open(PAGE).text


def test_with_no_mail_server_the_page_says_so_and_has_no_form(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        add_event(site)
        page = organiser(site, PAGE)
        assert "No mail server" in page.text and "save_message" not in page.response.text


@pytest.mark.parametrize("role", ["visitor", "volunteer"])
def test_only_an_organiser_reads_or_writes_messages(site, role):
    add_event(site)
    add_attendee(site, "a@example.com")
    writer = draft(organiser(site))
    stranger = volunteer(site, MEETUP) if role == "volunteer" else site.person()
    token = stranger.open("/events").csrf_token
    for path, actions in {
        writer.path: ["send_message", "send_test_message", "delete_message_draft"],
        PAGE: ["save_message"],
    }.items():
        assert stranger.open(path).response.status_code == 403 and "Slides" not in stranger.text
        for action in actions:
            sent = stranger.http.post(
                form_url(writer.open(path), action),
                data=WORDS | {"message_id": "msg-" + "0" * 16} if path == PAGE else {},
                headers={"X-CSRF-Token": token, "Accept": "application/json"},
            )
            assert sent.json()["result"]["reason"] == "PERMISSION_DENIED"


def form_url(person, action):
    return html.unescape(re.search(rf'action="([^"]*/{action}\?[^"]*)"', person.response.text)[1])


def open_as_organiser(site, tab):
    make_organiser(site)
    tab.open(site.url + sign_in_link(site, ORGANISER)).page.locator("main button.primary").click()
    tab.page.wait_for_url("**/organiser")
    return tab.open(site.url + PAGE).page


@pytest.mark.parametrize("javascript", [True, False])
def test_a_test_goes_to_the_writer_alone_and_nothing_typed_is_lost(live, new_tab, javascript):
    add_event(live, price="paid")
    add_attendee(live, "a@example.com")
    tab = new_tab(java_script_enabled=javascript)
    page = open_as_organiser(live, tab)
    body = "Please pay.\n\n[Here](javascript:pay())"
    page.get_by_label("Those who have not paid").check()
    page.get_by_label("Subject").fill("The fee")
    page.get_by_label("Message", exact=True).fill(body)
    page.get_by_role("button", name="Send me a test").click()
    expect(page.locator("form .handrail-error")).to_contain_text("A link must begin")
    expect(page.get_by_label("Message", exact=True)).to_have_value(body)

    page.get_by_label("Message", exact=True).fill("Please pay.\n\nThank you.")
    page.get_by_role("button", name="Send me a test").click()
    expect(page.get_by_role("status")).to_contain_text(f"on its way to {ORGANISER}")
    expect(page.get_by_label("Message", exact=True)).to_have_value("Please pay.\n\nThank you.")
    expect(page.get_by_label("Those who have not paid")).to_be_checked()
    assert [each.subject for each in mailbox(live, ORGANISER)] == ["[Test] The fee"]
    assert written_to(live) == []

    page.get_by_role("button", name="Review message").click()
    page.get_by_role("button", name="Send…").click()
    page.get_by_role("button", name="Send to 1 person").click()
    expect(page.get_by_role("link", name="Use as a new message")).to_be_visible()
    assert written_to(live) == ["a"] and live.count("messages") == 1


def test_an_organiser_whose_link_was_handed_over_gets_their_test(site):
    add_event(site)
    make_organiser(site)
    writer = sign_in(site, addresses.role_key(ORGANISER))
    assert writer.open(PAGE).submit("save_message", WORDS | {"then": "test"})["ok"]
    assert "Slides" in mailbox(site, ORGANISER)[0].subject
