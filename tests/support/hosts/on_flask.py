import contextlib

from flask import Flask, render_template_string
from flask_login import LoginManager, login_user, logout_user
from flask_sqlalchemy import SQLAlchemy
from flask_wtf import CSRFProtect

from handrail.hosts.flask import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing.conformance import conformance_site
from support.hosts.tables import PAGE, Person, SessionStore


class CommittingStore(SessionStore):
    """As most Flask code is written."""

    def add(self, call, text):
        super().add(call, text)
        call.db.commit()


@contextlib.contextmanager
def app(url, site=None, **config):
    site = site or conformance_site(CommittingStore())
    app = Flask(__name__)
    app.config.update({"SECRET_KEY": "secret", "SQLALCHEMY_DATABASE_URI": url} | config)
    db = SQLAlchemy(app)
    LoginManager(app).user_loader(lambda id: db.session.get(Person, int(id)))
    with app.app_context():
        engine = db.engine
    upgrade_ledger(engine)
    Handrail(site, db, app)
    CSRFProtect(app)

    @app.get("/")
    def home():
        page = PAGE + "{{ get_flashed_messages() | join }}"
        return render_template_string(page, actions=site.actions.values())

    @app.get("/sign-in/<int:id>")
    def sign_in(id):
        return str(login_user(db.session.get(Person, id)))

    @app.get("/sign-out")
    def sign_out():
        return str(logout_user())

    yield app
    app.extensions["handrail.effects"].stop()
    engine.dispose()
