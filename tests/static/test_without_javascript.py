"""Not now, Back and reload in a browser that runs no script."""

import secrets

import pytest
from playwright.sync_api import expect

from handrail.web.refilling import refill
from support.events import ATTENDEE
from support.sites import INTRO

NAME = 'Test "<Attendee>" 測試'


@pytest.fixture
def page(new_tab):
    return new_tab(java_script_enabled=False).page


def review(page, email=ATTENDEE["email"]):
    page.get_by_label("Name").fill(NAME)
    page.get_by_label("Email").fill(email)
    page.click("#review")


def test_not_now_gives_the_form_back_and_confirming_empties_it(live, page):
    page.goto(f"{live.url}/events/{INTRO}/register")
    review(page)
    page.click("[value=decline]")
    expect(page.get_by_label("Name")).to_have_value(NAME)
    expect(page.get_by_label("Email")).to_have_value(ATTENDEE["email"])
    page.click("#review")
    page.click("[value=confirm]")
    expect(page.get_by_role("status")).to_contain_text("You are registered.")
    expect(page.get_by_label("Name")).to_have_value("")


def test_back_and_reload_show_what_became_of_the_summary(live, page):
    addresses = []
    page.on("request", lambda sent: addresses.append(sent.url))
    page.goto(f"{live.url}/events/{INTRO}/register")
    review(page, "attendee@nowhere")
    review(page)
    intent = page.locator("[name=intent]").input_value()
    page.reload()
    page.click("[value=confirm]")
    expect(page.get_by_role("status")).to_contain_text("You are registered.")
    for step in page.go_back, page.reload:
        step()
        expect(page.locator("h1")).to_have_text("Already done")
    page.go_back()
    expect(page.get_by_label("Email")).to_be_visible()
    assert (live.seats(), live.count("handrail_intents")) == (7, 1)
    assert intent not in str(addresses)


def test_a_refused_confirmation_keeps_what_was_typed(live, page):
    other = live.person(f"/events/{INTRO}/register")
    page.goto(f"{live.url}/events/{INTRO}/register")
    review(page)
    other.call("prepare_event_registration", ATTENDEE)
    other.confirm()
    page.click("[value=confirm]")
    expect(page.get_by_role("status")).to_contain_text("already registered")
    expect(page.get_by_label("Name")).to_have_value(NAME)


def test_text_that_is_too_long_for_a_cookie_is_handed_back_to_be_copied(kiosk, page):
    text = secrets.token_hex(4000)
    page.goto(kiosk.url)
    page.get_by_label("Item").fill(text)
    page.click("#review")
    page.click("[value=decline]")
    expect(page.locator(".handrail-typed")).to_have_text(text)


def test_every_kind_of_control_is_refilled_but_a_password(page):
    controls = """<input name=a value=old><textarea name=b>old &amp; <b></textarea>
        <select name=c><option selected>one<option>R&amp;D</option></select>
        <select name=d multiple><option value=1>x<option value=2 selected>y<option value=3></select>
        <input type=checkbox name=e checked><input type=checkbox name=f />
        <input type=radio name=g value=x checked><input type=radio name=g value=y>
        <input type=password name=h><input name=i value=kept>"""
    typed = {"a": '"><i>', "b": "\n</textarea>", "c": "R&D", "d": ["1", "3"], "e": "", "f": "on"}
    page.set_content(f"<form>{refill(controls, typed | {'g': 'y', 'h': 'secret'})}</form>")
    assert page.evaluate("[...new FormData(document.forms[0])].map((it) => it.join('='))") == [
        *('a="><i>', "b=\n</textarea>", "c=R&D", "d=1", "d=3", "f=on", "g=y", "h=", "i=kept")
    ]


def test_another_items_form_is_left_alone():
    controls = '<input type="hidden" name="id" value="2"><input name="text">'
    assert refill(controls, {"id": "1", "text": "mine"}) == controls
    assert "mine" in refill(controls, {"id": "2", "text": "mine"})
