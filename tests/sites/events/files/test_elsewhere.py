"""The process that does a worker's long reading."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from operator import methodcaller

import pytest
from sqlalchemy import text
from starlette.testclient import TestClient

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.files.elsewhere import Unfinished, read_elsewhere
from handrail_sites.events.settings import EventsSettings
from handrail_sites.operations.apps import build

# The process cannot import this file, so its work is a module of its own.
WORK = """
import socket

def wait(port, db):
    socket.create_connection(("127.0.0.1", port)).recv(1)

def fail(secret, db):
    raise ValueError(secret)
"""
WORKER = """
import functools, long_work, sys
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.files.elsewhere import read_elsewhere
read_elsewhere(Database(sys.argv[1]).engine, functools.partial(long_work.wait, int(sys.argv[2])))
"""


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "long_work.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    return __import__("long_work")


@pytest.fixture
def listener():
    """The work calls here and waits, so the line is cut when its process ends."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server


def is_cut(line):
    with line:
        line.settimeout(10)
        return line.recv(1) == b""


def test_it_reads_the_same_file_whatever_its_name(tmp_path):
    with closing(Database(tmp_path / "what? 100%25 #1.db")) as database:
        database.migrate()
        count = methodcaller("scalar", text("SELECT count(*) FROM handrail_audit"))
        assert read_elsewhere(database.engine, count) == 0


def test_a_failure_is_logged_without_what_it_quotes(tmp_path, work, capfd):
    with closing(Database(tmp_path / "site.db")) as database, pytest.raises(Unfinished):
        read_elsewhere(database.engine, partial(work.fail, "For attendees only"))
    logged = capfd.readouterr().err
    assert "ValueError" in logged and "For attendees only" not in logged


def test_it_ends_with_a_worker_that_is_killed(tmp_path, work, listener):
    port = str(listener.getsockname()[1])
    with subprocess.Popen([sys.executable, "-c", WORKER, tmp_path / "site.db", port]) as worker:
        try:
            line, _ = listener.accept()
        finally:
            worker.kill()
    assert is_cut(line)


def test_shutdown_does_not_wait_for_it(tmp_path, work, listener):
    wait = partial(work.wait, listener.getsockname()[1])
    database = Database(tmp_path / "site.db")
    with ThreadPoolExecutor() as threads:
        with TestClient(build(database, EventsSettings())):
            reading = threads.submit(read_elsewhere, database.engine, wait)
            line, _ = listener.accept()
        assert is_cut(line)
    assert isinstance(reading.exception(), Unfinished)
