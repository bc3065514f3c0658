import contextlib

from jinja2 import Template
from sqlalchemy import insert
from starlette.applications import Starlette
from starlette.responses import HTMLResponse

from handrail import Settings, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing.conformance import conformance_site
from support.hosts.tables import PAGE, Note, SessionStore


class CoreStore(SessionStore):
    def add(self, call, text):
        call.db.execute(insert(Note).values(text=text))


@contextlib.contextmanager
def app(url, site=None, on_loop=False):
    site, database = site or conformance_site(CoreStore()), Database(url.render_as_string(False))
    if on_loop:
        database.use_loop()
    host, page = Host(site, database, settings=Settings()), Template(PAGE, autoescape=True)

    def home(call, request):
        return HTMLResponse(page.render(ui=Widgets(call), actions=site.actions.values()))

    yield Starlette(routes=[*host.routes, host.page("/", home)], lifespan=host.lifespan)
    database.close()
