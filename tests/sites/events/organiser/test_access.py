"""Who is an organiser, and that the back office answers nobody else.

Its routes and actions are read from the application, so a new one is covered without being named.
"""

import re
from html import unescape

import pytest
from starlette.responses import HTMLResponse

from handrail import Widgets
from handrail.hosts.starlette import Host, upload_form
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import site as declared
from handrail_sites.events.site import templates
from support.commands import run
from support.events import ATTENDEE, outcome, register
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
    volunteer,
)
from support.sites import INTRO, InProcess

DENIED = ("FORBIDDEN", "PERMISSION_DENIED")
# Whatever is not named here must refuse a visitor.
PUBLIC_ACTIONS = {
    *declared.catalog,
    *("unsave_event", "join_waiting_list", "accept_offer", "leave_waiting_list"),
    *("request_sign_in_link", "sign_in", "sign_out", "delete_my_data", "confirm_address"),
}
# And whatever is not named here must refuse a volunteer.
DOOR_ACTIONS = {"check_in", "undo_check_in", "add_attendee"}
DOOR_PAGES = {
    "/door",
    "/organiser/events/{event_id}/attendees",
    "/organiser/events/{event_id}/attendees/add",
    "/organiser/tickets/{code}",
}


def command(site, *arguments, **environment):
    return run("events", "organiser", *arguments, "--db", site.database_url, **environment)


def routes(site, method):
    """The back office's, as patterns."""
    found = (each for each in site.app.routes if each.path.startswith(("/organiser", "/door")))
    return {each.path_format for each in found if method in each.methods}


def filled(pattern, values):
    return re.sub(r"{(\w+)}", lambda name: values.get(name[1], "unknown"), pattern)


def every_form(site, person):
    """The address of each action's form and of each route that takes a post, signed for them."""

    def page(call, request):
        forms = [Widgets(call).form(each, caller=str) for each in declared.actions.values()]
        forms += [upload_form(call, path, caller=str) for path in uploads]
        return HTMLResponse("".join([Widgets(call).offer(), *forms]))

    uploads = [filled(each, {"event_id": MEETUP}) for each in routes(site, "POST")]
    settings = EventsSettings(**site.settings)
    host = Host(declared, site.database, templates=templates, settings=settings)
    site.app.routes.insert(0, host.page("/every-form", page))
    urls = re.findall(r' action="([^"]+)"', person.open("/every-form").response.text)
    return dict(zip([*declared.actions, *uploads], map(unescape, urls), strict=True))


def is_denied(person, url):
    if "&t=" in url or "?t=" in url:
        own_site, file = {"Origin": "http://testserver"}, {"file": ("a.csv", b"a")}
        return person.http.post(url, headers=own_site, files=file).status_code == 403
    headers = {"Accept": "application/json", "X-CSRF-Token": person.csrf_token}
    return outcome(person.http.post(url, headers=headers).json()["result"]) == DENIED


@pytest.fixture
def values(site):
    """What the routes' parameters stand for."""
    add_event(site)
    id = register(site.person(), MEETUP)
    boss = upload(organiser(site), "title,start\nNew,2031-03-08 14:00\n")
    return {
        "event_id": MEETUP,
        "registration_id": id,
        "code": ticket_path(site, id).rpartition("/")[2],
        "upload_id": boss.response.url.path.rpartition("/")[2],
    }


def answering(site, person, values):
    """The pages that do not refuse the person. Those that do must give nothing away."""
    open_to_them = set()
    for pattern in routes(site, "GET"):
        if person.open(filled(pattern, values)).response.status_code == 403:
            assert "Monthly meetup" not in person.text and "Test Attendee" not in person.text
        else:
            assert person.response.status_code in (200, 404), pattern
            open_to_them.add(pattern)
    return open_to_them


def test_no_page_answers_a_visitor_or_a_signed_in_attendee(site, values):
    assert answering(site, organiser(site), values) == routes(site, "GET") > DOOR_PAGES
    for outsider in (site.person(), sign_in(site, ATTENDEE["email"])):
        assert answering(site, outsider, values) == set()


def test_a_volunteer_has_the_door_pages_of_their_own_event_and_no_other_page(site, values):
    assert answering(site, volunteer(site), values) == DOOR_PAGES
    assert answering(site, volunteer(site, INTRO, email="other@example.com"), values) == {"/door"}


def test_no_form_works_for_a_visitor_and_only_those_of_the_door_for_a_volunteer(site):
    add_event(site)
    for person, also in ((site.person(), set()), (volunteer(site), DOOR_ACTIONS)):
        urls = every_form(site, person)
        guarded = urls.keys() - PUBLIC_ACTIONS
        assert {name for name in guarded if not is_denied(person, urls[name])} == also


def test_the_same_forms_do_not_refuse_an_organiser_and_none_is_a_tool(site):
    add_event(site)
    boss = organiser(site)
    urls = every_form(site, boss)
    assert [name for name in urls.keys() - PUBLIC_ACTIONS if is_denied(boss, urls[name])] == []
    assert {name for name, action in declared.actions.items() if action.tool} == {*declared.catalog}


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
    assert outcome(boss.confirm()) == DENIED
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
