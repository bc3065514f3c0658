"""Real server processes, and what the fault tests do to them."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.operations.apps import upgrade
from support.events import PREPARE
from support.shop import CONFIRM, customer, preview
from support.sites import Command, eventually


class Server(Command):
    """`handrail serve` unless told otherwise, with its log kept and no rate limit."""

    program = ("-m", "handrail")

    def __init__(self, database_url, *arguments, workers=1, **environment):
        arguments = (*(arguments or ["serve"]), "--workers", str(workers))
        super().__init__(database_url, *arguments, **{"HANDRAIL_RATE_LIMIT": "off"} | environment)
        self.size = workers
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def launch(self):
        self.process = subprocess.Popen(
            [sys.executable, *self.program, *self.arguments],
            env=self.environment,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )

    def wait_until_ready(self):
        try:
            eventually(self._is_ready, 120)
        except AssertionError as error:
            self.kill()
            raise AssertionError(self.log) from error

    def start(self):
        self.launch()
        self.wait_until_ready()

    def kill(self):
        """`kill -9` for the server and all its workers."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def workers(self):
        """The process IDs of the live workers."""
        parents = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                state, parent, group = (folder / "stat").read_text().rpartition(")")[2].split()[:3]
                if int(group) == self.process.pid != int(folder.name) and state != "Z":
                    parents[int(folder.name)] = int(parent)
        return [process for process, parent in parents.items() if parent not in parents]

    def connect(self):
        """A connection that some worker has accepted."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b"ok"
        return connection

    def connections_by_worker(self, each):
        """So many connections to every worker. The others are paused while one takes its share."""
        self.wait_for_every_worker()
        workers, shares = self.workers(), []
        for worker in workers:
            with paused(set(workers) - {worker}):
                shares.append([self.connect() for _ in range(each)])
        return shares

    def wait_for_every_worker(self):
        """Pausing one that is still starting could stop it with a lock in its hand."""

        def is_listening(worker):
            with contextlib.suppress(OSError):
                watched = "".join(p.read_text() for p in Path(f"/proc/{worker}/fdinfo").iterdir())
                return f" ino:{self._listening_inode():x} " in watched
            return False

        eventually(lambda: sum(map(is_listening, self.workers())) == self.size, 120)

    def _listening_inode(self):
        sockets = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        ours = (f"{self.port:04X}", "0A")
        return next((int(s[9]) for s in sockets if (s[1][-4:], s[3]) == ours), -1)

    def __exit__(self, *_):
        self.kill()
        print(self.log)
        self._log.close()
        self.database.close()


@contextlib.contextmanager
def paused(processes):
    for process in processes:
        os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


def add_event(site, id, capacity=None):
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(days=3000)
    event = Event(id, f"Talk {id}", start, start + timedelta(hours=2), "UTC", capacity=capacity)
    upgrade(site.database)
    with site.database.transaction() as db:
        event_store.put(db, [event])
    return id


def prepared(site, event_id, email):
    """A new visitor, looking at the summary of their registration."""
    person = site.person(f"/events/{event_id}/register")
    result = person.call(PREPARE, {"attendeeName": "Test Attendee", "email": email})
    assert result["code"] == "CONFIRMATION_REQUIRED", result
    return person


def place_order(site):
    """A new customer of the shop buys one thing."""
    buyer = customer(site)
    buyer.call(CONFIRM, preview(buyer))
    return buyer.confirm()["data"]["orderId"]


def send_confirmation(connection, person):
    """Press Confirm, and do not wait for the answer."""
    headers = {
        "Accept": "application/json",
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": "; ".join(f"{name}={value}" for name, value in person.http.cookies.items()),
    }
    form = person.summary.form
    connection.request("POST", form.url, urlencode(form.hidden | {"decision": "confirm"}), headers)


def answer_on(connection):
    with contextlib.closing(connection):
        return json.load(connection.getresponse())["result"]


def read_outcome(person, summary=None):
    """What a page does when the reply to its confirmation is lost."""
    summary = summary or person.summary
    url = f"{summary.form.url}/{summary.id}"
    return person.http.get(url, headers={"Accept": "application/json"}).json()["result"]


@contextlib.contextmanager
def locked(site):
    """Another program holds a lock. On PostgreSQL a change meets it at its very last statement."""
    with site.database.transaction() as db:
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("LOCK TABLE handrail_audit IN EXCLUSIVE MODE")
        yield


def snapshot(site):
    """Everything that a visitor's change could touch."""
    tables = "events registrations saves handrail_audit handrail_intents handrail_receipts"
    return {table: set(site.rows(f"SELECT * FROM {table}")) for table in tables.split()}
