"""Questions and tickets in Chromium."""

from playwright.sync_api import expect

from support.asking import CONDUCT, FORM, JOB, MEAL, NOTE, QUESTIONS, answering, kept
from support.events import ATTENDEE, PREPARE
from support.organising import MEETUP, add_event, change_event

GIVEN = answering(job="Compilers\nand more", meal="素食", tools=["Git", "Nix"])


def test_an_agents_answers_fill_the_form_also_where_it_is_folded_under_a_ticket(live, tab):
    add_event(live, questions=QUESTIONS)
    page = tab.open(f"{live.url}/events").page
    asked = tab.call(PREPARE, ATTENDEE | {"event_id": MEETUP})
    assert (asked["reason"], asked["uiUpdated"]) == ("ANSWERS_REQUIRED", True)
    expect(page.get_by_label("Email")).to_have_value(ATTENDEE["email"])

    tab.call(PREPARE, GIVEN | {"event_id": MEETUP})
    expect(page.locator("[name='answers.job']")).to_have_value("Compilers\nand more")
    expect(page.locator("[name='answers.meal']")).to_have_value("素食")
    expect(page.locator("[name='answers.tools']:checked")).to_have_count(2)
    tab.dialog.get_by_label(CONDUCT.label).check()
    assert tab.decide("confirm")["ok"]
    expect(page.get_by_role("img", name="Your ticket as a QR code")).to_be_visible()
    expect(page.get_by_role("link", name="Add to calendar")).to_be_visible()
    expect(page.get_by_label("Email")).to_be_hidden()

    tab.call(PREPARE, GIVEN | {"email": "friend@example.com"})
    tab.decide("decline")
    expect(page.get_by_label("Email")).to_be_visible()
    expect(page.get_by_label("Email")).to_have_value("friend@example.com")


def test_a_form_whose_questions_changed_catches_up_and_loses_nothing_typed(live, tab):
    add_event(live, questions=(JOB,))
    page = tab.open(live.url + FORM).page
    for label, text in {"Name": "Ada", "Email": "ada@example.com", JOB.label: "Compilers"}.items():
        page.get_by_label(label).fill(text)
    change_event(live, questions=(JOB, MEAL))
    page.get_by_role("button", name="Review registration").click()
    expect(page.get_by_role("status")).to_contain_text("changed the questions")
    page.get_by_label(MEAL.label).select_option("Meat")
    page.get_by_role("button", name="Review registration").click()
    assert tab.decide("confirm")["ok"]
    assert kept(live) == {"job": "Compilers", "meal": "Meat"}


def test_without_javascript_no_refusal_loses_an_answer(live, new_tab):
    topics = QUESTIONS[3]._replace(id="topics", label="Topics", options=("CSS",), required=True)
    add_event(live, questions=(*QUESTIONS, topics))
    page = new_tab(java_script_enabled=False).open(live.url + FORM).page
    for label, text in {"Name": "Ada", "Email": "ada@example.com", JOB.label: "=1+1\n<b>"}.items():
        page.get_by_label(label).fill(text)
    page.get_by_label(MEAL.label).select_option("素食")
    page.get_by_label("Vim").check()
    page.get_by_role("button", name="Review registration").click()
    expect(page.get_by_role("group", name="Topics")).to_contain_text("has no answer")
    page.get_by_label("CSS").check()
    for button in ("Review registration", "Not now", "Review registration"):
        page.get_by_role("button", name=button).click()
    page.get_by_label(CONDUCT.label).check()
    page.get_by_role("button", name="Confirm registration").click()
    expect(page.get_by_role("link", name="Add to calendar")).to_be_visible()
    answers = {"job": "=1+1\n<b>", "meal": "素食", "tools": ("Vim",), "topics": ("CSS",)}
    assert kept(live) == answers | {"conduct": True, "photos": False}
    page.get_by_text("Register someone else").click()
    expect(page.get_by_label("Email")).to_be_visible()


def test_after_a_long_form_on_a_phone_the_ticket_is_in_view(live, new_tab):
    add_event(live, questions=tuple(NOTE._replace(id=f"q{number}") for number in range(20)))
    tab = new_tab(viewport={"width": 390, "height": 700})
    page = tab.open(f"{live.url}/events").page
    tab.call(PREPARE, ATTENDEE | {"event_id": MEETUP})
    tab.decide("decline")
    page.get_by_role("button", name="Review registration").click()
    tab.decide("confirm")
    expect(page.get_by_role("img", name="Your ticket as a QR code")).to_be_in_viewport(ratio=1)
