"""Passkeys as an adopter declares them, on a site of one action."""

import json

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Call, Passkeys, Settings, SetupError, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client
from support.authenticator import Authenticator
from support.shop import ceremonies

site = Site(catalog=["open_vault"])
passkeys = Passkeys(site, account_name=lambda call: "vault keeper")


@site.consequential(passkey="always")
def open_vault(call: Call) -> Summary:
    """Ask to open the vault."""
    return Summary("Open the vault?")


@open_vault.commit
def unlock(call: Call):
    return {"open": True}


@site.write(tool=False)
def recover(call: Call):
    passkeys.reset(call, call.person)


def page(call, request):
    ui = Widgets(call)
    forms = [ui.form(action, caller=str) for action in (passkeys.add, recover)]
    return HTMLResponse(ui.offer(open_vault) + forms[0] + forms[1])


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "vault.db")
    yield database
    database.close()


def test_always_never_falls_back_on_a_click(database):
    host = Host(site, database, settings=Settings(base_url="http://testserver"))
    with TestClient(Starlette(routes=[*host.routes, host.page("/", page)])) as http:
        person, device = Client(http).open("/"), Authenticator()
        assert (person.call("open_vault")["reason"], person.summary) == ("PASSKEY_REQUIRED", None)

        person.submit("add_passkey")
        assert ceremonies(person)["create"]["user"]["name"] == "vault keeper"
        person.confirm(passkey=json.dumps(device.create(ceremonies(person))))
        person.call("open_vault")
        approval = json.dumps(device.get(ceremonies(person)))
        assert person.confirm(passkey=approval)["data"] == {"open": True}

        person.call("open_vault")
        approval = json.dumps(device.get(ceremonies(person)))
        person.submit("recover")
        assert person.confirm(passkey=approval)["reason"] == "PASSKEY_REQUIRED"


def test_a_site_with_passkeys_does_not_start_without_its_origin(database):
    with pytest.raises(SetupError, match="HANDRAIL_BASE_URL"):
        Host(site, database, settings=Settings(base_url=None))


def test_a_misspelt_rule_fails_at_once():
    with pytest.raises(SetupError, match='"always" or "enrolled"'):
        site.consequential(passkey="required")
