"""A Django site whose own authorisation server, django-oauth-toolkit, issues the tokens."""

import contextlib
import itertools
import os
import queue
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp.client.oauth import BrowserAuth
from playwright.sync_api import expect

from handrail.testing import Client
from support.official_clients import (
    CURRENT,
    PHONE,
    PREVIOUS,
    confirm,
    confirm_button,
    open_summary,
    python_client,
    typescript_client,
)
from support.sites import Listening, eventually

HERE = Path(__file__).parent
FOLDERS = [HERE, HERE.parents[1] / "examples/django_booking", HERE.parents[1] / "src"]
PREPARE = "prepare_booking"
DAYS = itertools.count(7)


class Restaurant(Listening):
    def __init__(self, folder):
        super().__init__(folder / "bookings.sqlite3")
        self.endpoint = f"{self.url}/_handrail/mcp"

    def http(self):
        return httpx.Client(base_url=self.url, verify=False, trust_env=False, timeout=30)

    def is_up(self):
        with contextlib.suppress(httpx.TransportError), self.http() as http:
            return http.get("/healthz").is_success

    def bookings(self, evening):
        guests = "SELECT username FROM bookings_booking JOIN auth_user ON auth_user.id = guest_id"
        return [name for (name,) in self.rows(f"{guests} WHERE day = :day", day=evening["day"])]


@pytest.fixture(scope="module")
def restaurant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("restaurant")
    site = Restaurant(folder)
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "restaurant.settings",
        "HANDRAIL_BASE_URL": site.url,
        "HANDRAIL_WAIT": "0.1",
        "PYTHONPATH": os.pathsep.join(map(str, FOLDERS)),
    }
    command = [sys.executable, "-m", "restaurant", str(site.port)]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            eventually(lambda: server.poll() is not None or site.is_up(), 120)
            assert server.poll() is None, "the server exited"
            yield site
        finally:
            server.terminate()
            site.database.close()


@pytest.fixture
def evening():
    """A day of the test's own."""
    return {"day": str(datetime.now(UTC).date() + timedelta(days=next(DAYS))), "party": 2}


def sign_in(tab, name):
    tab.page.get_by_label("Username").fill(name)
    tab.page.get_by_label("Password").fill("password")
    with tab.page.expect_navigation():
        tab.page.get_by_role("button", name="Sign in").tap()


def free_tables(assistant, evening):
    return len(assistant.call("find_tables", evening)["data"]["tables"])


def test_a_client_finds_the_authorisation_server_gets_a_token_and_prepares_for_its_person(
    restaurant, evening, new_tab
):
    phone, to_open = new_tab(**PHONE), queue.Queue()

    async def open_url(url):
        to_open.put(url)

    def http():
        return httpx2.AsyncClient(verify=False, trust_env=False)

    auth = BrowserAuth("Assistant", open_url=open_url, http_client_factory=http)

    def connect_and_prepare():
        with python_client(restaurant.endpoint, auth=auth) as assistant:
            # The first read that needs a sign-in is what sends a client for its token.
            assert assistant.call("list_bookings", {})["ok"]
            return assistant.call(PREPARE, evening)["data"]

    with ThreadPoolExecutor() as pool:
        preparing = pool.submit(connect_and_prepare)
        eventually(lambda: preparing.done() or not to_open.empty())
        assert not preparing.done(), preparing.result()
        sign_in(phone.open(to_open.get()), "guest")
        phone.page.get_by_role("button", name="Authorize").tap()
        link = preparing.result()

    issued = "SELECT scope FROM oauth2_provider_accesstoken WHERE user_id AND application_id"
    assert restaurant.rows(issued) == [("assistant",)]
    confirm(open_summary(phone, link["continueUrl"]))
    with python_client(restaurant.endpoint, auth=auth) as assistant:
        assert assistant.status(PREPARE, link) == "success"
        assert evening["day"] in assistant.call("list_bookings", {})["data"]["days"]
    assert restaurant.bookings(evening) == ["guest"]


@pytest.mark.soak_if(client=python_client, protocol=CURRENT)
@pytest.mark.soak_if(client=typescript_client, protocol=PREVIOUS)
@pytest.mark.parametrize("protocol", [CURRENT, PREVIOUS])
@pytest.mark.parametrize("client", [python_client, typescript_client])
def test_a_tokens_link_leads_through_sign_in_to_one_booking(
    restaurant, evening, new_tab, client, protocol
):
    with client(restaurant.endpoint, protocol, "guest-assistant") as assistant:
        link = assistant.call(PREPARE, evening)["data"]
        phone = new_tab(**PHONE).open(link["continueUrl"])
        phone.page.get_by_role("link", name="Sign in").tap()
        sign_in(phone, "guest")
        expect(confirm_button(phone)).to_be_in_viewport(ratio=1)
        assert (free_tables(assistant, evening), assistant.status(PREPARE, link)) == (3, "pending")

        confirm(phone)
        assert (free_tables(assistant, evening), assistant.status(PREPARE, link)) == (2, "success")
    assert restaurant.bookings(evening) == ["guest"]


def as_app(restaurant, name):
    """The person in the site's own app, whose token the page's endpoints take."""
    return Client(restaurant.http(), {"Authorization": f"Bearer {name}-app"}).connect()


def test_a_tokens_link_opens_for_nobody_else(restaurant, evening):
    with python_client(restaurant.endpoint, token="guest-assistant") as assistant:
        link = assistant.call(PREPARE, evening)["data"]
        other, guest = as_app(restaurant, "other"), as_app(restaurant, "guest")
        assert other.open_link(link["continueUrl"])["reason"] == "LINK_FOREIGN"
        assert other.summary is None
        assert guest.open_link(link["continueUrl"])["code"] == "CONFIRMATION_REQUIRED"


def test_the_pages_endpoints_refuse_the_assistants_token(restaurant, evening):
    guest = as_app(restaurant, "guest")
    guest.call(PREPARE, evening)
    form, http = guest.summary.form, restaurant.http()
    http.headers.update({"Authorization": "Bearer guest-assistant", "Accept": "application/json"})
    # With this, nothing but the token tells these requests from the app's.
    http.headers["X-CSRF-Token"] = guest.csrf_token
    answers = [
        http.get("/_handrail/manifest?route=/"),
        http.post(guest.tools[PREPARE]["url"], json={"input": evening}),
        http.post(form.url, data=form.hidden | {"decision": "confirm"}),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3
    assert {answer.json()["result"]["reason"] for answer in answers} == {"ASSISTANT_TOKEN"}
    assert restaurant.bookings(evening) == []
    assert guest.confirm()["ok"]


@pytest.mark.parametrize("token", ["guest-app", "guest-expired", "never-issued"])
def test_any_other_token_gets_the_standard_challenge(restaurant, token):
    with restaurant.http() as http:
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        headers = {"Authorization": f"Bearer {token}"}
        answer = http.post(restaurant.endpoint, json=message, headers=headers)
    assert answer.status_code == 401
    challenge = answer.headers["WWW-Authenticate"]
    assert f'resource_metadata="{restaurant.endpoint}/metadata"' in challenge
