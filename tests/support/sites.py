"""Our own applications on a new database: in this process, or as the real command."""

import atexit
import contextlib
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import uvicorn
from sqlalchemy import text
from starlette.testclient import TestClient

from handrail.ledgers.sqlalchemy import Database
from handrail.testing import Assistant, Client
from handrail_sites.cli.records import find_problems
from handrail_sites.events.settings import EventsSettings
from handrail_sites.operations.apps import build, set_up
from support.ports import free_port

INTRO = "evt-webmcp-intro"


class Link:
    """The link for a change that an assistant prepares, and what the assistant can learn of it."""

    def __init__(self, assistant, tool, given):
        self._assistant, self._tool = assistant, tool
        self.result = assistant.call(tool, given)
        assert self.result["code"] == "CONFIRMATION_REQUIRED", self.result
        self.url = self.result["data"]["continueUrl"]
        self.path = urlsplit(self.url).path
        self.continuation = self.result["data"]["continuation"]

    def news(self):
        """It waits while the link is pending, so give the site `wait=0`."""
        return self._assistant.call(self._tool, {"continuation": self.continuation})

    def status(self):
        return self.news()["data"]["status"]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def furnish(location, *, demo):
    with contextlib.closing(Database(location)) as database:
        set_up(database, demo=demo)


@functools.cache
def _furnished_file(demo):
    folder = tempfile.mkdtemp(prefix="handrail-template-")
    atexit.register(shutil.rmtree, folder)
    furnish(Path(folder, "site.db"), demo=demo)
    return Path(folder, "site.db")


def _build(location, settings):
    """A new SQLite file starts as a copy, which spares each test the migrations and samples."""
    database = Database(location)
    file = database.engine.url.database
    if database.engine.name == "sqlite" and not os.path.exists(file):
        shutil.copy(_furnished_file(settings["demo"]), file)
    return build(database, EventsSettings(**settings))


class Inspectable:
    """A look at the database from outside the application."""

    def __init__(self, database_url):
        self.database_url = str(database_url)
        self.database = Database(database_url)

    def rows(self, sql, **parameters):
        with self.database.transaction(writes=not sql.upper().startswith("SELECT")) as db:
            result = db.execute(text(sql), parameters)
            return result.all() if result.returns_rows else []

    def count(self, table_and_condition):
        return self.rows(f"SELECT count(*) FROM {table_and_condition}")[0][0]

    def seats(self, event_id=INTRO):
        return self.rows("SELECT capacity - seats_taken FROM events WHERE id = :id", id=event_id)[
            0
        ][0]

    def problems(self):
        with self.database.transaction(writes=False) as db:
            return find_problems(db)


class InProcess(Inspectable):
    """The demo (or, with demo=False, `serve`) with no socket. Keywords are settings."""

    def __init__(self, database_url, **settings):
        super().__init__(database_url)
        self.settings = {
            "demo": True,
            "rate_limit": False,
            "base_url": "http://testserver",
        } | settings

    def __enter__(self):
        self.app = _build(self.database_url, self.settings)
        self._running = TestClient(self.app).__enter__()
        return self

    def __exit__(self, *_):
        self._running.__exit__(None, None, None)
        self.database.close()

    def person(self, path="/events", **headers):
        """A new visitor, on that page."""
        return Client(self._http(headers)).open(path)

    def assistant(self, endpoint="/mcp"):
        return Assistant(self._http({}), endpoint)

    def _http(self, headers):
        http = TestClient(self.app, headers=headers)
        # One event loop serves everybody, as in a real worker.
        http.portal = self._running.portal
        return http


class Listening(Inspectable):
    def __init__(self, database_url):
        super().__init__(database_url)
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"

    def person(self, path="/events", **headers):
        return Client(self._http(headers)).open(path)

    def assistant(self, endpoint="/mcp"):
        return Assistant(self._http({}), endpoint)

    def _http(self, headers):
        # Building a TLS context takes longer than all the rest, and nothing here uses one.
        return httpx.Client(
            base_url=self.url, headers=headers, timeout=30, verify=False, trust_env=False
        )


@contextlib.contextmanager
def serving(app, port):
    """Any ASGI application on loopback, in a thread."""
    config = uvicorn.Config(app, port=port, log_config=None, ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        eventually(lambda: server.started or not thread.is_alive())
        assert server.started
        yield
    finally:
        server.should_exit = True
        thread.join()


class Live(Listening):
    """The demo on a port, for a browser. It starts much sooner than the command."""

    def __init__(self, database_url, **settings):
        super().__init__(database_url)
        self.settings = {"demo": True, "rate_limit": False, "base_url": self.url} | settings
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        app = _build(self.database_url, self.settings)
        self._stack.enter_context(serving(app, self.port))
        return self

    def stop(self):
        self._stack.close()

    def __exit__(self, *_):
        self.stop()
        self.database.close()


class Command(Listening):
    """`handrail demo` or `handrail serve` in a process of its own. Keywords are its environment."""

    def __init__(self, database_url, *arguments, **environment):
        super().__init__(database_url)
        self.arguments = [*arguments, "--db", self.database_url, "--port", str(self.port)]
        self.environment = os.environ | environment

    def start(self):
        command = [sys.executable, "-m", "handrail", *self.arguments]
        self.process = subprocess.Popen(command, env=self.environment, start_new_session=True)
        eventually(self._is_ready, 60)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def _is_ready(self):
        assert self.process.poll() is None, "the server exited"
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", verify=False, trust_env=False).is_success

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.database.close()


def handrail(*arguments, cwd=None, **environment):
    """Run the command to its end."""
    command = [sys.executable, "-m", "handrail", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )
