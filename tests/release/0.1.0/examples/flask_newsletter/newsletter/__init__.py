"""An editor's desk, from which a newsletter is sent."""

import flask
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, login_user
from flask_wtf import CSRFProtect

from handrail.hosts.flask import Handrail
from newsletter import actions, logic
from newsletter.models import Editor, db

handrail = Handrail(actions.site, db)


def create_app() -> flask.Flask:
    app = flask.Flask(__name__)
    app.config["SECRET_KEY"] = "for this example only"
    app.config["SQLALCHEMY_DATABASE_URI"] = "sqlite:///newsletter.db"
    db.init_app(app)
    CSRFProtect(app)
    LoginManager(app).user_loader(lambda id: db.session.get(Editor, int(id)))
    handrail.init_app(app)
    app.cli.command("init")(logic.set_up)

    @app.get("/")
    def desk() -> str:
        return flask.render_template("desk.html", actions=actions, issues=logic.issues())

    @app.post("/sign-in")
    def sign_in() -> ResponseReturnValue:
        # Stands in for your own sign-in.
        login_user(db.session.get(Editor, 1))
        return flask.redirect("/")

    return app
