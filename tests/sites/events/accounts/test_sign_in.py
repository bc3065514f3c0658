import pytest

from handrail_sites.events.mail import allowance
from support.clock import move_clock
from support.events import CANCEL, OTHER, PREPARE, outcome, register
from support.mail import mailbox, wait_until_sent
from support.organising import ORGANISER, make_organiser, sign_in, sign_in_link
from support.sites import INTRO, InProcess

OWNER, TYPIST = "owner@example.com", "typist@example.com"


def ask_for_link(person, email):
    return person.open("/sign-in").submit("request_sign_in_link", {"email": email})


def mailed_link(site, email):
    ask_for_link(site.person(), email)
    return mailbox(site, email, "Your sign-in link")[-1].path("/sign-in/")


def cancel(person, id):
    return person.open("/registrations").call(CANCEL, {"registration_id": id})


def test_a_mailed_link_brings_the_registrations_to_another_device(demo):
    id = register(demo.person(), email="Owner@Example.com")
    phone = demo.person(mailed_link(demo, OWNER.upper()))
    assert phone.submit("sign_in")["ok"]
    assert phone.open(f"/events/{INTRO}").call("get_event_details")["data"]["registered"]
    again = phone.open(f"/events/{INTRO}/register").call(
        PREPARE, {"attendeeName": "Owner", "email": OWNER}
    )
    assert outcome(again) == ("CONFLICT", "DUPLICATE_REGISTRATION")
    cancel(phone, id)
    assert phone.confirm()["data"]["registrationId"] == id
    assert demo.seats() == 8


def test_opening_a_link_changes_nothing_and_pressing_its_button_works_once(demo):
    register(demo.person(), email=OWNER)
    link = sign_in_link(demo, OWNER)
    scanner, first, second = (demo.person(link) for _ in range(3))
    assert OWNER not in scanner.open("/registrations").text
    assert first.submit("sign_in")["ok"]
    assert outcome(second.submit("sign_in")) == ("FORBIDDEN", "LINK_INVALID")
    assert OWNER not in second.open("/registrations").text
    assert demo.person(link).response.status_code == 404


def test_a_link_expires_after_an_hour(site, monkeypatch):
    person = site.person(sign_in_link(site, OWNER))
    move_clock(monkeypatch, 3601)
    assert outcome(person.submit("sign_in")) == ("FORBIDDEN", "LINK_INVALID")


def test_asking_answers_the_same_for_an_unknown_address_and_mails_it_nothing(site):
    register(site.person(), email=OWNER)
    known, unknown = (ask_for_link(site.person(), each) for each in (OWNER, "no@example.com"))
    assert known == unknown and known["ok"]
    assert len(mailbox(site, OWNER, "Your sign-in link")) == 1
    assert site.count("outbox WHERE email = 'no@example.com'") == 0


def test_neither_the_typist_nor_the_owner_gains_anything_else_of_the_others(demo):
    typist = demo.person(f"/events/{INTRO}")
    typist.call("save_event", {"event_id": INTRO})
    typed = register(typist, email=OWNER)
    typists_own = register(typist, email=TYPIST)
    owners_own = register(demo.person(), OTHER, email=OWNER)

    owner = sign_in(demo, OWNER)
    assert typed in owner.text and owners_own in owner.text and typists_own not in owner.text
    assert cancel(owner, typists_own)["reason"] == "REGISTRATION_NOT_FOUND"
    assert "Nothing saved yet" in owner.open("/saved").text

    assert owners_own not in typist.open("/registrations").text
    assert cancel(typist, owners_own)["reason"] == "REGISTRATION_NOT_FOUND"
    assert not typist.open(f"/events/{OTHER}").call("get_event_details")["data"]["registered"]


def test_signing_in_keeps_what_the_browser_had_and_ends_its_old_cookie(site):
    person = site.person()
    id = register(person, email=TYPIST)
    copy = site.person()
    copy.http.cookies = dict(person.http.cookies)
    assert id in copy.open("/registrations").text
    assert id in sign_in(site, OWNER, person).text
    assert OWNER not in copy.open("/registrations").text


def test_signing_out_leaves_nothing_in_the_browser_and_cancels_nothing(site):
    person = sign_in(site, OWNER)
    id = register(person, email=OWNER)
    person.open("/registrations").submit("sign_out")
    assert person.confirm()["ok"]
    assert id not in person.open("/registrations").text
    assert id in sign_in(site, OWNER).text


def test_signing_in_confirms_what_was_registered_with_that_address_alone(demo):
    register(demo.person(), email=OWNER)
    other = register(demo.person(), email=TYPIST)
    demo.rows("UPDATE registrations SET unconfirmed = 1 WHERE person != 'sample'")
    sign_in(demo, OWNER)
    assert demo.rows("SELECT id FROM registrations WHERE unconfirmed = 1") == [(other,)]


def test_an_organiser_signs_in_again_by_mail(site):
    make_organiser(site)
    phone = site.person(mailed_link(site, ORGANISER))
    phone.submit("sign_in")
    assert phone.response.json()["landing"] == "/organiser"
    assert phone.open("/organiser").response.status_code == 200


def test_no_token_is_kept_in_the_database(smtp, tmp_path):
    with InProcess(tmp_path / "site.db", smtp_url=smtp.url) as site:
        make_organiser(site)
        ask_for_link(site.person(), ORGANISER)
        link = smtp.wait_for(ORGANISER).path("/sign-in/")
        assert site.person(link).submit("sign_in")["ok"]
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert ORGANISER.encode() in stored and link.rpartition("/")[2].encode() not in stored


def test_an_address_gets_five_links_an_hour_and_the_asker_cannot_tell(site):
    register(site.person(), email=OWNER)
    assert all(ask_for_link(site.person(), OWNER)["ok"] for _ in range(7))
    assert len(mailbox(site, OWNER, "Your sign-in link")) == 5


@pytest.mark.parametrize("new_sessions", [False, True])
def test_one_visitor_cannot_ask_for_links_without_end(tmp_path, monkeypatch, new_sessions):
    monkeypatch.setattr(allowance, "LINKS", allowance.HourlyLimits(2, 3, 5))
    with InProcess(tmp_path / "site.db", rate_limit=True) as site:
        people = [site.person() for _ in range(5)] if new_sessions else [site.person()] * 5
        results = [ask_for_link(each, f"{n}@example.com") for n, each in enumerate(people)]
        assert sum(result["ok"] for result in results) == (3 if new_sessions else 2)
        assert results[-1]["reason"] == "RATE_LIMITED"
        assert ("this network" if new_sessions else "You have asked") in results[-1]["message"]
        wait_until_sent(site)
        move_clock(monkeypatch, 3601)
        assert ask_for_link(people[0], OWNER)["ok"]
