"""While an effect is not settled, nothing starts it again, and nothing says that it is done."""

import json
import re

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Refusal, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client
from handrail.testing.conformance.deployment import form_for, post_plainly
from support.hosts import on_flask
from support.sites import eventually
from support.till import PAY, TEN, Held, Till, pay, visiting

pytestmark = pytest.mark.usefixtures("impatient")


def done_once_committed(till):
    """As a site is written that does not think of a payment under way."""
    till.action.handler = lambda call, payment: {"done": 1} if till.keys else Summary("Pay?")
    return till


def test_a_handler_that_says_done_already_is_not_believed_until_the_effect_ends(url):
    till = done_once_committed(Till(held := Held()))
    with visiting(till, url) as (person, _):
        declines = Client(person.http).open("/")
        declines.call(PAY, TEN)
        pay(person)
        assert person.call(PAY, TEN)["code"] == "IN_PROGRESS"
        declined = declines.decline()
        assert (declined["code"], declined["data"]["confirmedElsewhere"]) == ("ABORTED", True)
        held.set()
        assert person.outcome()["ok"]
        assert person.call(PAY, TEN)["data"] == {"done": 1}


def test_a_form_repeats_a_tools_payment(url):
    till = Till(held := Held())
    with visiting(till, url) as (person, _):
        pay(person)
        assert post_plainly(person, form_for(person, PAY), amount="10").status_code == 202
        held.set()


def test_other_input_and_other_people_are_not_held_up(url):
    till = Till(held := Held())
    with visiting(till, url) as (person, _):
        pay(person)
        assert person.call(PAY, {"amount": 11})["code"] == "CONFIRMATION_REQUIRED"
        person.http.cookies.clear()
        assert person.open("/").call(PAY, TEN)["code"] == "CONFIRMATION_REQUIRED"
        held.set()


def test_a_summary_that_is_asked_for_again_shares_the_other_tabs_outcome(url):
    till = Till(held := Held(Refusal("CONFLICT", "PAYMENT_DECLINED", "Declined.")))
    with visiting(till, url) as (person, _):
        other = Client(person.http).open("/")
        other.call(PAY, TEN)
        summary = other.summary
        pay(person)
        assert other.call(PAY, TEN)["code"] == "IN_PROGRESS"
        held.set()
        assert other.outcome()["reason"] == "PAYMENT_DECLINED"
        assert other.confirm(summary)["reason"] == "CONFIRMATION_INTENT_INVALID"
    assert len(till.keys) == 1


def test_a_payment_that_was_refused_is_not_told_as_confirmed_elsewhere(url):
    till = Till(Refusal("CONFLICT", "PAYMENT_DECLINED", "Declined."))
    with visiting(till, url) as (person, _):
        other = Client(person.http).open("/")
        other.call(PAY, TEN)
        if pay(person)["code"] == "IN_PROGRESS":
            person.outcome()
        assert other.decline()["data"] == {"status": "cancelled"}


@pytest.mark.parametrize("names_target", [False, True])
def test_the_same_input_on_a_page_about_something_else_is_another_payment(url, names_target):
    till = Till(held := Held())

    def prepare(call, payment):
        if names_target:
            call.about(call.state["invoice"])
        return Summary("Pay?", {"Invoice": call.state["invoice"]})

    def page(call, request):
        return HTMLResponse(Widgets(call).offer(till.action, state=dict(request.query_params)))

    till.action.handler = prepare
    host = Host(till.site, database := Database(url.database))
    # With no lifespan, the first request starts the tries.
    with TestClient(Starlette(routes=[*host.routes, host.page("/", page)])) as http:
        pay(payer := Client(http).open("/?invoice=7"))
        assert Client(http).open("/?invoice=7&from=list").call(PAY, TEN)["code"] == "IN_PROGRESS"
        assert Client(http).open("/?invoice=8").call(PAY, TEN)["code"] == "CONFIRMATION_REQUIRED"
        held.set()
        assert payer.outcome()["ok"]
    database.close()


def test_the_person_can_follow_it_on_another_device_and_nobody_else_can(url):
    till = Till(held := Held())
    with on_flask.app(url, till.site) as app:
        laptop, phone, stranger = (app.test_client() for _ in range(3))
        for http, id in ((laptop, 1), (phone, 1), (stranger, 2)):
            http.get(f"/sign-in/{id}")
        pay(Client(laptop).open("/"))
        on_phone = Client(phone).open("/")
        assert on_phone.call(PAY, TEN)["code"] == "IN_PROGRESS"
        address = "{url}/{id}".format_map(json.loads(on_phone.response.text)["running"])
        Client(stranger).open("/")
        assert stranger.get(address, headers={"accept": "application/json"}).status_code == 403
        held.set()
        assert on_phone.outcome()["data"] == TEN


def test_without_javascript_a_page_reloads_until_the_end_and_keeps_its_way_back(url):
    till = Till(held := Held())
    with visiting(till, url) as (person, _):
        person.call(PAY, TEN)
        form, back = person.summary.form, {"referer": "http://testserver/?from=here"}
        fields = {name: value for name, value in form.hidden.items() if name != "_back"}
        for _click in range(2):
            page = person.http.post(form.url, data=fields | {"decision": "confirm"}, headers=back)
            assert (page.status_code, "<h1>Under way" in page.text) == (202, True)
        address = re.search(r'http-equiv="refresh" content="1; url=(.*?)"', page.text)[1]
        assert 'http-equiv="refresh"' in person.http.get(address).text
        held.set()
        eventually(lambda: person.http.get(address).status_code == 200)
        ended = person.http.get(address)
        assert "<h1>Done" in ended.text and "refresh" not in ended.text
        assert 'href="/?from=here"' in ended.text
