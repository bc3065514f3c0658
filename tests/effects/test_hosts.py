"""What each host needs for effects, and that a site with none needs nothing."""

import asyncio
import contextlib
import re
import threading
from pathlib import Path
from typing import Annotated
from unittest.mock import ANY, Mock

import pytest
from django.core.management import call_command
from django.db import transaction
from django.test import Client as DjangoClient
from fastapi import Depends, FastAPI
from flask import current_app
from sqlalchemy import create_engine, text
from sqlalchemy.orm import Session
from starlette.testclient import TestClient

from handrail import Input, Refusal, SetupError, Site, Summary
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import clean_ledger, upgrade_ledger
from handrail.ledgers.sqlalchemy.trail import ledger_problems
from handrail.testing import Client, assert_repeat_is_harmless
from support.clock import move_clock
from support.hosts import on_django, on_fastapi, on_flask, on_starlette
from support.till import PAY, TEN, Payment, Till, pay, visiting


class Refund(Input):
    amount: int


def signed_in(http):
    http.get("/sign-in/1")
    return Client(http).open("/")


def site_without_effects():
    site = Site(catalog=[PAY, "forget_me"])

    @site.consequential()
    def prepare_payment(call, payment: Payment):
        """Open the summary of a payment."""
        return Summary("Pay?")

    @site.write()
    def forget_me(call):
        """Erase the person's records."""
        call.forget()

    prepare_payment.commit(lambda call, payment: None)
    return site


def use_everything(person):
    person.call(PAY, TEN)
    summary = person.summary
    assert person.confirm()["ok"] and person.call("forget_me")["ok"]
    assert person.confirm(summary)["reason"] == "CONFIRMATION_INTENT_INVALID"
    assert "Confirmed" in person.open("/").text


@pytest.fixture
def released_tables(url, monkeypatch):
    """The ledger as the first release made it, which nobody then upgrades."""
    engine = create_engine(url)
    upgrade_ledger(engine)
    with engine.begin() as db:
        db.execute(text("DROP TABLE handrail_effects"))
        db.execute(text("UPDATE handrail_version SET version_num = '0001'"))
    for module in (on_flask, on_fastapi):
        monkeypatch.setattr(module, "upgrade_ledger", lambda _: None)
    yield engine
    engine.dispose()


@contextlib.contextmanager
def client_of(host, url, site):
    if host == "flask":
        with on_flask.app(url, site) as app:
            yield app.test_client()
    else:
        with on_fastapi.app(url, site) as app, TestClient(app) as http:
            yield http


@pytest.mark.parametrize("host", ["flask", "fastapi"])
def test_only_a_site_with_effects_needs_their_table(host, url, released_tables):
    with client_of(host, url, site_without_effects()) as http:
        use_everything(signed_in(http))
    clean_ledger(released_tables)
    with released_tables.connect() as db:
        assert list(ledger_problems(db)) == []
    with pytest.raises(SetupError, match="out of date"), client_of(host, url, Till().site):
        pass


def test_only_a_django_site_with_effects_needs_their_table(url, monkeypatch):
    from django.contrib.auth.models import User

    def migrate_as_released(*_, **options):
        call_command("migrate", **options)
        call_command("migrate", "handrail", "0001", **options)

    monkeypatch.setattr(on_django, "call_command", migrate_as_released)
    with on_django.app(url, site_without_effects()):
        use_everything(person := signed_in(DjangoClient()))
        call_command("handrail_clean")
        assert call_command("handrail_effects") == "Effects tried: 0."
        User.objects.update(is_staff=True, is_superuser=True)
        assert "Effects" not in person.open("/admin/").text and "Audit trail" in person.text
    with pytest.raises(SetupError, match="migrate"), on_django.app(url, Till().site):
        pass


def test_in_a_django_test_case_the_command_makes_the_tries_and_the_admin_lists_them(
    url, monkeypatch
):
    from django.contrib.auth.models import User

    till = Till("charged", TimeoutError(), "charged", TimeoutError())
    with on_django.app(url, till.site), transaction.atomic():
        # As `TestCase` marks its own transaction.
        transaction.get_connection().atomic_blocks[-1]._from_testcase = True
        person = signed_in(DjangoClient())
        assert pay(person)["ok"]
        assert pay(person)["code"] == "IN_PROGRESS"
        move_clock(monkeypatch, 2)
        assert call_command("handrail_effects") == "Effects tried: 1."
        assert person.outcome(wait=0)["ok"]
        assert "handrail-effects" not in [thread.name for thread in threading.enumerate()]

        pay(person, {"amount": 7654321})
        User.objects.update(is_staff=True, is_superuser=True)
        page = person.open(f"/admin/handrail/storedeffect/{till.keys[-1]}/change/").text
        assert "running" in page and "7654321" not in page
        move_clock(monkeypatch, 86_400)
        assert call_command("handrail_effects") == "Effects tried: 0."
        listed = person.open("/admin/handrail/storedeffect/?status=unknown").text
        assert till.keys[-1] in listed and till.keys[0] not in listed


