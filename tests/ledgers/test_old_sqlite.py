"""A SQLite that would fail every confirmation stops the site from starting."""

import sqlite3

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import create_engine

from handrail import SetupError, Site
from handrail.hosts import fastapi, flask
from handrail.ledgers.sqlalchemy import Database, upgrade_ledger


def on_flask(url):
    app = Flask(__name__)
    app.config.update(SECRET_KEY="secret", SQLALCHEMY_DATABASE_URI=url)
    flask.Handrail(Site(catalog=[]), SQLAlchemy(app), app)


def on_fastapi(url):
    app, nothing = FastAPI(), lambda: None
    site, engine = Site(catalog=[]), create_engine(url)
    fastapi.Handrail(site, engine=engine, db=nothing, user=nothing, secret="secret").install(app)
    with TestClient(app):
        pass


def on_django(url):
    """As a production server loads it, with no system checks."""
    from support.hosts import on_django

    on_django.WSGIHandler()


def upgrade(url):
    upgrade_ledger(create_engine(url))


@pytest.mark.parametrize("start", [Database, upgrade, on_flask, on_fastapi, on_django])
def test_an_old_sqlite_is_refused_at_start_up_by_its_version(start, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(SetupError, match=r"3\.35 or newer.* has 3\.34\.1"):
        start(f"sqlite:///{tmp_path / 'site.db'}")
