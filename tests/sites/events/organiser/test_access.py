"""Who is an organiser, and that the back office answers nobody else."""

import json
import re

import pytest

from handrail_sites.events.app import ORGANISER_PAGES
from handrail_sites.events.site import site as declared
from support.commands import run
from support.events import ATTENDEE, outcome, register
from support.mail import wait_until_sent
from support.organising import (
    MEETUP,
    ORGANISER,
    add_event,
    organiser,
    sign_in,
    sign_in_link,
    stored_event,
    ticket_path,
    upload,
)
from support.sites import InProcess

FORM = re.compile(r'action="(/_handrail/forms/(\w+)[^"]*)"')


def command(site, *arguments, **environment):
    return run("events", "organiser", *arguments, "--db", site.database_url, **environment)


@pytest.fixture
def pages(site):
    """An organiser, and an address that works for each page of the back office."""
    add_event(site)
    ticket = ticket_path(site, register(site.person(), MEETUP))
    boss = upload(organiser(site), "title,start\nNew,2031-03-08 14:00\n")
    values = {
        "event_id": MEETUP,
        "code": ticket.rpartition("/")[2],
        "upload_id": boss.response.url.path.rpartition("/")[2],
    }
    return boss, [f"/organiser{path}".format(**values) for path in ORGANISER_PAGES]


def test_no_page_answers_a_visitor_or_a_signed_in_attendee(site, pages):
    boss, paths = pages
    assert {boss.open(path).response.status_code for path in paths} == {200}
    for outsider in (site.person(), sign_in(site, ATTENDEE["email"])):
        for path in paths:
            assert outsider.open(path).response.status_code == 403
            assert "Monthly meetup" not in outsider.text and "Attendee" not in outsider.text


def test_no_form_works_for_anyone_else_and_none_is_a_tool(site, pages):
    boss, paths = pages
    add_event(site, "first", status="draft")
    add_event(site, "second", status="draft")
    add_event(site, "empty")
    paths += ["/organiser?show=drafts", "/organiser/events/first", "/organiser/events/first/edit"]
    paths += ["/organiser/events/empty"]
    wait_until_sent(site)
    site.rows("UPDATE outbox SET status = 'failed'")
    html = "".join(boss.open(path).response.text for path in paths)
    boss.open(f"/organiser/events/{MEETUP}/attendees").submit("check_in")
    html += boss.open(f"/organiser/events/{MEETUP}/attendees").response.text
    urls = {name: url for url, name in FORM.findall(html) if name != "sign_out"}

    theirs = {n: a for n, a in declared.actions.items() if ".organiser." in a.handler.__module__}
    assert theirs.keys() - urls.keys() == {"upload_events", "preview_import"}
    assert all(action.allow and not action.tool for action in theirs.values())
    outsider = site.person()
    csrf = re.search(r'"csrf":("[^"]+")', outsider.response.text)[1]
    headers = {"Accept": "application/json", "X-CSRF-Token": json.loads(csrf)}
    for url in urls.values():
        result = outsider.http.post(url, headers=headers).json()["result"]
        assert outcome(result) == ("FORBIDDEN", "PERMISSION_DENIED"), url


def test_the_command_prints_a_link_to_the_running_server_that_works_once(database_url):
    with InProcess(database_url, demo=False, secret="known to the server alone") as site:
        link = command(site, ORGANISER.upper()).output.strip()
        assert link.startswith("http://testserver/sign-in/")
        person = site.person(link)
        assert person.submit("sign_in")["ok"]
        assert person.open("/organiser").response.status_code == 200
        assert site.person(link).response.status_code == 404
        assert site.rows("SELECT target FROM handrail_audit WHERE via = 'command'") == [("",)]


def test_the_command_starts_from_no_database_and_refuses_a_bad_address(tmp_path):
    file = tmp_path / "new.db"
    assert "email address" in run("events", "organiser", "nobody", "--db", file).failure
    assert not file.exists()
    made = run(
        "events", "organiser", ORGANISER, "--db", file, HANDRAIL_BASE_URL="https://a.example"
    )
    assert made.output.startswith("https://a.example/sign-in/")


def test_a_removed_organiser_cannot_even_confirm_an_open_summary(site):
    add_event(site)
    boss = organiser(site, f"/organiser/events/{MEETUP}")
    boss.submit("cancel_event")
    assert command(site, ORGANISER, "--remove").status == 0
    assert outcome(boss.confirm()) == ("FORBIDDEN", "PERMISSION_DENIED")
    assert stored_event(site).status == "published"
    assert "not an organiser" in command(site, ORGANISER, "--remove").failure


def test_a_removed_organiser_who_is_added_again_must_sign_in_again(demo):
    before, unspent = organiser(demo), sign_in_link(demo, ORGANISER)
    command(demo, ORGANISER, "--remove")
    assert ORGANISER not in before.open("/my-data").text
    meanwhile, also_unspent = sign_in(demo, ORGANISER), sign_in_link(demo, ORGANISER)

    fresh = command(demo, ORGANISER).output.strip()
    assert {each.open("/organiser").response.status_code for each in (before, meanwhile)} == {403}
    assert {demo.person(link).response.status_code for link in (unspent, also_unspent)} == {404}
    assert before.open(fresh).submit("sign_in")["ok"]
    # Asking for another link, for a second device, signs nobody out.
    command(demo, ORGANISER)
    assert before.open("/organiser").response.status_code == 200
