"""`python smallest_sites.py HOST` takes an order on that host, with only its extra installed."""

import re
import sys

from handrail import Input, Site, Summary, Widgets
from handrail.testing import Client

site = Site(catalog=["prepare_order"])


class Order(Input):
    quantity: int


@site.consequential(anonymous=True)
def prepare_order(call, order: Order):
    """Show what would be ordered."""
    return Summary("Place this order?", {"Quantity": order.quantity})


@prepare_order.commit
def place_order(call, order: Order):
    return {"ordered": order.quantity}


CHINESE = {"accept-language": "zh-TW"}
urlpatterns = []


def on_django():
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.http import HttpResponse
    from django.template import RequestContext, Template
    from django.test import Client as Browser
    from django.urls import include, path

    settings.configure(
        ALLOWED_HOSTS=["testserver"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}},
        HANDRAIL_SITE="__main__.site",
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "handrail.hosts.django",
        ],
        LANGUAGE_CODE="zh-hant",
        MIDDLEWARE=[
            "django.middleware.csrf.CsrfViewMiddleware",
            "handrail.hosts.django.middleware.HandrailMiddleware",
        ],
        ROOT_URLCONF="__main__",
        SECRET_KEY="secret",
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
    )
    django.setup()
    page = Template('{% load handrail %}{% handrail_tools "prepare_order" %}')

    def home(request):
        return HttpResponse(page.render(RequestContext(request)))

    urlpatterns.append(path("", home))
    urlpatterns.append(path("_handrail/", include("handrail.hosts.django.urls")))
    call_command("migrate", "handrail", verbosity=0)
    order_through(Browser())


def on_flask():
    from flask import Flask, render_template_string
    from flask_sqlalchemy import SQLAlchemy

    from handrail.hosts.flask import Handrail
    from handrail.ledgers.sqlalchemy import upgrade_ledger

    app = Flask(__name__)
    app.config.update(SECRET_KEY="secret", SQLALCHEMY_DATABASE_URI="sqlite://")
    db = SQLAlchemy(app)
    with app.app_context():
        upgrade_ledger(db.engine)
    Handrail(site, db, app)

    @app.get("/")
    def home():
        return render_template_string("{{ ui.offer(action) }}", action=prepare_order)

    browser = app.test_client()
    browser.environ_base["HTTP_ACCEPT_LANGUAGE"] = "zh-TW"
    order_through(browser)


def on_fastapi():
    from typing import Annotated

    from fastapi import Depends, FastAPI
    from fastapi.responses import HTMLResponse
    from fastapi.testclient import TestClient
    from sqlalchemy import create_engine
    from sqlalchemy.orm import Session

    from handrail.hosts.fastapi import Handrail
    from handrail.ledgers.sqlalchemy import upgrade_ledger

    def get_db():
        with Session(engine) as db:
            yield db

    app, engine = FastAPI(), create_engine("sqlite:///site.db")
    upgrade_ledger(engine)
    handrail = Handrail(site, engine=engine, db=get_db, user=lambda: None, secret="secret")
    handrail.install(app)

    @app.get("/")
    def home(ui: Annotated[Widgets, Depends(handrail.widgets)]):
        return HTMLResponse(ui.offer(prepare_order))

    with TestClient(app, headers=CHINESE) as browser:
        order_through(browser)


def on_starlette():
    from starlette.applications import Starlette
    from starlette.responses import HTMLResponse
    from starlette.testclient import TestClient

    from handrail.hosts.starlette import Host
    from handrail.ledgers.sqlalchemy import Database

    host = Host(site, Database("site.db"))
    home = host.page("/", lambda call, _: HTMLResponse(Widgets(call).offer(prepare_order)))
    with TestClient(Starlette(routes=[*host.routes, home]), headers=CHINESE) as browser:
        order_through(browser)


def order_through(browser):
    client = Client(browser).open("/")
    runtime = re.search('type="module" src="(.*?)"', client.response.text)[1]
    assert browser.get(runtime).status_code == 200
    client.call("prepare_order", {"quantity": 2})
    print(client.summary.text)
    print(client.confirm()["data"])


if __name__ == "__main__":
    globals()[f"on_{sys.argv[1]}"]()
