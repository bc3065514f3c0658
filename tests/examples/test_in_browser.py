"""Each example, started by the commands in its README and used in Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from support.manual import ROOT, blocks, run, started
from support.sites import handrail

EVENING = {"day": "2099-03-08", "party": 2}
SUPERUSER = {"DJANGO_SUPERUSER_PASSWORD": "quince", "DJANGO_SUPERUSER_EMAIL": "a@example.org"}


def example(heading):
    @pytest.fixture(scope="module")
    def running(tmp_path_factory):
        change_folder, *set_up, serve = blocks("examples/README.md", heading)[0].code.splitlines()
        folder = tmp_path_factory.mktemp("example") / "site"
        left_by_a_run = shutil.ignore_patterns("*.db", "*.sqlite3", "instance")
        shutil.copytree(ROOT / change_folder.removeprefix("cd "), folder, ignore=left_by_a_run)
        for command in set_up:
            unprompted = " --noinput --username guest" if "createsuperuser" in command else ""
            run(command + unprompted, folder, **SUPERUSER)
        with started(serve, folder) as url:
            yield url

    return running


booking, newsletter, account = example("Django"), example("Flask"), example("FastAPI")


def press(tab, name):
    tab.page.get_by_role("button", name=name).click()


def sign_in_to_book(tab, url):
    tab.open(f"{url}/sign-in/")
    tab.page.get_by_label("Username").fill("guest")
    tab.page.get_by_label("Password").fill("quince")
    enter(tab, "Sign in", "Your bookings")


def enter(tab, button, heading):
    press(tab, button)
    expect(tab.page.get_by_role("heading", name=heading)).to_be_visible()
    tab.page.wait_for_load_state()


def shows(tab, text):
    expect(tab.page.locator("body")).to_contain_text(text)


def test_an_agent_prepares_a_booking_and_only_the_person_makes_it(booking, tab):
    assert tab.open(booking).call("prepare_booking", EVENING)["reason"] == "SIGN_IN_REQUIRED"
    sign_in_to_book(tab, booking)
    assert tab.call("prepare_booking", EVENING)["code"] == "CONFIRMATION_REQUIRED"
    expect(tab.dialog).to_contain_text("Window")
    assert tab.accessibility_problems() == []
    assert len(tab.call("find_tables", EVENING)["data"]["tables"]) == 3
    assert tab.decide("confirm")["ok"]
    shows(tab, "8 March 2099: Window, for 2")
    assert len(tab.call("find_tables", EVENING)["data"]["tables"]) == 2
    shows(tab.open(f"{booking}/admin/handrail/auditentry/?step=commit"), "prepare_booking")


@pytest.mark.soak
def test_a_table_is_booked_without_javascript(booking, new_tab):
    tab = new_tab(java_script_enabled=False)
    sign_in_to_book(tab, booking)
    tab.page.get_by_label("Day").fill("2099-04-01")
    tab.page.get_by_label("Guests").fill("5")
    enter(tab, "Book a table", "Book this table?")
    shows(tab, "€50")
    enter(tab, "Book", "Your bookings")
    shows(tab, "Booked.")
    shows(tab, "1 April 2099: Garden room, for 5")


def test_an_agent_edits_an_issue_and_only_the_person_sends_it(newsletter, tab):
    enter(tab.open(newsletter), "Sign in", "Activity")
    assert tab.call("set_subject", {"number": 1, "subject": "Free seeds"})["uiUpdated"]
    shows(tab, "No. 1: Free seeds")
    assert tab.call("prepare_sending", {"number": 1})["code"] == "CONFIRMATION_REQUIRED"
    expect(tab.dialog).to_contain_text("240 readers")
    assert tab.accessibility_problems() == []
    assert not tab.call("list_issues")["data"]["issues"][0]["sent"]
    assert tab.decide("confirm")["data"] == {"readers": 240}
    expect(tab.page.locator("section").first).to_contain_text("Sent to 240 readers.")
    assert tab.call("prepare_sending", {"number": 1})["reason"] == "ALREADY_SENT"


@pytest.mark.soak
def test_an_issue_is_sent_without_javascript(newsletter, new_tab):
    tab = new_tab(java_script_enabled=False).open(newsletter)
    enter(tab, "Sign in", "Activity")
    enter(tab, "Send no. 2", "Send it?")
    enter(tab, "Confirm", "Activity")
    shows(tab, "The issue is in the outbox.")
    expect(tab.page.locator("section").last).to_contain_text("Sent to 240 readers.")


def test_an_agent_prepares_a_deletion_and_only_the_person_makes_it(account, tab):
    enter(tab.open(account), "Start a trial", "Your notes")
    assert tab.call("prepare_account_deletion")["code"] == "CONFIRMATION_REQUIRED"
    assert tab.accessibility_problems() == []
    assert tab.decide("decline")["reason"] == "DECLINED_BY_USER"
    assert len(tab.call("list_notes")["data"]["notes"]) == 2
    tab.call("prepare_account_deletion")
    assert tab.decide("confirm")["ok"]
    shows(tab, "Your account is deleted.")
    assert tab.call("list_notes")["code"] == "UNAUTHORIZED"
    enter(tab, "Start a trial", "Your notes")
    expect(tab.page.locator("[data-handrail-activity] li:not([data-tab])")).to_have_count(0)


def test_an_account_is_deleted_without_javascript_in_the_sites_own_frame(account, new_tab):
    tab = new_tab(java_script_enabled=False).open(account)
    enter(tab, "Start a trial", "Your notes")
    enter(tab, "Delete my account", "Delete your account?")
    expect(tab.page.get_by_role("banner")).to_have_text("Jotter")
    enter(tab, "Delete it", "Small notes")
    shows(tab, "Your account is deleted.")


@pytest.mark.soak
@pytest.mark.parametrize(("site", "tools"), [("booking", 2), ("newsletter", 3), ("account", 2)])
def test_inspect_finds_nothing(request, site, tools):
    report = json.loads(handrail("inspect", request.getfixturevalue(site), "--json").stdout)
    assert (len(report["tools"]), report["findings"]) == (tools, [])
