"""A single-page app: no page, a bearer token, and perhaps a development server's origin."""

import contextlib
from types import SimpleNamespace
from typing import Annotated

import pytest
from fastapi import Depends, FastAPI, HTTPException
from fastapi.security import OAuth2PasswordBearer
from fastapi.testclient import TestClient
from pydantic import ValidationError
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from handrail import Settings
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing import Client, transport
from handrail.testing.conformance import conformance_site
from support.hosts import on_django, on_flask
from support.hosts.tables import Person, SessionStore

DEV = "http://localhost:5173"
FROM_DEV = {"Origin": DEV, "Sec-Fetch-Site": "same-site"}


def id_in(header):
    """A good token is `person-ID-ANYTHING`."""
    kind, _, rest = header.removeprefix("Bearer ").partition("-")
    return int(rest.partition("-")[0]) if kind == "person" else None


def django_user(request):
    from django.contrib.auth.models import User

    id = id_in(request.headers["authorization"])
    return id and User.objects.get_or_create(id=id, username=f"person{id}")[0]


@contextlib.contextmanager
def on_fastapi(url):
    engine = create_engine(url)
    upgrade_ledger(engine)

    def get_db():
        with Session(engine) as db:
            yield db

    def get_user(
        db: Annotated[Session, Depends(get_db)],
        token: Annotated[str, Depends(OAuth2PasswordBearer("/token"))],
    ):
        if id_in(token) is None:
            raise HTTPException(403, "Could not validate credentials")
        return db.get(Person, id_in(token))

    app = FastAPI(generate_unique_id_function=lambda route: f"{route.tags[0]}-{route.name}")
    app.get("/ping", tags=["health"])(lambda: "pong")
    site, settings = conformance_site(SessionStore()), Settings(allowed_origins=[DEV])
    handrail = Handrail(
        site, engine=engine, db=get_db, user=get_user, secret="s", settings=settings
    )
    handrail.install(app)
    with TestClient(app) as http:
        assert http.get("/ping").json() == "pong"
        yield http


@pytest.fixture(params=["django", "fastapi", "flask"])
def http(request, url):
    if request.param == "fastapi":
        with on_fastapi(url) as client:
            yield client
    elif request.param == "flask":
        with on_flask.app(url, HANDRAIL_ALLOWED_ORIGINS=[DEV]) as app:
            session = app.extensions["sqlalchemy"].session
            app.login_manager.request_loader(
                lambda asked: session.get(
                    Person, id_in(asked.headers.get("authorization", "")) or 0
                )
            )
            yield app.test_client()
    else:
        from django.test import Client as DjangoClient

        named = {"HANDRAIL_BEARER_USER": f"{__name__}.django_user"}
        with on_django.app(url, HANDRAIL_ALLOWED_ORIGINS=[DEV], **named):
            yield DjangoClient(enforce_csrf_checks=True)


def app_of(http, token, **headers):
    return Client(http, {"Authorization": f"Bearer {token}", **headers}).connect()


def manifest(http, **headers):
    response = transport.get(http, "/_handrail/manifest", headers)
    return response.status_code, response.text


def test_a_token_reads_writes_and_confirms_from_an_allowed_origin_with_no_cookie(http):
    app = app_of(http, "person-1", **FROM_DEV)
    assert "set-cookie" not in app.response.headers
    assert app.call("add_note", {"text": "a"}, key="k")["data"] == {"count": 1}
    assert app.call("add_note", {"text": "a"}, key="k")["data"] == {"count": 1}
    app.call("prepare_order", {"text": "a"})
    assert app.confirm()["ok"]
    assert app.response.headers["access-control-allow-origin"] == DEV
    assert "access-control-allow-credentials" not in app.response.headers


def test_a_summary_outlasts_a_refreshed_token_and_is_no_one_elses(http):
    app = app_of(http, "person-1-first")
    app.call("prepare_order", {"text": "a"})
    assert app_of(http, "person-2").confirm(app.summary)["reason"] == "CONFIRMATION_INTENT_INVALID"
    assert app_of(http, "person-1-second").confirm(app.summary)["ok"]


def test_a_bad_token_is_unauthorized_even_for_an_anonymous_action(http):
    status, text = manifest(http, Authorization="Bearer forged")
    assert (status, "UNAUTHORIZED" in text) == (401, True)
    app = app_of(http, "person-1")
    app._headers["Authorization"] = "Bearer expired"
    assert app.call("count_notes", {"text": "a"})["code"] == "UNAUTHORIZED"


def test_one_persons_manifest_never_acts_as_the_next(http):
    app = app_of(http, "person-1")
    app._headers["Authorization"] = "Bearer person-2"
    assert not app.call("add_note", {"text": "a"})["ok"]


def test_tokens_that_begin_alike_have_their_own_rate_limits(http, monkeypatch):
    monkeypatch.setattr("handrail.hosts.throttle.time", SimpleNamespace(monotonic=lambda: 0))
    alike = "person-1-" + "x" * 100
    flood = [manifest(http, Authorization=f"Bearer {alike}a")[0] for _ in range(121)]
    assert (flood[-1], manifest(http, Authorization=f"Bearer {alike}b")[0]) == (429, 200)


def test_an_origin_that_was_not_named_gets_nothing(http):
    elsewhere = {"Origin": "http://localhost:5174", "Sec-Fetch-Site": "same-site"}
    assert manifest(http, Authorization="Bearer person-1", **elsewhere)[0] == 403
    app = app_of(http, "person-1")
    app._headers |= elsewhere
    assert app.call("add_note", {"text": "a"})["reason"] == "CSRF_INVALID"
    assert "access-control-allow-origin" not in app.response.headers


def test_an_allowed_origin_cannot_act_by_the_browsers_cookies(http):
    http.get("/sign-in/1")
    assert manifest(http, **FROM_DEV)[0] == 401


@pytest.mark.parametrize(("origin", "allowed"), [(DEV, DEV), ("http://localhost:1", None)])
def test_a_preflight_is_answered_for_the_named_origin_alone(http, origin, allowed):
    asked = {"Origin": origin, "Access-Control-Request-Headers": "authorization,x-csrf-token"}
    response = http.options("/_handrail/tools/add_note", headers=asked)
    assert response.status_code == 204
    assert response.headers.get("access-control-allow-origin") == allowed


def test_origins_are_named_one_by_one(monkeypatch):
    monkeypatch.setenv("HANDRAIL_ALLOWED_ORIGINS", f"{DEV}/, https://App.example.org:443")
    assert Settings().allowed_origins == (DEV, "https://app.example.org")
    for wide in ("*", "https://*.example.org"):
        with pytest.raises(ValidationError, match="give an origin"):
            Settings(allowed_origins=[wide])
