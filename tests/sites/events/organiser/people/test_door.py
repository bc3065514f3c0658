"""What the door sees: a verdict on each ticket, and a list that finds people."""

import re
from datetime import timedelta

import pytest

from support.events import ATTENDEE, CANCEL, register
from support.mail import mailbox
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    change_event,
    join,
    make_organiser,
    organiser,
    sign_in_link,
    ticket_path,
)

LIST = f"/organiser/events/{MEETUP}/attendees"


def verdicts(person):
    return re.findall(r'class="verdict (\w+)"', person.response.text)


def landing(person):
    return person.response.json().get("landing")


def listed(person):
    return re.findall(r"<strong>([^<]+)</strong><br>", person.response.text)


@pytest.fixture
def ticket(site):
    add_event(site, starts_in=timedelta(hours=1))
    return ticket_path(site, register(site.person(), MEETUP))


def test_only_the_page_after_the_button_is_green_and_any_scan_after_it_warns(site, ticket):
    boss = organiser(site, ticket)
    assert verdicts(boss) == []
    boss.submit("check_in")
    assert verdicts(boss.open(landing(boss))) == ["good"]
    assert verdicts(boss.open(ticket)) == ["bad"]

    site.rows("UPDATE registrations SET checked_in_at = 1709877600.5")
    for path in (ticket, f"{ticket}?admitted=1709877600.5"):
        assert verdicts(boss.open(path)) == ["bad"]
        assert "already used" in boss.text and "Checked in at Fri, 8 Mar 2024, 14:00" in boss.text


def test_the_second_of_two_doors_is_warned_even_from_the_list(site, ticket):
    front, back = organiser(site, LIST), organiser(site, LIST)
    front.submit("check_in")
    assert landing(front) is None
    back.submit("check_in")
    assert verdicts(back.open(landing(back))) == ["bad"]


def test_every_ticket_that_must_not_be_let_in_warns_and_has_no_green_button(site, ticket):
    add_event(site, "later")
    later = ticket_path(site, register(person := site.person(), "later"))
    boss = organiser(site)

    def warnings(path):
        assert 'class="primary"' not in boss.open(path).response.text
        return verdicts(boss)

    assert warnings(later) == ["warn"]
    person.open("/registrations").call(CANCEL)
    person.confirm()
    assert warnings(later) == ["bad", "warn"]
    assert warnings(f"{ticket}0") == ["bad"]
    for status, words in (("cancelled", "is cancelled"), ("draft", "is not published")):
        change_event(site, status=status)
        for path in (ticket, LIST):
            assert warnings(path) == ["bad"] and f"This event {words}." in boss.text


def test_signing_in_from_a_ticket_returns_to_it_once(site, ticket):
    make_organiser(site)
    phone = site.person(ticket)
    phone.open(sign_in_link(site, ORGANISER)).submit("sign_in")
    assert landing(phone) == ticket
    phone.open(ticket).open(sign_in_link(site, ORGANISER)).submit("sign_in")
    assert landing(phone) == "/organiser"


@pytest.mark.parametrize("email", [ORGANISER, ATTENDEE["email"]])
def test_a_mailed_link_returns_an_organiser_to_the_ticket_in_any_browser(site, ticket, email):
    make_organiser(site)
    site.person(ticket).open("/sign-in").submit("request_sign_in_link", {"email": email})
    mail_app = site.person(mailbox(site, email, "Your sign-in link")[0].path("/sign-in/"))
    mail_app.submit("sign_in")
    assert landing(mail_app) == (ticket if email == ORGANISER else "/registrations")


@pytest.mark.parametrize("elsewhere", ["https://other.example/", "//other.example", "/\\other"])
def test_signing_in_leads_nowhere_else(site, elsewhere):
    make_organiser(site)
    person = site.person("/sign-in")
    person.submit("request_sign_in_link", {"email": ORGANISER, "way_back": elsewhere})
    (letter,) = mailbox(site, ORGANISER)
    assert "next=" not in letter.text
    person.open(f"{letter.path('/sign-in/')}?next={elsewhere}")
    person.submit("sign_in", {"way_back": elsewhere})
    assert landing(person) == "/organiser"


def test_names_are_sorted_and_found_whatever_their_spaces_case_width_and_accents(demo):
    add_event(demo)
    names = ["adam", "Émile Zola", "Eve-Marie", "Ｆｒｅｄ", "Zoe", "王小明", "陳 大文"]
    for number, name in enumerate(reversed(names)):
        register(demo.person(), MEETUP, attendeeName=name, email=f"{number}@example.com")
    boss = organiser(demo, LIST)
    assert listed(boss) == names
    for words, wanted in {
        "陳大文": "陳 大文",
        "陳\u3000大 文": "陳 大文",
        "王 小明": "王小明",
        "EMILEZOLA": "Émile Zola",
        "ｅｍｉｌｅ": "Émile Zola",
        "evemarie": "Eve-Marie",
        "fred": "Ｆｒｅｄ",
        "Zoë": "Zoe",
    }.items():
        assert listed(boss.open(f"{LIST}?q={words}")) == [wanted]
    assert listed(boss.open(f"{LIST}?q=-")) == []


def test_punctuation_and_vowel_marks_neither_hide_a_name_nor_sort_it(site):
    add_event(site)
    names = ["A.J. Ng", "(Bo) Li", "Cy", "مُحَمَّد", "瓦歷斯．諾幹"]
    for number, name in enumerate(names):
        register(site.person(), MEETUP, attendeeName=name, email=f"{number}@example.com")
    boss = organiser(site, LIST)
    assert listed(boss) == names
    for words, wanted in {"aj ng": 0, "محمد": 3, "瓦歷斯諾幹": 4}.items():
        assert listed(boss.open(f"{LIST}?q={words}")) == [names[wanted]]


def test_someone_who_holds_an_offer_or_waits_is_found_but_not_checked_in(site):
    add_event(site, capacity=0)
    join(site.person(), "first@example.com", name="陳 大文")
    join(site.person(), "second@example.com", name="Second")
    change_event(site, capacity=1)
    boss = organiser(site)
    for path in (LIST, f"{LIST}?q=陳大文"):
        assert listed(boss.open(path)) == ["陳 大文"]
        assert "Holds an offer" in boss.text and "forms/check_in" not in boss.response.text
    assert listed(boss.open(f"{LIST}?q=second")) == ["Second"] and "no seat" in boss.text
