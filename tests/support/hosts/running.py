"""Any of the hosts on a loopback port, in this process."""

import contextlib
import importlib
import itertools
import threading

import httpx
from sqlalchemy import create_engine, text
from werkzeug.serving import make_server

from handrail.ledgers.sqlalchemy.engines import parse_location
from handrail.testing.conformance import Deployment
from support.hosts.tables import Base
from support.ports import free_port
from support.sites import serving

GUESTS = ["django", "flask", "fastapi", "fastapi_async"]
HOSTS = ["starlette", *GUESTS]


def new_database(request, kind, tmp_path_factory):
    if kind == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('site') / 'site.db'}"
    return request.getfixturevalue("postgres").new_database()


def site_engine(database_url):
    """An engine on a database that has the site's own tables and people."""
    engine = create_engine(parse_location(database_url), pool_pre_ping=True)
    Base.metadata.create_all(engine)
    with engine.begin() as db:
        db.execute(text("INSERT INTO people VALUES (:id)"), [{"id": id} for id in range(1, 300)])
    return engine


@contextlib.contextmanager
def _serving_wsgi(app, port):
    server = make_server("127.0.0.1", port, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=[0.02], daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.shutdown()
        thread.join()


@contextlib.contextmanager
def deployed(host, database_url, **options):
    engine, port, ids = site_engine(database_url), free_port(), itertools.count(1)
    module = importlib.import_module(f"support.hosts.on_{host.removesuffix('_async')}")
    build = module.async_app if host.endswith("_async") else module.app
    serve = _serving_wsgi if host in ("django", "flask") else serving
    with contextlib.ExitStack() as stack:
        stack.callback(engine.dispose)
        stack.enter_context(serve(stack.enter_context(build(engine.url, **options)), port))

        def browser(signed_in=True):
            # Building a TLS context takes longer than all the rest, and nothing here uses one.
            url = f"http://127.0.0.1:{port}"
            http = httpx.Client(base_url=url, timeout=60, verify=False, trust_env=False)
            stack.callback(http.close)
            if signed_in and host in GUESTS:
                http.get(f"/sign-in/{next(ids)}").raise_for_status()
            return http

        yield Deployment(browser, engine)
