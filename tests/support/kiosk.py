"""A small site with one waiting purchase, whose summary and commit a test can steer."""

import contextlib
import threading

from jinja2 import Template
from starlette.applications import Starlette
from starlette.responses import HTMLResponse

from handrail import Input, Passkeys, Refusal, Settings, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy.trail import ledger_problems
from support.sites import Listening, serving

BUY, TEA = "prepare_purchase", {"item": "tea"}
PAGE = Template(
    """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <title>Kiosk</title>{{ ui.offer(buy) }}{{ ui.notices() }}
    {% call ui.form(buy) %}<textarea name="item" aria-label="Item"></textarea>
    <button id="review">Review</button>{% endcall %}
    {% call ui.form(add, data_plain="") %}<button id="add">Add a passkey</button>{% endcall %}
    <p data-handrail-region="sold">Sold: {{ sold | length }}</p>{{ ui.timeline() }}""",
    autoescape=True,
)


class Wish(Input):
    item: str


class Kiosk(Listening):
    def __init__(self, database_url, **settings):
        super().__init__(database_url)
        self.lines, self.sold, self.fault = {"Price": 100}, [], None
        self.consents, self.agreed = [], []
        self.committing, self.may_commit = threading.Event(), threading.Event()
        self.may_commit.set()
        self._settings = Settings(rate_limit=False, base_url=self.url, **settings)

    @contextlib.contextmanager
    def running(self):
        with serving(self._app(), self.port):
            try:
                yield self
            finally:
                self.may_commit.set()
        with self.database.transaction(writes=False) as db:
            assert list(ledger_problems(db)) == []
        self.database.close()

    def _app(self):
        site = Site(catalog=[BUY])
        passkeys = Passkeys(site)

        @site.consequential(waits=True, slow=True, done="It is bought.")
        def prepare_purchase(call, wish: Wish):
            """Open the summary of a purchase."""
            if self.fault:
                raise self.fault
            return Summary("Buy this?", {"Item": wish.item, **self.lines}, consents=self.consents)

        @prepare_purchase.commit
        def buy(call, wish):
            self.committing.set()
            if not self.may_commit.wait(60):
                raise Refusal("CONFLICT", "NEVER_RELEASED", "The test did not go on.")
            self.sold.append(wish.item)
            self.agreed.append(dict(call.consents))
            return {"bought": wish.item}

        def home(call, request):
            actions = {"buy": prepare_purchase, "add": passkeys.add}
            return HTMLResponse(PAGE.render(ui=Widgets(call), sold=self.sold, **actions))

        host = Host(site, self.database, settings=self._settings)
        return Starlette(routes=[*host.routes, host.page("/", home)])
