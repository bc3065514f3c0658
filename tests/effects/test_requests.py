"""The request that waits for a quick effect: what its closing sees, and what follows in it."""

import threading
from typing import Annotated, Any

import pytest
from django.test import Client as DjangoClient
from fastapi import BackgroundTasks, Depends, FastAPI
from flask import has_request_context
from sqlalchemy import create_engine
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import sessionmaker
from starlette.testclient import TestClient

from handrail import Refusal, Update
from handrail.hosts.effects.driver import EffectDriver
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing import Client
from support.hosts import on_django, on_fastapi, on_flask
from support.hosts.tables import Note
from support.till import PAY, TEN, Held, Till, pay

DECLINED = Refusal("CONFLICT", "PAYMENT_DECLINED", "Declined.")
current = threading.local()


def signed_in(http):
    http.get("/sign-in/1")
    return Client(http).open("/")


def keeping_the_request(get_response):
    def middleware(request):
        current.request = request
        return get_response(request)

    return middleware


@pytest.mark.parametrize("in_memory", [False, True])
def test_on_flask_a_quick_closing_has_no_request(url, in_memory):
    till = Till("charged", DECLINED)
    till.action.success_function = till.action.refusal_function = lambda call, *_: (
        till.closings.append(has_request_context())
    )
    with on_flask.app("sqlite://" if in_memory else url, till.site, TESTING=True) as app:
        till.action.anonymous = True
        person = Client(app.test_client()).open("/")
        assert [pay(person)["code"], pay(person)["code"]] == ["SUCCESS", "CONFLICT"]
    assert till.closings == [False, False]


def test_on_django_a_quick_closing_has_none_that_middleware_keeps_in_the_thread(url):
    till = Till("charged")
    till.action.success_function = lambda call, *_: {"has": hasattr(current, "request")}
    middleware = [*on_django.MIDDLEWARE, f"{__name__}.keeping_the_request"]
    with on_django.app(url, till.site, MIDDLEWARE=middleware):
        assert pay(signed_in(DjangoClient()))["data"] == {"has": False}


def test_on_django_a_quick_closing_reaches_a_database_in_memory(url):
    as_the_test_runner_names_it = "file:effects?mode=memory&cache=shared"
    with on_django.app(url.set(database=as_the_test_runner_names_it), Till("charged").site):
        assert pay(signed_in(DjangoClient()))["ok"]


def test_a_commit_halfs_background_tasks_follow_only_a_success(url, request):
    till, mails = Till("charged", DECLINED, held := Held()), []

    def reserve(call, payment, tasks: BackgroundTasks):
        tasks.add_task(mails.append, payment.amount)

    till.action.commit_half = reserve
    with on_fastapi.app(url, till.site) as app, TestClient(app) as http:
        person = signed_in(http)
        assert pay(person, {"amount": 1})["ok"]
        assert pay(person, {"amount": 2})["code"] == "CONFLICT"
        request.getfixturevalue("impatient")
        assert pay(person, {"amount": 3})["code"] == "IN_PROGRESS"
        held.set()
        assert person.outcome()["ok"]
    assert mails == [1]


def app_that_begins(url, site, kind):
    """Its dependency owns the transaction, and its rows do not expire by themselves."""
    engine = create_engine(url)
    upgrade_ledger(engine)
    engine.dispose()
    if kind == "async":
        engine = create_async_engine(url.set(drivername="sqlite+aiosqlite"))

        async def get_db():
            async with async_sessionmaker(engine, expire_on_commit=False).begin() as db:
                yield db
            await engine.dispose()
    else:

        def get_db():
            maker = sessionmaker(engine, expire_on_commit=False, autobegin=kind != "no autobegin")
            with maker.begin() as db:
                yield db
            engine.dispose()

    def get_user(db: Annotated[Any, Depends(get_db)]):
        return 1

    app = FastAPI()
    site.manifest(lambda call, route: list(site.actions.values()))
    Handrail(site, engine=engine, db=get_db, user=get_user, user_id=str, secret="s").install(app)
    return app


@pytest.mark.parametrize("kind", ["sync", "async", "no autobegin"])
def test_a_session_that_the_site_began_also_serves_the_view_and_a_repeat(url, kind, monkeypatch):
    till, notes = Till("charged", held := Held()), []

    def reserve(call, payment):
        notes.append(Note(text="unpaid"))
        call.db.add(notes[-1])
        call.db.flush()
        return {"id": notes[-1].id}

    def mark_paid(call, payment, charge):
        call.db.get(Note, call.data["id"]).text = "paid"

    def ends_while_waiting(driver, id):
        held.set()
        return payer.outcome()["ok"]

    till.action.commit_half, till.action.success_function = reserve, mark_paid
    till.action.view(lambda call, payment, output: Update({"note": notes[-1].text}))
    with TestClient(app_that_begins(url, till.site, kind)) as http:
        payer, other = Client(http).connect(), Client(http).connect()
        assert pay(payer)["ok"]
        assert payer.response.json()["regions"] == {"note": "paid"}

        monkeypatch.setattr("handrail.hosts.effects.driver._QUICK", 0.05)
        monkeypatch.setattr(EffectDriver, "ends_quickly", ends_while_waiting)
        assert pay(payer)["code"] == "IN_PROGRESS"
        assert other.call(PAY, TEN)["data"] == {"id": 2}
