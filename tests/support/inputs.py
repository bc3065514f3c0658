"""Small sites for trying what an action takes."""

import contextlib
import json

from markupsafe import Markup
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.testclient import TestClient

from handrail import Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Client


def page_of(ui, offers, controls):
    forms = [
        ui.form(offer, caller=lambda: Markup(controls + "<button>Save</button>"))
        for offer in offers
    ]
    return "<!doctype html>" + "".join([ui.offer(*offers), ui.notices(), *forms])


def app_offering(database, site, offers=(), controls=""):
    def page(call, request):
        return HTMLResponse(page_of(Widgets(call), offers or list(site.actions.values()), controls))

    host = Host(site, database)
    return Starlette(routes=[*host.routes, host.page("/", page)])


@contextlib.contextmanager
def offering(tmp_path, site, *offers, controls=""):
    """A person on a page that has a tool and a form for each offer, or else for each action."""
    database = Database(tmp_path / "site.db")
    with TestClient(app_offering(database, site, offers, controls)) as http:
        yield Client(http).open("/")
    database.close()


def errors(result):
    """Why each field was refused."""
    assert result["reason"] == "INVALID_FIELD", result
    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":"))) <= 1500
    data = result["data"]
    return data.get("errors") or {data["field"]: result["message"].partition(": ")[2]}
