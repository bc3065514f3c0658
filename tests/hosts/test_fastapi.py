import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sqlalchemy import create_engine
from sqlalchemy.ext.asyncio import create_async_engine

from handrail import SetupError, Site
from handrail.hosts.fastapi import Handrail
from handrail.testing import Client
from support.hosts import on_fastapi

NO_DEPENDENCIES = {"db": lambda: None, "user": lambda: None}


def test_a_missing_secret_stops_the_start(url):
    with pytest.raises(SetupError, match="HANDRAIL_SECRET"):
        Handrail(Site(catalog=[]), engine=create_engine(url), **NO_DEPENDENCIES)


def test_a_missing_table_stops_the_start(url):
    for engine in create_engine(url), create_async_engine(url.set(drivername="sqlite+aiosqlite")):
        app = FastAPI()
        Handrail(Site(catalog=[]), engine=engine, secret="s", **NO_DEPENDENCIES).install(app)
        with pytest.raises(SetupError, match="upgrade_ledger"), TestClient(app):
            pass


def test_a_dependency_that_refuses_the_anonymous_gives_a_result(url):
    with on_fastapi.app(url, strict=True) as app, TestClient(app) as http:
        http.get("/sign-in/1")
        person = Client(http).open("/")
        http.get("/sign-out")
        assert person.call("add_note", {"text": "a"})["code"] == "UNAUTHORIZED"
        assert "_handrail" not in http.get("/openapi.json").text


def test_the_cookie_is_hidden_from_scripts_and_other_sites(url):
    with on_fastapi.app(url) as app, TestClient(app, "https://testserver") as http:
        attributes = http.get("/").headers["set-cookie"].split("; ")[1:]
        assert sorted(attributes) == ["HttpOnly", "Path=/", "SameSite=Lax", "Secure"]
        assert "set-cookie" not in http.get("/").headers


def test_a_page_with_a_token_is_kept_out_of_shared_caches(url):
    with on_fastapi.app(url) as app, TestClient(app) as http:
        assert http.get("/").headers["vary"] == http.get("/").headers["vary"] == "Cookie"


def test_a_mounted_app_works(url):
    with on_fastapi.app(url) as app:
        (outer := FastAPI()).mount("/club", app)
        http = TestClient(outer)
        http.get("/club/sign-in/1")
        person = Client(http).open("/club/")
        person.call("prepare_order", {"text": "a"})
        assert person.summary.form.hidden and person.confirm()["ok"]
