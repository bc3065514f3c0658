"""Answers and payments in the list, corrections, and cancelling many at once."""

import re
from datetime import timedelta

import pytest

from handrail_sites.events.organiser.people import removing
from handrail_sites.events.questions import EventQuestion, KeptAnswer, as_stored
from support.events import ATTENDEE, outcome, register
from support.mail import crowd, mailbox, wait_until_sent
from support.organising import (
    MEETUP,
    add_event,
    change_event,
    join,
    organiser,
    sign_in,
    ticket_path,
)
from support.sites import InProcess, eventually

LIST = f"/organiser/events/{MEETUP}/attendees"
RIGHT = "right@example.com"


def listed(person, query=""):
    return re.findall(r"<strong>([^<]+)</strong><br>", person.open(LIST + query).response.text)


def guests(site, names, person=None):
    return [
        register(person or site.person(), MEETUP, attendeeName=name, email=f"{name}@example.com")
        for name in names
    ]


def correct(boss, id, name=ATTENDEE["attendeeName"], email=ATTENDEE["email"]):
    boss.open(f"/organiser/registrations/{id}")
    return boss.submit("correct_attendee", {"attendeeName": name, "email": email})


def test_answers_are_shown_as_text_under_the_words_that_they_answered(site):
    add_event(site)
    (id,) = guests(site, "a")
    answers = [
        KeptAnswer("diet", "Old wording", "<b>Vegan</b>"),
        KeptAnswer("days", "Days", ("Sat", "Sun")),
        KeptAnswer("photos", "Photos", False),
    ]
    site.rows("UPDATE registrations SET answers = :all", all=as_stored(answers))
    consents = (
        EventQuestion("photos", "Photos", "consent"),
        EventQuestion("news", "News", "consent"),
    )
    change_event(site, questions=consents)
    boss = organiser(site)
    for path in (LIST, f"/organiser/registrations/{id}"):
        assert re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", boss.open(path).response.text) == [
            ("Old wording", "&lt;b&gt;Vegan&lt;/b&gt;"),
            ("Days", "Sat · Sun"),
            ("Photos", "Did not consent"),
            ("News", "Not asked"),
        ]


def test_the_list_and_the_door_show_who_has_not_paid_until_they_are_marked(demo):
    add_event(demo, starts_in=timedelta(hours=1), price="paid", fee="NT$500")
    first, _ = guests(demo, "ab")
    boss = organiser(demo, ticket_path(demo, first))
    assert "Not paid" in boss.text and "NT$500" in boss.text
    assert [boss.submit("mark_paid")["data"]["alreadyPaid"] for _ in range(2)] == [False, True]
    assert "Not paid" not in boss.open(boss.path).text
    assert listed(boss, "?show=unpaid") == ["b"]
    assert boss.open(f"/organiser/registrations/{first}").submit("mark_unpaid")["ok"]
    assert listed(boss, "?show=unpaid") == ["a", "b"]

    change_event(demo, price="free", fee="")
    assert outcome(boss.submit("mark_paid")) == ("CONFLICT", "EVENT_IS_FREE")
    assert "Not paid" not in boss.open(LIST).text


def test_the_list_is_filtered_by_group_by_browser_and_by_words(site):
    add_event(site, capacity=4)
    a, b, c = guests(site, "abc", site.person())
    guests(site, "d")
    join(site.person(), "z@example.com", name="z")
    join(site.person(), "y@example.com", name="y")
    change_event(site, confirm_address=True)
    site.rows("UPDATE registrations SET unconfirmed = 1 WHERE id = :id", id=b)
    boss = organiser(site, LIST)
    boss.submit("check_in", {"registration_id": a})
    for query, names in {
        "show=arrived": "a",
        "show=expected": "bcd",
        "show=expected&q=d@": "d",
        "show=unconfirmed": "b",
        "show=waiting": "zy",
        "show=cancelled": "",
        f"like={c}": "abc",
        "show=unknown": "abcd",
    }.items():
        assert listed(boss, f"?{query}") == list(names), query
    assert "3 people were registered from" in boss.open(f"/organiser/registrations/{c}").text


def test_a_corrected_address_gets_the_ticket_and_the_registration_and_needs_no_confirming(demo):
    add_event(demo)
    id = register(demo.person(), MEETUP)
    wait_until_sent(demo)
    demo.rows("UPDATE registrations SET unconfirmed = 1, lapses_at = 4e9 WHERE id = :id", id=id)
    boss, state = organiser(demo), "registrations WHERE unconfirmed = 1 OR lapses_at IS NOT NULL"
    assert correct(boss, id, "New Name", ATTENDEE["email"].upper())["ok"]
    assert (demo.count(state), demo.count("outbox"), listed(boss)) == (1, 1, ["New Name"])

    assert correct(boss, id, "New Name", RIGHT)["ok"] and demo.count(state) == 0
    (ticket,) = mailbox(demo, RIGHT)
    assert "New Name" in ticket.text
    assert id in sign_in(demo, RIGHT).text and id not in sign_in(demo, ATTENDEE["email"]).text