def test_the_flask_command_makes_the_tries_in_the_applications_context(url, monkeypatch):
    till = Till(TimeoutError(), lambda: current_app.config["PROVIDER"])
    with on_flask.app(url, till.site, TESTING=True, PROVIDER="ours") as app:
        person = signed_in(app.test_client())
        pay(person)
        command = app.test_cli_runner().invoke
        move_clock(monkeypatch, 2)
        assert command(args=["handrail", "effects"]).output == "Effects tried: 1.\n"
        assert (person.outcome(wait=0)["ok"], till.closings) == (True, ["ours"])


@pytest.mark.parametrize("host", ["starlette", "fastapi_async"])
def test_async_functions_run_on_the_applications_loop_with_its_async_session(url, host):
    till, loops = Till(), []

    async def charge(call, payment):
        loops.append(asyncio.get_running_loop())

    async def record(call, payment, charge):
        loops.append(asyncio.get_running_loop())
        added = call.db.execute(text("INSERT INTO notes (text) VALUES ('paid')"))
        return {"added": (added if host == "starlette" else await added).rowcount}

    till.action.effect_function, till.action.success_function = charge, record
    build = on_starlette.app if host == "starlette" else on_fastapi.async_app
    with build(url, till.site) as app, TestClient(app) as http:
        assert pay(signed_in(http))["data"] == {"added": 1}
        assert loops == [http.portal.call(asyncio.get_running_loop)] * 2


@pytest.mark.parametrize("needs_request", [False, True])
def test_on_fastapi_the_closing_has_the_sites_own_session_if_that_needs_no_request(
    url, needs_request
):
    class OwnSession(Session):
        pass

    def get_db():
        with OwnSession(engine) as db:
            yield db

    def by_request(db: Annotated[Session, Depends(get_db)]):
        return db

    engine, till, app = create_engine(url), Till("charged"), FastAPI()
    upgrade_ledger(engine)
    till.action.success_function = lambda call, *_: {"class": type(call.db).__name__}
    till.site.manifest(lambda call, route: [till.action])
    db = by_request if needs_request else get_db
    Handrail(till.site, engine=engine, db=db, user=lambda: 1, user_id=str, secret="s").install(app)
    with TestClient(app) as http:
        kind = pay(Client(http).connect())["data"]["class"]
    assert kind == ("Session" if needs_request else "OwnSession")
    engine.dispose()


def with_another_model(call, payment: Refund):
    pass


def with_dependency(call, payment, client=Depends(dict)):  # noqa: B008
    pass


@pytest.mark.parametrize(
    ("part", "function", "fix"),
    [
        ("effect_function", None, f"@{PAY}.effect"),
        ("effect_function", lambda call: None, r"\(call, given: Payment\)"),
        ("effect_function", with_another_model, r"\(call, given: Payment\)"),
        ("effect_function", with_dependency, "no dependencies"),
        ("success_function", lambda call, given: None, r"\(call, given: Payment, returned\)"),
        ("refusal_function", lambda call, given: None, r"\(call, given: Payment, refusal\)"),
    ],
)
def test_a_mistake_in_an_effects_functions_stops_the_start(url, part, function, fix):
    till = Till()
    setattr(till.action, part, function)
    with pytest.raises(SetupError, match=fix), on_fastapi.app(url, till.site):
        pass


def test_in_progress_is_no_refusal():
    with pytest.raises(ValueError, match="IN_PROGRESS"):
        Refusal("IN_PROGRESS", "MINE", "Under way.")


def test_the_assertion_on_repeats_waits_for_the_effect(url):
    till = Till(TimeoutError(), "charged")
    with visiting(till, url) as (person, _):
        assert assert_repeat_is_harmless(person, PAY, TEN, state=lambda: till.closings)["ok"]


def test_the_manuals_order_is_paid_for(url):
    orders, provider = Mock(), Mock(**{"charge.return_value": "ch_1"})
    page = Path(__file__).parents[2] / "docs/effects.md"
    defined = {"orders": orders, "provider": provider}
    exec(re.search(r"```python\n(.*?)```", page.read_text(), re.DOTALL)[1], defined)
    with on_starlette.app(url, defined["site"]) as app, TestClient(app) as http:
        person = Client(http).open("/")
        person.call("prepare_order", {"quantity": 2})
        key = person.summary.id
        assert person.confirm()["data"] == {"total": 24}
    provider.charge.assert_called_once_with(24, idempotency_key=key)
    orders.mark_paid.assert_called_once_with(ANY, key, "ch_1")
