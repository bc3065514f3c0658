"""What depends on how a site declares its endpoint, or on its settings."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import mcp
import mcp_types
import pytest
import wtforms
from pydantic import SecretStr

from handrail import Call, Passkeys, Refusal, Remote, SetupError, Site, Summary
from handrail.ledgers.sqlalchemy import clean_ledger
from handrail.testing import Client
from support.hosts.running import deployed
from support.remote_site import assistant_at, endpoint_of, remote_site


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/site.db"


def test_no_tool_is_remote_by_default(url):
    with deployed("flask", url) as site:
        assert site.browser().post("/_handrail/mcp", json={}).status_code == 404


@pytest.mark.parametrize("host", ["starlette", "fastapi"])
def test_the_setting_turns_the_endpoint_off(host, url, monkeypatch):
    monkeypatch.setenv("HANDRAIL_REMOTE", "off")
    with deployed(host, url, site=remote_site(host)) as site:
        assert site.browser().post(endpoint_of(host), json={}).status_code == 404


@pytest.mark.parametrize("host", ["starlette", "django"])
def test_a_continuation_waits_for_the_person(host, url):
    with deployed(host, url, site=remote_site(host)) as site, ThreadPoolExecutor(1) as pool:
        assistant, person = assistant_at(site, host), Client(site.browser())
        made = assistant.call("prepare_order", {"text": "a"})["data"]
        person.open_link(made["continueUrl"])
        waiting = pool.submit(
            assistant.call, "prepare_order", {"continuation": made["continuation"]}
        )
        time.sleep(0.3)
        assert not waiting.done()
        person.confirm()
        assert waiting.result()["data"] == {"status": "success"}


def test_the_links_page_can_change_language(url):
    with deployed("starlette", url, site=remote_site("starlette")) as site:
        made = assistant_at(site, "starlette").call("add_note", {"text": "a"})["data"]
        assert "繼續" in site.browser().get(made["continueUrl"] + "?lang=zh-TW").text


def test_a_flood_is_limited(url, monkeypatch):
    from handrail.hosts import throttle

    monkeypatch.setattr(throttle, "PER_ADDRESS", throttle.Limit(3, 0.001))
    with deployed("starlette", url, site=remote_site("starlette")) as site:
        assistant = assistant_at(site, "starlette")
        results = [assistant.call("count_notes", {"text": "a"}) for _ in range(4)]
        assert (results[-1]["reason"], assistant.response.status_code) == ("RATE_LIMITED", 429)


def test_a_client_is_told_where_to_get_a_token(url):
    declared = remote_site("flask", authorization_server="https://id.example", scopes=["mcp"])
    with deployed("flask", url, site=declared) as site:
        assistant = assistant_at(site, "flask")
        assert assistant.call("count_notes", {"text": "a"})["ok"]
        assistant.call("my_notes")
        assert assistant.response.status_code == 401
        address = assistant.response.headers["www-authenticate"].split('"')[1]
        metadata = assistant.http.get(address).json()
    assert metadata["resource"] == str(assistant.response.url)
    assert metadata["authorization_servers"] == ["https://id.example"]


@pytest.mark.parametrize(("answer", "status"), [("accept", "success"), ("decline", "pending")])
def test_a_client_that_opens_links_is_asked_to(url, answer, status):
    with deployed("starlette", url, site=remote_site("starlette")) as site:
        person = Client(site.browser())

        async def asked(context, params):
            if answer == "accept":
                person.open_link(params.url)
                person.confirm()
            return mcp_types.ElicitResult(action=answer)

        async def order():
            address = f"{person.http.base_url}/mcp"
            async with mcp.Client(address, elicitation_callback=asked) as client:
                return await client.call_tool("prepare_order", {"text": "a"})

        with ThreadPoolExecutor(1) as pool:
            data = pool.submit(asyncio.run, order()).result().structured_content["data"]
        assert (data["status"], "continueUrl" in data) == (status, status == "pending")


def paying(passkey=None):
    site = Site(catalog=["prepare_payment"])

    @site.consequential(passkey=passkey)
    def prepare_payment(call: Call, declined: bool = False):
        """Pay."""
        return Summary("Pay?")

    prepare_payment.commit(lambda call, declined: None)
    Remote(site, name="Payments").add(prepare_payment)
    return site, prepare_payment


def test_a_passkey_is_demanded_as_on_the_page(url, monkeypatch):
    monkeypatch.setenv("HANDRAIL_BASE_URL", "http://testserver")
    declared, _ = paying("always")
    Passkeys(declared)
    with deployed("flask", url, site=declared) as site:
        made = assistant_at(site, "flask").call("prepare_payment")["data"]
        assert made["continueUrl"].startswith("http://testserver/")
        assert Client(site.browser()).open_link(made["continueUrl"])["reason"] == "PASSKEY_REQUIRED"


@pytest.mark.parametrize(("declined", "status"), [(False, "success"), (True, "pending")])
def test_success_waits_for_the_effect(url, monkeypatch, declined, status):
    monkeypatch.setenv("HANDRAIL_WAIT", "0")
    declared, action = paying()

    @action.effect
    def charge(call, declined):
        if declined:
            raise Refusal("CONFLICT", "DECLINED", "The card was declined.")

    with deployed("starlette", url, site=declared) as site:
        assistant, person = assistant_at(site, "starlette"), Client(site.browser())
        made = assistant.call("prepare_payment", {"declined": declined})["data"]
        person.open_link(made["continueUrl"])
        person.confirm()
        heard = assistant.call("prepare_payment", {"continuation": made["continuation"]})
        assert heard["data"] == {"status": status}


@pytest.mark.parametrize("host", ["flask", "django"])
def test_cleaning_erases_an_expired_links_input_and_later_the_link(host, url):
    def clean_after(seconds):
        with site.engine.begin() as db:
            db.exec_driver_sql(f"UPDATE handrail_links SET expires_at = {time.time() - seconds}")
        if host == "flask":
            clean_ledger(site.engine)
        else:
            from django.core.management import call_command

            call_command("handrail_clean")
        return site.count("handrail_links"), site.count("handrail_links WHERE payload != ''")

    with deployed(host, url, site=remote_site(host)) as site:
        assistant_at(site, host).call("add_note", {"text": "a"})
        assert [clean_after(age) for age in (-60, 60, 90_000)] == [(1, 1), (1, 0), (0, 0)]


def test_a_write_is_made_only_as_its_check_worded_it(url):
    declared, prices, paid = Site(catalog=["tip"]), [5], []

    @declared.write()
    def tip(call):
        """Tip."""
        paid.append(prices[-1])

    Remote(declared, name="Tips").add(tip, check=lambda call: Summary("Tip?", {"€": prices[-1]}))
    with deployed("flask", url, site=declared) as site:
        person = Client(site.browser())
        person.open_link(assistant_at(site, "flask").call("tip")["data"]["continueUrl"])
        prices.append(500)
        assert (person.confirm()["reason"], paid) == ("SUMMARY_CHANGED", [])
        assert "An assistant prepared this" in person.summary.text
        assert (person.confirm()["ok"], paid) == (True, [500])


def test_a_strangers_link_can_neither_set_a_password_nor_ask_a_form():
    site = Site(catalog=["set_pin", "rename"])
    remote = Remote(site, name="Accounts")

    @site.write()
    def set_pin(call, pin: SecretStr):
        """Set a PIN."""

    @site.write(form=type("Named", (wtforms.Form,), {"name": wtforms.StringField()}))
    def rename(call, form):
        """Rename."""

    with pytest.raises(SetupError, match="could set its pin"):
        remote.add(set_pin)
    with pytest.raises(SetupError, match="only as the person"):
        remote.add(rename, check=lambda call, form: None)


def test_a_mistaken_declaration_stops_the_start():
    site, action = paying()

    @site.write(tool=False)
    def hidden(call): ...

    for mistake, remedy in [
        (lambda: site.remote.add(hidden), "not one of this site's tools"),
        (lambda: site.remote.add(action), "remote already"),
        (lambda: Remote(site, name="Again"), "one Remote"),
        (lambda: Remote(Site(catalog=[]), name="A", authorization_server="https://a"), "user="),
    ]:
        with pytest.raises(SetupError, match=remedy):
            mistake()
    site.remote.tools.clear()
    with pytest.raises(SetupError, match="prepares=True"):
        site.remote.add(action, then=lambda call: action)