def test_a_correction_to_a_taken_address_or_of_a_cancelled_registration_changes_nothing(site):
    add_event(site)
    a, _ = guests(site, "ab")
    boss = organiser(site)
    assert correct(boss, a, "x", "B@example.com")["reason"] == "DUPLICATE_REGISTRATION"
    boss.submit("remove_attendee")
    boss.confirm()
    for action, values in (("correct_attendee", {"attendeeName": "x"}), ("send_ticket", {})):
        assert boss.submit(action, values)["reason"] == "REGISTRATION_CANCELLED"
    assert listed(boss) == ["b", "a"]
    assert boss.open("/organiser/registrations/%00").response.status_code == 404


@pytest.mark.parametrize("answer", ["550 5.1.1 No such user", "450 4.2.0 Try later"])
def test_mail_that_was_refused_or_waits_follows_a_correction_and_goes_once(tmp_path, smtp, answer):
    smtp.faults["RCPT"] = lambda turn: answer if turn.address != RIGHT else None
    with InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site:
        add_event(site)
        id = register(site.person(), MEETUP)
        change_event(site, venue="Room 2")
        eventually(lambda: site.count("outbox WHERE reason != ''") == 2)
        site.rows("UPDATE outbox SET due_at = 4e9")
        eventually(lambda: site.count("outbox WHERE status = 'queued' AND claimed_until > 0") == 0)
        boss = organiser(site)
        correct(boss, id, email=RIGHT)
        wait_until_sent(site)
        subjects = sorted(each.subject.partition(":")[0] for each in smtp.to(RIGHT))
        assert subjects == ["Event changed", "Registration confirmed"]
        assert "Mail was refused" not in boss.open(LIST).text


def test_a_corrected_address_that_was_waiting_gives_its_offer_to_the_next(site):
    add_event(site, capacity=1)
    (id,) = guests(site, "a")
    join(site.person(), RIGHT)
    join(site.person(), "next@example.com")
    change_event(site, capacity=2)
    assert correct(organiser(site), id, email=RIGHT)["ok"]
    assert site.rows("SELECT status FROM waiting ORDER BY number") == [("closed",), ("offered",)]


def test_a_ticket_is_sent_again_but_not_to_someone_without_an_address(site):
    add_event(site)
    id = register(site.person(), MEETUP)
    wait_until_sent(site)
    boss = organiser(site, f"/organiser/registrations/{id}")
    assert boss.submit("send_ticket")["ok"] and len(mailbox(site, ATTENDEE["email"])) == 2
    assert correct(boss, id, email="")["ok"]
    assert outcome(boss.submit("send_ticket")) == ("CONFLICT", "NO_ADDRESS")


def test_those_ticked_are_cancelled_and_told_and_their_seats_are_offered(demo):
    add_event(demo, capacity=3)
    a, b, _ = guests(demo, "abc")
    join(demo.person(), "waiting@example.com", name="w")
    add_event(demo, "other")
    elsewhere = register(demo.person(), "other")
    boss = organiser(demo, f"{LIST}/cancel")
    assert outcome(boss.submit("remove_attendees")) == ("INVALID_INPUT", "NOBODY_CHOSEN")
    boss.submit("remove_attendees", {"ticked": [a, b, elsewhere]})
    assert boss.confirm()["data"] == {"cancelled": 2}
    assert listed(boss, "?show=cancelled") == ["a", "b"] and demo.seats(MEETUP) == 1
    assert demo.count("registrations WHERE ended_as = 'organiser'") == 2
    assert "The organiser has cancelled" in mailbox(demo, "b@example.com")[-1].text
    assert demo.count("waiting WHERE status = 'offered'") == 1


def test_cancelling_a_whole_group_spares_whoever_joins_or_leaves_it_meanwhile(site):
    add_event(site, price="paid")
    a, *_ = guests(site, "abc")
    boss = organiser(site, f"{LIST}/cancel?show=unpaid")
    boss.submit("remove_attendees", {"everyone": "true", "quietly": "true"})
    guests(site, "d")
    organiser(site, LIST).submit("mark_paid", {"registration_id": a})
    assert outcome(boss.confirm()) == ("CONFLICT", "SUMMARY_CHANGED")
    assert boss.confirm()["ok"] and listed(boss, "?show=cancelled") == ["b", "c"]
    assert site.count("outbox WHERE kind = 'cancellation'") == 0


def test_no_more_are_cancelled_at_once_than_the_page_lists(site, monkeypatch):
    monkeypatch.setattr(removing, "AT_ONCE", 2)
    add_event(site)
    guests(site, "abc")
    boss = organiser(site, f"{LIST}/cancel")
    assert "the first 2 of 3" in boss.text
    boss.submit("remove_attendees", {"everyone": "true"})
    assert boss.confirm()["data"] == {"cancelled": 2}


@pytest.mark.soak
def test_as_many_boxes_as_the_page_lists_fit_one_request(demo):
    add_event(demo)
    crowd(demo, removing.AT_ONCE)
    demo.rows("DELETE FROM outbox")
    demo.rows("UPDATE registrations SET origin = 'import' WHERE event_id = 'meetup'")
    boss = organiser(demo, f"{LIST}/cancel")
    ticked = re.findall(r'name="ticked" value="([^"]+)"', boss.response.text)
    boss.submit("remove_attendees", {"ticked": ticked, "quietly": "true"})
    assert boss.confirm()["data"] == {"cancelled": removing.AT_ONCE}
