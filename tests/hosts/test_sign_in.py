"""What the hosts do with a sign-in that is the site's own."""

import pytest

from handrail.testing import Client
from handrail.testing.conformance.deployment import form_for, outcome, post_plainly
from support.hosts.running import GUESTS, deployed, new_database


@pytest.fixture(scope="module", params=GUESTS)
def site(request, tmp_path_factory):
    with deployed(request.param, new_database(request, "sqlite", tmp_path_factory)) as running:
        yield running


def test_the_anonymous_reach_only_anonymous_actions(site):
    visitor = Client(site.browser(signed_in=False)).open("/")
    assert visitor.call("count_notes", {"text": "anonymous"})["ok"]
    for tool in ("add_note", "prepare_order"):
        visitor.call(tool, {"text": "anonymous"})
        assert outcome(visitor) == (401, "SIGN_IN_REQUIRED")
    assert site.notes("anonymous") == 0


def test_a_lost_sign_in_stops_tools_forms_and_an_open_summary(site):
    person = site.person()
    form = form_for(person, "add_note")
    person.call("prepare_order", {"text": "lost"})
    person.http.get("/sign-out")
    person.confirm()
    assert outcome(person) == (401, "SESSION_EXPIRED")
    person.call("count_notes", {"text": "lost"})
    assert outcome(person) == (401, "SESSION_EXPIRED")
    assert post_plainly(person, form, text="lost").status_code == 401
    assert site.count("notes WHERE text LIKE '%lost'") == 0


def test_a_commit_that_ended_the_sign_in_is_still_told_to_its_browser_alone(site):
    person, stranger = site.person(), site.person()
    person.call("prepare_order", {"text": "last"})
    summary, done = person.summary, person.confirm()
    heard = []
    for client in (person, stranger):
        client.http.get("/sign-out")
        headers = {"accept": "application/json", "x-csrf-token": client._manifest["csrf"]}
        heard.append(client.http.get(f"{summary.form.url}/{summary.id}", headers=headers).json())
    assert heard[0]["result"] == done
    assert heard[1]["result"]["reason"] == "SESSION_EXPIRED"
    second_click = post_plainly(person, summary.form, decision="confirm")
    assert second_click.status_code == 403 and "Already done" in second_click.text
    assert site.notes("sold last") == 1


def test_a_page_left_open_cannot_act_as_the_next_person_to_sign_in(site):
    page = site.person()
    page.http.get("/sign-in/290")
    page.call("add_note", {"text": "next"})
    assert (outcome(page), site.notes("next")) == ((403, "CSRF_INVALID"), 0)


def test_a_summary_belongs_to_its_browser_and_the_timeline_to_its_person(site):
    laptop, phone = site.browser(signed_in=False), site.browser(signed_in=False)
    for http in (laptop, phone):
        http.get("/sign-in/291")
    laptop, phone = Client(laptop).open("/"), Client(phone).open("/")
    laptop.call("prepare_order", {"text": "devices"})
    phone.confirm(laptop.summary)
    assert outcome(phone) == (403, "CONFIRMATION_INTENT_INVALID")
    assert laptop.confirm()["ok"]
    assert "Confirmed" in phone.open("/").text
    assert site.count("handrail_audit WHERE person = '291' AND code = 'SUCCESS'") == 1


@pytest.mark.parametrize(
    ("signed_in", "then", "told"),
    [
        (True, "/sign-out", "You were signed out"),
        (False, "/sign-in/292", "signed in from another tab"),
        (True, "/sign-in/293", "signed in from another tab"),
    ],
)
def test_a_page_is_told_that_another_tab_signed_in_or_out(site, signed_in, then, told):
    page = Client(site.browser(signed_in)).open("/")
    page.http.headers["sec-fetch-site"] = "same-origin"
    form = form_for(page, "add_note")
    page.http.get(then)
    page.http.get("/")
    assert told in page.call("add_note", {"text": "stale"})["message"]
    assert outcome(page) == (401, "SESSION_EXPIRED")
    assert told in post_plainly(page, form, text="stale").text

    token = page._manifest["csrf"]
    page._manifest["csrf"] = f"{token[0]}x{token[2:]}"
    assert page.call("add_note", {"text": "stale"})["reason"] == "CSRF_INVALID"
    assert site.notes("stale") == 0
