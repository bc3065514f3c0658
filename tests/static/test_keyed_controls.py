"""A list of `{id, value}` in the input, and a control for each item in the form."""

import pytest
from jinja2 import Template
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse

from handrail import Input, Refusal, Settings, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from support.sites import Listening, serving

PAGE = Template(
    """<!doctype html><html lang="en"><title>Survey</title>{{ ui.offer(send) }}{{ ui.notices() }}
    {% call ui.form(send) %}<textarea name="replies.why"></textarea><input name="replies.else">
    {% for size in "SML" %}<input type="radio" name="replies.size" value="{{ size }}">{% endfor %}
    {% for day in "123" %}<input type="checkbox" name="replies.days" value="{{ day }}">{% endfor %}
    <button id="review">Review</button>{% endcall %}
    <p id="kept">{{ ui.entered("replies.why") }} {{ ui.ticked("replies.days", "3") }}</p>""",
    autoescape=True,
)
REPLIES = [
    {"id": "why", "value": "Two\nlines"},
    {"id": "size", "value": "M"},
    {"id": "days", "value": ["1", "3"]},
]


class Reply(Input):
    id: str
    value: str | list[str]


class Survey(Input):
    replies: list[Reply] = []  # noqa: RUF012


@pytest.fixture
def survey(tmp_path):
    site, server = Site(catalog=["prepare_survey"]), Listening(tmp_path / "survey.db")
    server.sent = []

    @site.consequential()
    def prepare_survey(call, given: Survey):
        """Open the summary of a survey."""
        if given.replies[0].value == "No":
            raise Refusal("INVALID_INPUT", "WHY", "Say more.", data={"field": "replies.why"})
        return Summary("Send?", {each.id: each.value for each in given.replies})

    prepare_survey.commit(lambda call, given: server.sent.append(given.model_dump()["replies"]))

    def home(call, request):
        return HTMLResponse(PAGE.render(ui=Widgets(call), send=prepare_survey))

    host = Host(site, server.database, settings=Settings(rate_limit=False))
    with serving(Starlette(routes=[*host.routes, host.page("/", home)]), server.port):
        yield server
    server.database.close()


def shown(page):
    ticked = [box.get_attribute("value") for box in page.locator("input:checked").all()]
    return page.locator("textarea").input_value(), ticked


def test_a_tools_items_fill_their_controls_and_the_form_sends_the_same(survey, tab):
    tab.open(survey.url).page.check("[value='2']")
    tab.call("prepare_survey", {"replies": REPLIES})
    assert shown(tab.page) == ("Two\nlines", ["M", "1", "3"])
    tab.decide("decline")
    tab.page.click("#review")
    tab.decide("confirm")
    assert survey.sent == [REPLIES]


def test_without_javascript_they_come_back_after_a_refusal_and_after_not_now(survey, new_tab):
    page = new_tab(java_script_enabled=False).open(survey.url).page
    page.fill("textarea", "No")
    for value in "M13":
        page.check(f"[value='{value}']")
    page.click("#review")
    expect(page.locator("textarea + .handrail-error")).to_have_text("Say more.")
    expect(page.locator("#kept")).to_have_text("No True")
    assert shown(page) == ("No", ["M", "1", "3"])

    page.fill("textarea", "Two\nlines")
    page.click("#review")
    page.click("[value=decline]")
    expect(page.locator("textarea")).to_have_value("Two\nlines")
    page.click("#review")
    page.click("[value=confirm]")
    expect(page.get_by_role("status")).to_contain_text("Done.")
    assert survey.sent == [REPLIES]
