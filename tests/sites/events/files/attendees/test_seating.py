"""Importing attendees by the command: it never oversells, and twice is once."""

from functools import partial

import pytest

from handrail_sites.events.questions import EventQuestion, KeptAnswer, as_stored
from support.attendee_files import export, exported_rows, import_by_command
from support.commands import run
from support.events import ATTENDEE, CANCEL, register
from support.mail import mailbox
from support.organising import MEETUP, add_event, change_event, join, organiser

LIST = "name,email\nAda,ada@example.org\nGuest,\nGuest,\n"


@pytest.fixture
def imported(site, tmp_path):
    return partial(import_by_command, site, tmp_path)


def names(site, event_id=MEETUP):
    return [
        row["attendeeName"] for row in exported_rows(site, event_id) if row["status"] == "active"
    ]


def test_twice_is_once_and_a_longer_list_adds_the_rest(demo, tmp_path):
    add_event(demo, capacity=4)
    imported = partial(import_by_command, demo, tmp_path)
    assert imported(LIST).output == "Imported: 3 new, 0 left out.\n"
    assert imported(LIST.upper(), "--mail").output.startswith("Imported: 0 new, 3 left out.")
    assert imported(LIST + "Bo,\n").output == "Imported: 1 new, 3 left out.\n"
    assert names(demo) == ["Ada", "Guest", "Guest", "Bo"]
    assert demo.count("outbox") == 0


def test_a_correction_or_a_cancellation_outlasts_the_next_import(site, imported):
    add_event(site)
    register(site.person(), MEETUP)
    content = LIST + f"Test Attendee,{ATTENDEE['email']}\n"
    imported(content)
    site.rows("UPDATE registrations SET attendee_name = id, email = id, email_key = id")
    boss = organiser(site, f"/organiser/events/{MEETUP}/attendees")
    boss.submit("remove_attendee", {"registration_id": exported_rows(site)[2]["registrationId"]})
    assert boss.confirm()["ok"]
    again = imported(content).output
    assert (
        "0 new, 4 left out" in again and "row 3: Guest  Their registration was cancelled" in again
    )


def test_someone_who_cancelled_for_themselves_is_not_put_back(site, imported):
    add_event(site)
    person = site.person()
    register(person, MEETUP)
    person.open("/registrations").call(CANCEL)
    person.confirm()
    assert "was cancelled" in imported(f"name,email\nT,{ATTENDEE['email']}\n").output
    assert names(site) == []


def test_an_address_has_one_seat_and_whoever_shares_it_is_named(site, imported):
    add_event(site, questions=(EventQuestion("size", "Size"),))
    done = imported("name,email,size\nAda,a@example.org,S\nBo,A@example.org,M\nada,a@example.org,L")
    assert "row 3: Bo <A@example.org>  An earlier row has this address" in done.output
    assert [row["Size"] for row in exported_rows(site)] == ["L"]


def test_a_name_is_enough_only_where_an_address_is_missing(site, imported):
    add_event(site)
    imported("name,email\nAda,\nBo,bo@example.org\n")
    done = imported("name,email\nAda,ada@example.org\nBo,other@example.org\n")
    assert "row 2: Ada <ada@example.org>  Someone of this name" in done.output
    assert names(site) == ["Ada", "Bo", "Bo"]


def test_more_people_than_seats_adds_nobody_and_says_what_would_fit(site, imported):
    add_event(site, capacity=3)
    register(site.person(), MEETUP)
    assert "needed: 3. Seats left: 2. Raise the capacity to 4" in imported(LIST).failure
    assert names(site) == ["Test Attendee"]


def test_a_held_seat_is_only_its_holders_who_leaves_the_line_with_their_answers(demo, tmp_path):
    add_event(demo, capacity=0)
    for name in ("first", "second", "third"):
        join(demo.person(), f"{name}@example.org")
    consent = (KeptAnswer("photos", "Photos", True),)
    demo.rows("UPDATE waiting SET answers = :answers", answers=as_stored(consent))
    change_event(demo, capacity=2)
    imported = partial(import_by_command, demo, tmp_path)
    assert "Seats left: 0" in imported("name,email\nThird,third@example.org\n").failure
    assert imported("name,email\nA,first@example.org\nB,second@example.org\n").status == 0
    assert [row["Photos"] for row in exported_rows(demo)] == ["yes", "yes"]
    assert demo.rows("SELECT email FROM waiting WHERE status IN ('waiting', 'offered')") == [
        ("third@example.org",)
    ]


def test_a_dry_run_writes_nothing_and_mail_goes_only_when_asked_for(site, imported):
    add_event(site, attendee_info="The code is 1234.", confirm_address=True)
    dry = imported(LIST, "--dry-run", "--mail").output
    assert "new       row 2: Ada <ada@example.org>" in dry and "nothing was written: 3 new" in dry
    assert (names(site), site.count("outbox")) == ([], 0)
    assert "if the site sends any: 1." in imported(LIST, "--mail", "--language", "zh-TW").output
    (ticket,) = mailbox(site, "ada@example.org")
    assert "The code is 1234." in ticket.text and not ticket.text.isascii()
    assert site.count("outbox") == 1


def test_an_event_that_cannot_take_them_is_refused(site, imported):
    assert "There is no event" in imported(LIST).failure
    add_event(site, status="draft")
    assert "leave out --mail" in imported(LIST, "--mail").failure
    change_event(site, status="cancelled")
    assert "is cancelled" in imported(LIST).failure
    assert "go with --import" in run("events", "attendees", MEETUP, "--mail").failure
    assert names(site) == []


def test_an_export_adds_nobody_to_its_own_event_and_moves_whole_to_another(site, imported):
    questions = (
        EventQuestion("name", "Name"),
        EventQuestion("status", "Status", "choices", ("a; b", "c")),
        EventQuestion("why", "=Why?"),
        EventQuestion("photos", "Photos", "consent"),
    )
    for id in (MEETUP, "other"):
        add_event(site, id, price="paid", questions=questions)
    imported('name,paid,Name (name),Status,Why\n=A,yes,@a,"c, a; b",=1+1\nB,,,,\n')
    written = export(site)
    assert "0 new, 2 left out" in imported(written.replace(",B,", ",Renamed,")).output
    assert imported(written, event_id="other").status == 0
    for event_id in (MEETUP, "other"):
        first, second = exported_rows(site, event_id)
        assert list(first.items())[7:] == [
            ("paid", "yes"),
            ("origin", "import"),
            ("awaitsConfirmation", "no"),
            ("Name (name)", "'@a"),
            ("Status (status)", "a; b; c"),
            ("'=Why?", "'=1+1"),
            ("Photos", "not asked"),
        ]
        assert (first["attendeeName"], second["paid"]) == ("'=A", "no")


def test_an_export_keeps_removed_questions_and_the_words_that_were_agreed_to(site):
    add_event(site, confirm_address=True)
    register(site.person(), MEETUP)
    answers = (
        KeptAnswer("a", "Diet", "Any"),
        KeptAnswer("b", "Photos", True),
        KeptAnswer("c", "News", False),
    )
    site.rows("UPDATE registrations SET answers = :answers", answers=as_stored(answers))
    change_event(site, questions=(EventQuestion("b", "Photos and film", "consent"),))
    (row,) = exported_rows(site)
    assert list(row.items())[6:] == [
        ("fromWaitingList", "no"),
        ("paid", ""),
        ("origin", "self"),
        ("awaitsConfirmation", "yes"),
        ("Photos and film", "yes (to: Photos)"),
        ("Diet", "Any"),
        ("News", "no"),
    ]
