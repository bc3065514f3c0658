"""The server is killed before, during and after its call to a payment provider."""

import contextlib
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from handrail.ledgers.sqlalchemy.trail import ledger_problems
from handrail.testing import Client
from handrail.testing.conformance import Deployment
from support.faults import read_outcome
from support.hosts.running import HOSTS, site_engine
from support.paying import Provider
from support.ports import free_port
from support.sites import eventually

# The last stops inside its closing transaction, where on SQLite nobody else can write.
STAGES = ["before", "during", "after"]
IN_CI = [("starlette", "sqlite"), ("django", "postgresql")]


@contextlib.contextmanager
def killed_afterwards(host, database_url, port, provider):
    command = [sys.executable, "-m", "support.paying", host, database_url, str(port), provider.url]
    environment = os.environ | {"HANDRAIL_EFFECT_LEASE": "1"}
    with subprocess.Popen(command, cwd=Path(__file__).parent.parent, env=environment) as server:

        def is_listening():
            assert server.poll() is None, "the server exited"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            eventually(is_listening, 120)
            yield
        finally:
            server.kill()


def with_summary(port, number, order):
    url = f"http://127.0.0.1:{port}"
    http = httpx.Client(base_url=url, timeout=60, verify=False, trust_env=False)
    http.get(f"/sign-in/{number}")
    person = Client(http).open("/")
    person.call("prepare_order", {"text": order})
    return person


@pytest.mark.parametrize(
    ("host", "database_url"),
    [
        pytest.param(host, kind, marks=() if (host, kind) in IN_CI else pytest.mark.soak)
        for host in HOSTS
        for kind in ("sqlite", "postgresql")
    ],
    indirect=["database_url"],
)
def test_each_confirmed_order_is_charged_once_wherever_the_server_is_killed(host, database_url):
    engine, port = site_engine(database_url), free_port()
    notes = Deployment(None, engine).notes
    with Provider() as provider, ThreadPoolExecutor(len(STAGES)) as browsers:
        with killed_afterwards(host, database_url, port, provider):
            people = [with_summary(port, n, order) for n, order in enumerate(STAGES, 1)]
            summaries = [person.summary for person in people]
            for person, order in zip(people, STAGES, strict=True):
                browsers.submit(person.confirm)
                eventually(lambda order=order: order in provider.stalled)
        assert sorted(provider.charges.values()) == ["after", "during"]
        assert [notes(f"paid {order}") for order in STAGES] == [0, 0, 0]

        provider.stalls = False
        with killed_afterwards(host, database_url, port, provider):
            if host in ("django", "flask"):
                people[0].http.get("/")  # their thread starts with any request
            eventually(lambda: all(notes(f"paid {order}") for order in STAGES))
            assert all(read_outcome(*each)["ok"] for each in zip(people, summaries, strict=True))

    assert provider.charges == {
        each.id: order for each, order in zip(summaries, STAGES, strict=True)
    }
    assert provider.calls["during"] > 1 and provider.calls["after"] > 1
    assert {notes(f"{step} {order}") for order in STAGES for step in ("reserved", "paid")} == {1}
    with engine.connect() as db:
        assert list(ledger_problems(db)) == []
    engine.dispose()
