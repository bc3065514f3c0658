"""A Flask user whose `get_id()` changes with their password, as Flask-Login advises."""

import json

import pytest
from flask import Flask, render_template_string
from flask_login import LoginManager, UserMixin, login_user
from flask_sqlalchemy import SQLAlchemy

from handrail import Call, Input, Passkeys, Site, Summary
from handrail.hosts.flask import Handrail, visit
from handrail.ledgers.sqlalchemy import upgrade_ledger
from handrail.testing import Client
from support.authenticator import Authenticator
from support.hosts.tables import PAGE

site = Site(catalog=["prepare_payment", "who_am_i"])
Passkeys(site)


@site.consequential(passkey="enrolled")
def prepare_payment(call: Call):
    """Pay."""
    return Summary("Pay?")


prepare_payment.commit(lambda call: None)


@site.read()
def who_am_i(call: Call):
    """Tell."""
    return {"person": call.person, "passkeys": Passkeys.count(call)}


class Member(Input):
    member: str


@site.write(tool=False)
def recover(call: Call, given: Member):
    Passkeys.reset(call, given.member)


def start(url):
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY="s",
        TESTING=True,
        SQLALCHEMY_DATABASE_URI=url,
        HANDRAIL_BASE_URL="http://testserver",
    )
    db = SQLAlchemy(app)

    class User(UserMixin, db.Model):
        id = db.Column(db.Integer, primary_key=True)
        token = db.Column(db.String)

        def get_id(self):
            return self.token

    LoginManager(app).user_loader(lambda token: User.query.filter_by(token=token).first())
    with app.app_context():
        db.create_all()
        upgrade_ledger(db.engine)
    Handrail(site, db, app)

    @app.get("/sign-in/<int:id>/<token>")
    def set_token_and_sign_in(id, token):
        user = db.session.merge(User(id=id, token=token))
        db.session.commit()
        login_user(user)
        return render_template_string(PAGE, actions=site.actions.values())

    return app


def signed_in(app, id, token):
    return Client(app.test_client()).open(f"/sign-in/{id}/{token}")


def enrol(person):
    person.submit("add_passkey")
    made = Authenticator().create(json.loads(person.response.text)["passkey"])
    assert person.confirm(passkey=json.dumps(made))["ok"]


def needs_passkey(person):
    person.call("prepare_payment")
    return person.confirm().get("reason") == "PASSKEY_REQUIRED"


@pytest.fixture
def as_released(monkeypatch):
    """Until it is undone, the ledger goes by `get_id()`."""
    monkeypatch.setattr(visit, "lasting_name", lambda user: "")
    monkeypatch.setattr("handrail.hosts.flask.extension.rename_everybody", lambda engine: None)
    return monkeypatch


@pytest.mark.parametrize("first", ["old", "1"], ids=["a token", "the bare key"])
def test_a_passkey_is_still_demanded_after_a_new_password(url, first):
    app = start(url)
    enrol(signed_in(app, 1, first))
    person = signed_in(app, 1, "new")
    assert person.call("who_am_i")["data"] == {"person": "new", "passkeys": 1}
    assert "Add a passkey" in person.text
    assert needs_passkey(person)


def test_released_rows_are_kept_though_the_first_request_changes_the_password(url, as_released):
    enrol(signed_in(start(url), 1, "old"))
    as_released.undo()
    assert needs_passkey(signed_in(start(url), 1, "new"))


def test_a_summary_that_the_release_opened_can_be_confirmed(url, as_released):
    person = signed_in(start(url), 1, "old")
    person.call("prepare_payment")
    as_released.undo()
    person.http.application = start(url)
    assert person.confirm()["ok"]


def test_nobody_inherits_the_rows_of_someone_whose_id_is_their_key(url, as_released):
    enrol(signed_in(start(url), 2, "1"))
    as_released.undo()
    as_released.setattr("handrail.hosts.flask.extension.rename_everybody", lambda engine: None)
    app = start(url)
    assert not needs_passkey(signed_in(app, 1, "other"))
    assert needs_passkey(signed_in(app, 2, "1"))


def test_a_new_kind_of_id_works_under_strict_isolation(postgres):
    url = postgres.new_database().replace("://", "+psycopg://")
    app = start(url + "?options=-cdefault_transaction_isolation%3Dserializable")
    enrol(signed_in(app, 1, "1"))
    assert needs_passkey(signed_in(app, 1, "new"))


def test_a_site_resets_someones_passkeys_by_the_id_that_it_knows(url):
    app = start(url)
    enrol(signed_in(app, 1, "old"))
    assert signed_in(app, 2, "staff").submit("recover", {"member": "old"})["ok"]
    assert not needs_passkey(signed_in(app, 1, "old"))
