"""An API with bearer tokens, and the least of an app: it records what the runtime tells it."""

import contextlib
import threading
from typing import Annotated

from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.responses import HTMLResponse
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from handrail import Input, Passkeys, Settings, Site, Summary, Widgets
from handrail.hosts.fastapi import Handrail
from handrail.ledgers.sqlalchemy import upgrade_ledger
from support.ports import free_port
from support.sites import serving

TEA = {"item": "tea"}
SHELL = """<!doctype html><html lang="en"><title>App</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="/_handrail/static/now/handrail.css"><main><h1>App</h1></main>"""
# `window.token` is the bearer token, and `window.answer` what the app's listener returns.
CONNECT = """async () => {
    const {connect} = await import("/_handrail/static/now/app.js");
    window.token ??= "ada-1";
    Object.assign(window, {heard: [], told: [], answer: () => true});
    window.app = connect({headers: async () => ({Authorization: `Bearer ${token}`}), %s});
    app.subscribe(change => (heard.push([change.name, change.result.code]), answer(change)));
    return app.setRoute();
}"""
DRAWS = "onSummary: next => (window.summary = next, true), onNotice: notice => told.push(notice)"


class Wish(Input):
    item: str


class Api:
    """A token is a name, a hyphen and anything."""

    def __init__(self, folder, **settings):
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.price, self.pinned, self.sold = 100, [], []
        self.consents = []
        self.may_charge, self.charged = threading.Event(), []
        self.engine = create_engine(f"sqlite:///{folder / 'api.db'}")
        self.settings = Settings(rate_limit=False, base_url=self.url, secret="s" * 32, **settings)

    @contextlib.contextmanager
    def running(self):
        upgrade_ledger(self.engine)
        with serving(self._app(), self.port):
            try:
                yield self
            finally:
                self.may_charge.set()
        self.engine.dispose()

    def connect(self, tab, options="", path="/"):
        return tab.open(self.url + path).page.evaluate(CONNECT % options)

    def _site(self):
        site = Site(catalog=["look", "find", "pin", "buy", "describe", "pay"])

        @site.read()
        def look(call):
            """Look around."""
            return {"person": call.person}

        @site.read(home="/items/{item}")
        def find(call, wish: Wish):
            """Show an item."""

        @site.read()
        def describe(call, wish: Wish):
            """Describe the item on screen."""
            return {"item": wish.item}

        @site.write(tool=False)
        def unpin(call, wish: Wish):
            self.pinned.remove((call.person, wish.item))

        @site.write(done="It is <pinned>.", undo=unpin)
        def pin(call, wish: Wish):
            """Pin an item."""
            self.pinned.append((call.person, wish.item))

        @site.consequential(waits=True, passkey="enrolled", done="It is bought.")
        def buy(call, wish: Wish):
            """Buy an item."""
            lines = {"Item": wish.item, "Price": self.price}
            return Summary("Buy this?", lines, confirm="Buy", consents=self.consents)

        @buy.commit
        def sell(call, wish):
            self.sold.append(wish.item)
            call.go("/thanks")
            return {"bought": wish.item, **call.consents}

        @site.consequential(done="It is paid.")
        def pay(call, wish: Wish):
            """Open the summary of a payment."""
            return Summary("Pay?", {"Item": wish.item})

        pay.commit(lambda call, wish: {"paid": wish.item})

        @pay.effect
        def charge(call, wish):
            assert self.may_charge.wait(60)
            self.charged.append(wish.item)

        @site.manifest
        def offered(call, route):
            item = route.partition("/items/")[2]
            return [look, find, pin, buy, pay, *([describe.bind(item=item)] if item else [])]

        return site

    def _app(self):
        def get_db():
            with Session(self.engine) as db:
                yield db

        def get_user(authorization: Annotated[str, Header()] = ""):
            name, hyphen, _ = authorization.removeprefix("Bearer ").partition("-")
            if not hyphen:
                raise HTTPException(401)
            return name

        app, site = FastAPI(), self._site()
        passkeys = Passkeys(site)
        handrail = Handrail(
            site, engine=self.engine, db=get_db, user=get_user, user_id=str, settings=self.settings
        )
        handrail.install(app)

        @app.get("/passkey-form")
        def passkey_form(ui: Annotated[Widgets, Depends(handrail.widgets)]):
            return ui.form(passkeys.add, caller=lambda: "<button>Add a passkey</button>")

        @app.get("/{path:path}")
        def shell():
            return HTMLResponse(SHELL)

        return app
