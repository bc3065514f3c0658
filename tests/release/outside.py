"""Handrail as its users reach it: the command, HTTP and mail."""

import contextlib
import email.policy
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
from aiosmtpd.controller import Controller

from handrail.testing import Client

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("[0-9]*"))
# Links and passkeys name the site's public origin. Nothing connects to it.
ORIGIN = "http://events.test"
DJANGO_SITE = HERE / "django_site.py"
UPGRADE_TAKES = 30  # seconds on a site's clock, from the release's stop to today's start


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def clock_at(moment):
    """The variables that make a process's clock say `moment` now, and run on from there."""
    path = [str(HERE / "clock"), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"PYTHONPATH": os.pathsep.join(path), "CLOCK_SHIFT": str(moment - time.time())}


def environment(variables):
    inherited = {name: value for name, value in os.environ.items() if "HANDRAIL_" not in name}
    browser = {name: value for name, value in os.environ.items() if name == "HANDRAIL_BROWSER"}
    return inherited | browser | {"PYTHONUTF8": "1"} | variables


def command():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    found = shutil.which("handrail", path=path)
    assert found, "The handrail command is not installed"
    return found


def run(*arguments, cwd=None, **variables):
    """Any program, to its end."""
    return subprocess.run(
        list(map(str, arguments)),
        cwd=cwd,
        env=environment(variables),
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )


def output_of(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def handrail(*arguments, cwd=None, **variables):
    """What the command prints. It must succeed."""
    return output_of(run(command(), *arguments, cwd=cwd, **variables))


class Server:
    """A program that listens on the port that is added to its arguments."""

    def __init__(self, *arguments, cwd=None, **variables):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._arguments = [*map(str, arguments), str(self.port)]
        self._cwd, self._variables = cwd, variables
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        self._process = subprocess.Popen(
            self._arguments, cwd=self._cwd, env=environment(self._variables)
        )
        try:
            eventually(self._is_listening)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._stack.close()
        self._process.terminate()
        self._process.wait(60)

    def http(self, cookies=None):
        # Building a TLS context is slow, and nothing here uses one.
        client = httpx.Client(base_url=self.url, timeout=60, verify=False, trust_env=False)
        for name, value in (cookies or {}).items():
            client.cookies.set(name, value, domain="127.0.0.1")
        return self._stack.enter_context(client)

    def person(self, path, cookies=None):
        return Client(self.http(cookies)).open(path)

    def send(self, request):
        """The result of a request that a released page had ready."""
        reply = self.http().post(
            request["url"], headers=request["headers"], content=request["body"]
        )
        return reply.json()["result"]

    def _is_listening(self):
        assert self._process.poll() is None, "the server exited"
        with contextlib.suppress(httpx.TransportError):
            return self.http().get("/healthz")


def demo(database, **variables):
    return Server(command(), "demo", "--db", database, "--port", **variables)


def found_events(person, wanted):
    """The IDs on every page of a search."""
    ids, offset = [], 0
    while offset is not None:
        data = person.call("search_events", wanted | {"offset": offset})["data"]
        ids += [event["id"] for event in data["events"]]
        assert data.get("nextOffset") != offset, "the search does not move on"
        offset = data.get("nextOffset")
    return ids


class MailServer:
    """Real SMTP on loopback. Mail to a `busy` address is told to come back later."""

    def __init__(self, busy=()):
        port = free_port()
        self.url = f"smtp://127.0.0.1:{port}"
        self.letters, self._busy = [], busy
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos[0] in self._busy:
            return "451 Try again later"
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link(self, address, start):
        """The path of a link that begins so, once a letter to the address has brought one."""

        def find():
            letters = [letter for letter in self.letters if address in letter["To"]]
            texts = [letter.get_body(("plain",)).get_content() for letter in letters]
            return re.findall(rf"{ORIGIN}({start}\S+)", "\n".join(texts))

        return eventually(find)[-1]


def python(*arguments, cwd=None, **variables):
    """What a Python program prints. It must succeed."""
    return output_of(run(sys.executable, *arguments, cwd=cwd, **variables))


def python_server(*arguments, cwd=None, **variables):
    return Server(sys.executable, *arguments, cwd=cwd, **variables)


def tutorial_site(release, scratch):
    folder = shutil.copytree(release / "tutorial", scratch / "tutorial")
    return python_server("-m", "flask", "run", "--port", cwd=folder)


def run_tutorial_tests(folder):
    # The plugins that this project's own tests need would only slow it down.
    return run(sys.executable, "-m", "pytest", "-q", cwd=folder, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
