"""`handrail serve` as a process: its settings, its workers, its end and its proxy."""

import os
import resource
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from handrail.hosts.throttle import PER_SESSION
from support.commands import run
from support.faults import (
    Server,
    add_event,
    answer_on,
    locked,
    paused,
    prepared,
    send_confirmation,
)
from support.ports import free_port
from support.sites import InProcess, eventually


def refuses_connections(site):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", site.port)) != 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SESSION_TTL", "soon"),
        ("CONFIRMATION_TTL", "0"),
        ("RATE_LIMIT", "sometimes"),
        ("BASE_URL", "events.example.org"),
        ("TRUSTED_PROXIES", "*"),
        ("SMTP_URL", "ftp://site:hunter2@127.0.0.1"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_made(name, value, tmp_path):
    done = run("serve", "--db", tmp_path / "site.db", **{f"HANDRAIL_{name}": value})
    assert done.failure.startswith(f"Error: HANDRAIL_{name} is not valid")
    assert "hunter2" not in done.failure
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", port := free_port())):
        message = run("serve", "--db", tmp_path / "site.db", "--port", port).failure
    assert f"Cannot listen on 127.0.0.1:{port}" in message


@pytest.mark.soak_if(workers=2)
@pytest.mark.parametrize(("workers", "stop"), [(1, signal.SIGTERM), (2, signal.SIGINT)])
def test_shutdown_finishes_a_request_under_way_and_ends_cleanly(workers, stop, tmp_path):
    with Server(tmp_path / "site.db", workers=workers) as site:
        person = prepared(site, add_event(site, "evt-talk"), "attendee@example.com")
        if workers > 1:
            site.wait_for_every_worker()
        # The server says "100 Continue" once it is waiting for the body, which is held back.
        connection, held = site.connect(), []
        connection.send = held.append
        send_confirmation(connection, person)
        head, body = held
        connection.sock.sendall(head.replace(b"\r\n", b"\r\nExpect: 100-continue\r\n", 1))
        assert connection.sock.recv(100).startswith(b"HTTP/1.1 100")

        site.process.send_signal(stop)
        eventually(lambda: refuses_connections(site))
        time.sleep(0.5)  # a slow visitor, whom a server with no patience would have dropped by now
        connection.sock.sendall(body)
        assert answer_on(connection)["ok"]
        assert site.process.wait(60) == 0
        assert site.count("registrations") == 1
        assert site.workers() == []
        assert len(site.log.splitlines()) == 1


@pytest.mark.soak
def test_a_dead_worker_is_replaced_and_none_outlives_its_parent(tmp_path):
    with Server(tmp_path / "site.db", workers=2) as site:
        site.wait_for_every_worker()
        # Its replacement cannot start at first, which must not take the other worker down.
        [(revision,)] = site.rows("SELECT * FROM events_version")
        site.rows("UPDATE events_version SET version_num = '9999'")
        victim, survivor = site.workers()
        os.kill(victim, signal.SIGKILL)
        eventually(lambda: "A worker could not start" in site.log, 120)
        assert f"Worker {victim} ended with status -9" in site.log
        assert site.person().response.status_code == 200
        site.rows("UPDATE events_version SET version_num = :revision", revision=revision)
        site.wait_for_every_worker()
        assert survivor in site.workers()

        site.process.kill()
        eventually(lambda: not site.workers(), 60)
        assert refuses_connections(site)


class Hurried(Server):
    """Its seconds pass twenty times as fast."""

    program = (
        "-c",
        "from handrail_sites import cli; from handrail_sites.operations import supervisor;"
        "supervisor.ROUND = 0.05; cli.main()",
    )


def test_the_only_worker_is_replaced_when_it_hangs_but_not_for_a_locked_database(tmp_path):
    with Hurried(tmp_path / "site.db") as site, ThreadPoolExecutor() as pool:
        event = add_event(site, "evt-talk")
        person, [worker] = site.person(f"/events/{event}"), site.workers()
        with locked(site):
            saving = pool.submit(person.call, "save_event", {"event_id": event})
            time.sleep(2)  # forty of its seconds
        assert saving.result()["ok"]
        assert site.workers() == [worker]

        os.kill(worker, signal.SIGSTOP)
        eventually(lambda: f"Worker {worker} ended with status -9" in site.log)
        assert f"Worker {worker} hangs" in site.log
        # Its replacement takes longer to start than a worker may be silent.
        [replacement] = eventually(site.workers)
        with paused([replacement]):
            time.sleep(2)
        assert site.person().response.status_code == 200
        assert site.workers() == [replacement]

        pages = int(Path(f"/proc/{site.process.pid}/statm").read_text().split()[1])
        assert pages * os.sysconf("SC_PAGE_SIZE") < 20e6
        site.process.kill()
        eventually(lambda: not site.workers())
        assert refuses_connections(site)


def test_a_site_that_fails_as_it_starts_ends_the_command(tmp_path):
    program = (
        "from handrail_sites import cli; from handrail_sites.operations import apps;"
        "apps.in_background = None; cli.main()"
    )
    arguments = ["serve", "--db", tmp_path / "site.db", "--port", str(free_port())]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "startup failed" in done.stderr


class AsOnWindows(Server):
    program = ("-c", "from handrail_sites import cli; cli.serving._CAN_FORK = False; cli.main()")


@pytest.mark.soak
@pytest.mark.parametrize("workers", [1, 2])
def test_workers_serve_within_their_limits_where_none_can_be_forked(workers, tmp_path):
    with AsOnWindows(tmp_path / "site.db", workers=workers) as site:
        assert site.person().response.status_code == 200
        with socket.create_connection(("127.0.0.1", site.port), timeout=60) as client:
            client.sendall(b"GET /")
            assert client.recv(100).startswith(b"HTTP/1.1 408")
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(60) == 0
        assert len(site.log.splitlines()) == 1


class FewDescriptors(Server):
    program = (
        "-c",
        "import resource; from handrail_sites import cli;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 256)); cli.main()",
    )


def test_more_silent_connections_than_descriptors_keep_no_visitor_out(tmp_path):
    with FewDescriptors(tmp_path / "site.db") as site, ExitStack() as silent:
        for _ in range(400):
            silent.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        assert site.person().response.status_code == 200
        assert resource.prlimit(site.workers()[0], resource.RLIMIT_NOFILE) == (256, 256)
        assert len(site.log.splitlines()) == 1


def cookie_from(site, **headers):
    return site.person(**headers).response.headers["set-cookie"]


def stranger_is_limited_by_a_flood(site):
    """Calls with no session are counted by their address alone."""
    with httpx.Client(base_url=site.url, trust_env=False, verify=False) as http:

        def is_limited(forwarded):
            headers = {"X-Forwarded-For": forwarded}
            return http.post("/_handrail/tools/save_event", headers=headers).status_code == 429

        # A proxy adds the address that it saw to whatever the caller claimed.
        claims = (f"10.0.{n // 250}.{n % 250}, 203.0.113.7" for n in range(50 * PER_SESSION.burst))
        assert any(map(is_limited, claims))
        return any(is_limited("198.51.100.1") for _ in range(PER_SESSION.burst // 2))


def test_forwarded_headers_count_only_from_a_trusted_proxy(tmp_path):
    over_tls = {"X-Forwarded-Proto": "https"}
    settings = {"HANDRAIL_RATE_LIMIT": "on", "FORWARDED_ALLOW_IPS": "*"}
    with Server(tmp_path / "site.db", **settings) as site:
        assert "Secure" not in cookie_from(site, **over_tls)
        assert stranger_is_limited_by_a_flood(site)
    with Server(tmp_path / "site.db", **settings, HANDRAIL_TRUSTED_PROXIES="127.0.0.0/8") as site:
        assert "Secure" in cookie_from(site, **over_tls)
        assert "Secure" not in cookie_from(site)
        assert not stranger_is_limited_by_a_flood(site)


def test_cookies_are_secure_whenever_the_public_address_is(tmp_path):
    with InProcess(tmp_path / "site.db", base_url="https://events.example.org") as site:
        assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie_from(site).split("; "))
