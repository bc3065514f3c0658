"""Passkeys as an adopter declares them, on a site of one action."""

import json

import pytest

from handrail import Call, Passkeys, Settings, SetupError, Site, Summary
from handrail.core.site import Mount
from support.authenticator import Authenticator
from support.hosts.running import GUESTS, deployed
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


@pytest.mark.parametrize("host", GUESTS)
def test_always_never_falls_back_on_a_click_in_any_framework(host, tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_BASE_URL", "http://testserver")
    with deployed(host, f"sqlite:///{tmp_path / 'vault.db'}", site=site) as deployment:
        person, device = deployment.person(), Authenticator()
        assert (person.call("open_vault")["reason"], person.summary) == ("PASSKEY_REQUIRED", None)

        person.submit("add_passkey")
        assert ceremonies(person)["create"]["user"]["name"] == "vault keeper"
        person.confirm(passkey=json.dumps(device.create(ceremonies(person))))
        person.call("open_vault")
        approval = json.dumps(device.get(ceremonies(person)))
        assert person.confirm()["reason"] == "PASSKEY_REQUIRED"
        assert person.confirm(passkey=approval)["data"] == {"open": True}

        person.call("open_vault")
        approval = json.dumps(device.get(ceremonies(person)))
        person.submit("recover")
        assert person.confirm(passkey=approval)["reason"] == "PASSKEY_REQUIRED"


def test_a_site_with_passkeys_does_not_start_without_its_origin():
    with pytest.raises(SetupError, match="HANDRAIL_BASE_URL"):
        Mount(site, Settings(base_url=None), "secret", "/_handrail")


def test_a_misspelt_rule_fails_at_once():
    with pytest.raises(SetupError, match='"always" or "enrolled"'):
        site.consequential(passkey="required")
