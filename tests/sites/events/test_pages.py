"""The pages as a person meets them: without JavaScript, by keyboard, small, dark, in Chinese."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import handrail_sites
from support.events import ATTENDEE, PREPARE
from support.sites import INTRO, InProcess


def test_every_job_can_be_done_without_javascript(live, new_tab):
    page = new_tab(java_script_enabled=False).open(live.url).page
    page.get_by_label("Keywords").fill("webmcp")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="WebMCP 入門工作坊").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Added to your saved events.")
    page.get_by_role("link", name="Register", exact=True).click()

    page.get_by_label("Name").fill("<Test> Attendee")
    page.get_by_label("Email").fill("attendee@nowhere")
    page.get_by_role("button", name="Review registration").click()
    expect(page.get_by_label("Name")).to_have_value("<Test> Attendee")
    expect(page.get_by_label("Email")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Email").fill(ATTENDEE["email"])
    page.get_by_role("button", name="Review registration").click()
    expect(page.locator("main")).to_contain_text("<Test> Attendee")
    assert live.seats() == 8
    page.get_by_role("button", name="Confirm registration").click()
    expect(page.locator("a[href^='/manage/']")).to_be_visible()
    assert live.seats() == 7

    page.get_by_role("link", name="My registrations").click()
    for button, seats in ("Keep my seat", 7), ("Confirm cancellation", 8):
        page.get_by_role("button", name="Cancel registration").click()
        page.get_by_role("button", name=button).click()
        page.wait_for_url("**/registrations")
        assert live.seats() == seats
    page.get_by_role("link", name="Saved").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("main")).to_contain_text("Nothing saved yet")


def test_a_double_click_without_javascript_shows_that_it_worked(demo):
    person = demo.person(f"/events/{INTRO}/register")
    person.call(PREPARE, ATTENDEE)
    form = person.summary.form
    first, second = (
        person.http.post(
            form.url, data=form.hidden | {"decision": "confirm"}, follow_redirects=False
        )
        for _ in range(2)
    )
    assert (first.status_code, second.status_code, demo.seats()) == (303, 403, 7)
    assert "Already done" in second.text
    assert "You are registered." in second.text


@pytest.mark.parametrize(
    "back",
    ["//elsewhere.example/x", "/\\elsewhere.example", "https://elsewhere.example//x", "/\r\nX: y"],
)
def test_a_form_never_sends_the_person_to_another_site(tmp_path, back):
    with InProcess(tmp_path / "site.db") as site:
        person = site.person(f"/events/{INTRO}/register")
        person.call(PREPARE, ATTENDEE)
        form = person.summary.form
        data = form.hidden | {"decision": "decline", "_back": back}
        location = person.http.post(form.url, data=data, follow_redirects=False).headers["location"]
        assert re.fullmatch(r"/(\w[^\r\n]*)?", location)


def test_registering_by_keyboard_alone_keeps_the_focus_somewhere_useful(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    for key in ("Tab", "Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("Test Attendee")
    page.keyboard.press("Tab")
    page.keyboard.type("attendee@nowhere\n")
    expect(page.get_by_role("alert")).to_contain_text("Enter an email address")
    expect(page.get_by_label("Email")).to_be_focused()
    page.keyboard.type(".example.com\n")
    expect(tab.dialog.locator("[value=decline]")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("You are registered.")
    assert page.evaluate("Boolean(document.activeElement.closest('main'))")
    assert live.seats() == 7


def test_on_a_phone_the_first_event_is_on_the_first_screen_and_filters_unfold(live, new_tab):
    page = new_tab(java_script_enabled=False, viewport={"width": 390, "height": 664}).page
    page.goto(live.url)
    expect(page.locator(".search :is(input, select):visible")).to_have_count(1)
    expect(page.locator("[data-event-id] img").first).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-event-id] h3").first).to_be_in_viewport(ratio=1)

    page.get_by_text("Filters").click()
    page.get_by_label("Place").fill("Hualien")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("[data-event-id]")).to_have_count(1)
    page.goto(f"{live.url}/events?date_from=soon")
    expect(page.get_by_label("From")).to_be_visible()


def test_the_timeline_is_folded_until_the_person_asks_or_an_agent_acts(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    timeline, fold = page.locator("[data-handrail-activity]"), page.locator(".activity summary")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(timeline).to_contain_text("Save event")
    expect(timeline).to_be_hidden()
    fold.click()
    expect(timeline).to_be_visible()
    fold.click()

    tab.call("get_event_details")
    expect(timeline).to_be_visible()
    expect(tab.open(f"{live.url}/saved").page.locator("[data-handrail-activity]")).to_be_visible()


def test_no_chinese_page_calls_an_agent_a_proxy():
    sources = Path(handrail_sites.__file__).parent.parent
    worded = [*sources.rglob("*.po"), *sources.rglob("samples.toml")]
    assert len(worded) > 20
    assert [path.name for path in worded if "代理" in path.read_text("utf-8")] == []


def test_the_language_follows_the_browser_until_the_person_switches(tmp_path):
    with InProcess(tmp_path / "site.db") as site:
        assert "Upcoming events" in site.person(**{"Accept-Language": "de,en;q=0.8,zh;q=0.5"}).text
        person = site.person(**{"Accept-Language": "fr,zh-Hant;q=0.9,en;q=0.1"})
        assert "近期活動" in person.text
        assert "時間皆為台北時間" in person.text
        assert all(tool["description"].isascii() for tool in person.tools.values())
        person.open("/events?lang=en")
        assert "Saved events" in person.open("/saved").text


def test_an_event_page_has_previews_a_strict_policy_and_no_way_out_of_a_script(tmp_path):
    title = '</script><script>alert("x")</script> & <!--'
    with InProcess(tmp_path / "site.db", origin_trial="token") as site:
        site.rows("UPDATE events SET title = :title", title=title)
        response = site.person(f"/events/{INTRO}").response
    data = json.loads(re.search(r'ld\+json">(.*?)</script>', response.text, re.DOTALL)[1])
    assert (data["@type"], data["name"], data["remainingAttendeeCapacity"]) == ("Event", title, 8)
    assert "<script>alert" not in response.text
    assert '<meta property="og:title" content="&lt;/script&gt;' in response.text
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    headers = ("origin-agent-cluster", "permissions-policy", "origin-trial")
    assert [response.headers[name] for name in headers] == ["?1", "tools=(self)", "token"]
