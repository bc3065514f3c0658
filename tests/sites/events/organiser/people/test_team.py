"""Organisers are added and removed in the browser, with or without a mail server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.clock import move_clock
from support.events import outcome, register
from support.mail import mailbox
from support.organising import MEETUP, ORGANISER, VOLUNTEER, add_event, organiser
from support.sites import InProcess

TEAM, ROLES = "/organiser/team", f"/organiser/events/{MEETUP}/volunteers"
SECOND = "second@example.com"


@pytest.fixture
def mailless(database_url):
    with InProcess(database_url, demo=False) as site:
        add_event(site, attendee_info="wifi-secret")
        yield site
        assert site.problems() == []


def appoint(boss, email=SECOND):
    boss.open(TEAM).submit("add_organiser", {"email": email})
    return boss.confirm()


def shown_links(boss, path):
    return re.findall(r"/sign-in/\w+", boss.open(path).response.text)


def test_an_added_organiser_is_mailed_a_link_that_nobody_is_shown(site):
    boss = organiser(site)
    assert appoint(boss, SECOND.upper())["ok"] and shown_links(boss, TEAM) == []
    second = site.person(mailbox(site, SECOND)[0].path("/sign-in/"))
    second.submit("sign_in")
    assert ORGANISER in second.open(TEAM).text
    assert boss.submit("add_organiser", {"email": SECOND})["reason"] == "ALREADY_ORGANISER"

    boss.open(TEAM).submit("remove_organiser", {"member": SECOND})
    assert boss.confirm()["ok"] and second.open(TEAM).response.status_code == 403
    assert SECOND not in str(site.rows("SELECT * FROM handrail_audit"))


def test_an_organiser_can_leave_unless_they_are_the_last(site):
    first, second = organiser(site), organiser(site, TEAM, SECOND)
    first.open(TEAM).submit("remove_organiser", {"member": ORGANISER})
    second.submit("remove_organiser", {"member": SECOND})
    assert "This is you" in first.summary.text and first.confirm()["ok"]
    assert outcome(second.confirm()) == ("CONFLICT", "LAST_ORGANISER")
    assert "remove_organiser" not in re.findall(r"forms/(\w+)", second.open(TEAM).response.text)


def test_organisers_who_all_leave_at_once_leave_one(demo):
    team = {email: organiser(demo, email=email) for email in (f"{n}@example.com" for n in range(4))}
    for email, each in team.items():
        each.open(TEAM).submit("remove_organiser", {"member": email})
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda each: each.confirm(), team.values()))
    assert sum(each["ok"] for each in results) == 3 and demo.count("organisers") == 1


def test_a_link_that_is_handed_over_opens_the_role_and_nothing_of_the_attendee(mailless):
    id = register(mailless.person(), MEETUP, email=VOLUNTEER)
    boss = organiser(mailless, ROLES)
    boss.submit("add_volunteer", {"email": VOLUNTEER})
    (link,) = shown_links(boss, ROLES)
    holder = mailless.person(link)
    assert f"as {VOLUNTEER}?" in holder.text and holder.submit("sign_in")["ok"]
    assert "Monthly meetup" in holder.open("/door").text and VOLUNTEER in holder.text
    assert holder.open("/organiser").response.status_code == 403
    assert id not in holder.open("/registrations").response.text
    assert holder.open("/my-data.json").response.json()["registrations"] == []
    assert shown_links(boss, ROLES) == [] and mailless.person(link).response.status_code == 404

    holder.open("/my-data").submit("delete_my_data")
    assert holder.confirm()["ok"]
    assert (mailless.count("volunteers"), mailless.count("registrations")) == (0, 1)


def test_a_volunteers_link_does_not_become_an_organisers_and_ends_with_the_role(mailless):
    boss = organiser(mailless, ROLES)
    assert boss.submit("add_volunteer", {"email": ORGANISER})["reason"] == "ALREADY_ORGANISER"
    boss.submit("add_volunteer", {"email": SECOND})
    as_volunteer = mailless.person(shown_links(boss, ROLES)[0])
    as_volunteer.submit("sign_in")
    appoint(boss)
    as_organiser = mailless.person(shown_links(boss, TEAM)[0])
    as_organiser.submit("sign_in")
    assert [each.open(TEAM).response.status_code for each in (as_volunteer, as_organiser)] == [
        403,
        200,
    ]

    boss.submit("renew_link", {"member": SECOND})
    (unspent,) = shown_links(boss, TEAM)
    boss.submit("remove_organiser", {"member": SECOND})
    boss.confirm()
    assert as_organiser.open("/door").response.status_code == 403
    assert mailless.person(unspent).response.status_code == 404


def test_a_link_is_stored_nowhere_and_replaced_by_a_new_one_and_only_for_the_team(
    tmp_path, monkeypatch
):
    with InProcess(tmp_path / "site.db", demo=False) as site:
        boss = organiser(site)
        appoint(boss)
        (first,) = shown_links(boss, TEAM)
        boss.submit("renew_link", {"member": SECOND})
        (second,) = shown_links(boss, TEAM)
        assert [site.person(link).response.status_code for link in (first, second)] == [404, 200]
        assert (
            boss.submit("renew_link", {"member": "a@example.com"})["reason"] == "MEMBER_NOT_FOUND"
        )
        move_clock(monkeypatch, 3601)
        assert shown_links(boss, TEAM) == []
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert SECOND.encode() in stored and second.rpartition("/")[2].encode() not in stored
