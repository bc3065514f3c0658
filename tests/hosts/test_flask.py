import pytest
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy
from jinja2 import DictLoader
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from handrail import Call, SetupError, Site
from handrail.hosts.flask import Handrail
from handrail.testing import Client
from handrail.testing.conformance.deployment import form_for, post_plainly
from handrail.web.messages import TEMPLATES
from support.hosts import on_flask
from support.hosts.tables import PAGE


def signed_in(app, base=""):
    browser = app.test_client()
    browser.get(f"{base}/sign-in/1")
    return Client(browser).open(f"{base}/")


def bare(url, **config):
    app = Flask(__name__)
    app.config.update(SQLALCHEMY_DATABASE_URI=url, **config)
    return app, SQLAlchemy(app)


def test_a_missing_secret_or_table_stops_the_start_and_says_what_to_do(url):
    for config, remedy in ({}, "secret key"), ({"SECRET_KEY": b"\xff"}, "flask handrail upgrade"):
        app, db = bare(url, **config)
        with pytest.raises(SetupError, match=remedy):
            Handrail(Site(catalog=[]), db, app)


def test_a_database_that_is_down_does_not_stop_the_start(tmp_path, caplog):
    app, db = bare(f"sqlite:///{tmp_path}/unmounted/site.db", SECRET_KEY="secret")
    Handrail(Site(catalog=[]), db, app)
    assert "tables were not checked" in caplog.text


def test_a_site_with_no_sign_in_tells_its_anonymous_visitors_apart(url):
    site = Site(catalog=["sign_guestbook"])

    @site.write(anonymous=True)
    def sign_guestbook(call: Call):
        """Sign the guestbook."""
        return {"as": call.person}

    app, db = bare(url, SECRET_KEY="secret", TESTING=True)
    Handrail(site, db).init_app(app)
    page = app.jinja_env.from_string(PAGE)
    app.add_url_rule("/", "home", lambda: page.render(actions=[sign_guestbook]))
    assert "up to date" in app.test_cli_runner().invoke(args=["handrail", "upgrade"]).output
    one, other = (Client(app.test_client()).open("/") for _ in range(2))
    assert one.call("sign_guestbook") == one.call("sign_guestbook") != other.call("sign_guestbook")
    assert app.test_cli_runner().invoke(args=["handrail", "clean"]).output == "Rows cleaned: 0.\n"


def test_tools_outlast_flask_wtfs_time_limit(url):
    with on_flask.app(url, WTF_CSRF_TIME_LIMIT=-1) as app:
        assert signed_in(app).call("add_note", {"text": "a"})["ok"]


def test_a_form_works_after_a_hook_of_the_sites_has_read_it(url):
    with on_flask.app(url) as app:
        app.before_request(lambda: request.form.get("language"))
        person = signed_in(app)
        assert post_plainly(person, form_for(person, "add_note"), text="a").status_code == 303


def test_a_site_under_a_path_works_with_its_own_summary_and_policy(url):
    summary = "Ours" + (TEMPLATES / "handrail/summary.html").read_text()
    with on_flask.app(url, HANDRAIL_ORIGIN_TRIAL="chrome\nedge") as app:
        app.wsgi_app = DispatcherMiddleware(Flask("outer"), {"/club": app.wsgi_app})
        app.jinja_loader = DictLoader({"handrail/summary.html": summary})

        @app.after_request
        def forbid_cameras(response):
            response.headers["Permissions-Policy"] = "camera=()"
            return response

        person = signed_in(app, "/club")
        assert person.response.headers["permissions-policy"] == "camera=(), tools=(self)"
        assert person.response.headers["origin-trial"] == "chrome, edge"
        person.call("prepare_order", {"text": "a"})
        assert person.summary.text.startswith("Ours") and person.confirm()["ok"]


def test_a_flood_is_refused(url, monkeypatch):
    from handrail.hosts import throttle

    monkeypatch.setattr(throttle, "PER_SESSION", throttle.Limit(3, 0.001))
    with on_flask.app(url) as app:
        person = signed_in(app)
        results = [person.call("count_notes", {"text": "a"}) for _ in range(4)]
        assert [result.get("reason") for result in results] == [None, None, None, "RATE_LIMITED"]
        assert signed_in(app).call("count_notes", {"text": "a"})["ok"]
