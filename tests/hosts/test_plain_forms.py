"""A summary's own address, and the way back to its form, on every host."""

import pytest

from handrail.testing.conformance.deployment import form_for
from handrail.testing.markup import Markup
from support.hosts.running import HOSTS, deployed, new_database

BROWSER = {"sec-fetch-mode": "navigate"}


@pytest.fixture(scope="module", params=HOSTS)
def site(request, tmp_path_factory):
    with deployed(request.param, new_database(request, "sqlite", tmp_path_factory)) as running:
        yield running


def send(person, form, **values):
    data = form.hidden | values
    return person.http.post(form.url, data=data, headers=BROWSER, follow_redirects=True)


def summary_form(page):
    return next(form for form in Markup(page.text).forms if "intent" in form.hidden)


def test_not_now_gives_the_form_back_to_its_own_session_alone(site):
    person, stranger = site.person(), site.person()
    summary = send(person, form_for(person, "prepare_order"), text="a <b> 茶")
    page = send(person, summary_form(summary), decision="decline")
    assert page.text.count('<input name="text" value="a &lt;b&gt; 茶">') == 1
    stranger.http.cookies.set("handrail_typed", person.http.cookies["handrail_typed"])
    assert "茶" not in stranger.http.get("/").text


def test_a_summarys_address_needs_its_cookie_and_later_tells_the_outcome(site):
    person, stranger = site.person(), site.person()
    summary = send(person, form_for(person, "prepare_order"), text="address")
    form = summary_form(summary)
    assert (summary.request.method, summary.headers["cache-control"]) == ("GET", "no-store")
    assert form.hidden["intent"] not in str(summary.url)
    assert "HttpOnly" in summary.history[0].headers["set-cookie"]

    stranger.http.cookies.set("handrail_summary", person.http.cookies["handrail_summary"])
    person.http.cookies.delete("handrail_summary")
    for client in person, stranger:
        assert "Order this?" not in client.http.get(summary.url).text
    send(person, form, decision="confirm")
    assert "Already done" in person.http.get(summary.url).text
    assert site.notes("sold address") == 1
