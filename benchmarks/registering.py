"""Whole registrations for one event, in turn with those of an earlier commit.

    python benchmarks/registering.py [COMMIT]

Each version serves one event, and sends its mail to a server on loopback. In a round, 32
connections take 200 new people through what a browser and its agent do: the form's page, the
tool that prepares, the confirmation, and the page again, now with its ticket. Mail leaves more
slowly than people come, so a round has two rates: until the last person is answered, and until the
last ticket is delivered. The figures are medians of three rounds, after one that warms up.
"""

import asyncio
import json
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlencode

from against_release import check_out
from aiosmtpd.controller import Controller
from rig import ROOT, Cluster, Row, Server, free_port, started

EARLIER = "4039067"
CONNECTIONS = 32
PEOPLE = 200
ROUNDS = 3
SEATS = 100_000
FORM = "/events/rush/register"
TOOL = "prepare_event_registration"
_PATIENCE = 60  # seconds, for a round's mail

_MANIFEST = re.compile(r'id="handrail-manifest">(.*?)</script>', re.DOTALL)
_HIDDEN = re.compile(r'type="hidden" name="([^"]+)" value="([^"]*)"')


class Rush(NamedTuple):
    answered: float  # people a second
    mailed: float  # the same, until the last ticket is delivered
    cpu: float  # the worker's milliseconds for each, with the mail


Report = dict[str, tuple[Rush, Rush]]  # by database: the earlier commit's, and today's


class Inbox:
    def __init__(self) -> None:
        self.recipients: set[str] = set()

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        if b"image/png" in envelope.content:
            self.recipients.update(envelope.rcpt_tos)
        return "250 OK"


class Browser:
    """Bare HTTP/1.1, since a client library would take more of the machine than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._cookies: dict[str, str] = {}

    async def register(self, email: str) -> int:
        """As a new person. Gives the seats that were left."""
        self._cookies.clear()
        manifest = json.loads(_MANIFEST.findall(await self._send("GET", FORM))[0])
        url = next(tool["url"] for tool in manifest["tools"] if tool["name"] == TOOL)
        headers = f"X-CSRF-Token: {manifest['csrf']}\r\nAccept: application/json\r\nContent-Type: "

        given = json.dumps({"input": {"attendeeName": "王小明", "email": email}})
        prepared = json.loads(
            await self._send("POST", url, f"{headers}application/json\r\n", given)
        )
        fields = [*_HIDDEN.findall(prepared["confirmation"]["html"]), ("decision", "confirm")]
        headers += "application/x-www-form-urlencoded\r\n"
        decided = await self._send("POST", "/_handrail/confirmations", headers, urlencode(fields))
        registered = json.loads(decided)["result"]["data"]

        page = await self._send("GET", FORM)
        if not (registered["registrationId"] in page and email in page and "QR code" in page):
            raise SystemExit(f"The page does not show the ticket of {email}.")
        return int(registered["remainingCapacity"])

    async def _send(self, method: str, path: str, headers: str = "", body: str = "") -> str:
        cookies = "; ".join(map("=".join, self._cookies.items()))
        port = self._writer.get_extra_info("peername")[1]
        self._writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: localhost:{port}\r\nCookie: {cookies}\r\n{headers}"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await self._reader.readuntil(b"\r\n\r\n")).decode()
        self._cookies.update(re.findall(r"set-cookie: ([^=]+)=([^;]*)", head))
        length = int(re.findall(r"content-length: (\d+)", head)[0])
        answer = (await self._reader.readexactly(length)).decode()
        if not head.startswith("HTTP/1.1 200"):
            raise SystemExit(f"{method} {path} failed: {head[:12]} {answer[:300]}")
        return answer


async def _crowd(server: Server, emails: list[str]) -> list[int]:
    queue = iter(emails)

    async def one_after_another() -> list[int]:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        browser = Browser(reader, writer)
        try:
            return [await browser.register(email) for email in queue]
        finally:
            writer.close()

    counts = await asyncio.gather(*(one_after_another() for _ in range(CONNECTIONS)))
    return [left for some in counts for left in some]


def _round(server: Server, inbox: Inbox, people: int) -> Rush:
    emails = [f"{secrets.token_hex(6)}@example.com" for _ in range(people)]
    cpu, began = server.cpu_seconds(), time.perf_counter()
    left = sorted(asyncio.run(_crowd(server, emails)))
    answered = time.perf_counter() - began
    if left != list(range(left[0], left[0] + people)):
        raise SystemExit("The seats that were left do not count down by one.")
    while not inbox.recipients.issuperset(emails):
        if time.perf_counter() - began > answered + _PATIENCE:
            raise SystemExit("Some tickets were never mailed.")
        time.sleep(0.02)
    mailed = time.perf_counter() - began
    return Rush(people / answered, people / mailed, (server.cpu_seconds() - cpu) / people * 1000)


@contextmanager
def _mail_server() -> Iterator[tuple[Inbox, str]]:
    inbox, port = Inbox(), free_port()
    controller = Controller(inbox, hostname="127.0.0.1", port=port)
    controller.start()
    try:
        yield inbox, f"smtp://127.0.0.1:{port}"
    finally:
        controller.stop()


def compare(
    sources: list[Path], databases: list[str], folder: Path, people: int, rounds: int
) -> tuple[Rush, Rush]:
    events, day = folder / "events.csv", datetime.now(UTC).date() + timedelta(days=30)
    events.write_text(f"id,title,starts_at,venue,capacity\nrush,Rush,{day} 19:00,Hall,{SEATS}\n")
    with ExitStack() as stack:
        inbox, smtp_url = stack.enter_context(_mail_server())
        servers = []
        for source, database in zip(sources, databases, strict=True):
            settings = [f"HANDRAIL_SMTP_URL={smtp_url}", "HANDRAIL_MAIL_FROM=events@example.com"]
            command = ["env", f"PYTHONPATH={source}", *settings, sys.executable, "-m", "handrail"]
            importing = [*command, "events", "import", events, "--db", database]
            subprocess.run(importing, stdout=subprocess.DEVNULL, check=True)
            serving = started(*command, "serve", "--db", database, "--port", "PORT")
            servers.append(stack.enter_context(serving))
        for server in servers:
            _round(server, inbox, CONNECTIONS)
        turns = [[_round(server, inbox, people) for server in servers] for _ in range(rounds)]
    before, after = (
        Rush(*map(median, zip(*its_rounds, strict=True))) for its_rounds in zip(*turns, strict=True)
    )
    return before, after


def measure(commit: str = EARLIER, people: int = PEOPLE, rounds: int = ROUNDS) -> Report:
    with TemporaryDirectory() as name, Cluster() as cluster:
        folder = Path(name)
        sources = [check_out(commit, folder), ROOT / "src"]
        databases = {
            "SQLite": [str(folder / f"{number}.db") for number in range(2)],
            "PostgreSQL": [cluster.new_database() for _ in range(2)],
        }
        return {
            kind: compare(sources, pair, folder, people, rounds) for kind, pair in databases.items()
        }


def rows(report: Report) -> Iterator[Row]:
    for kind, (before, after) in report.items():
        name = f"Whole registrations on {kind} ÷ the earlier commit's"
        yield name, after.answered / before.answered, "≥", 2
        yield f"{name}, with their mail", after.mailed / before.mailed, "≥", None


def show(report: Report) -> None:
    print("| Whole registrations | A second | With their mail | CPU for each, ms |")
    print("| --- | --: | --: | --: |")
    for kind, pair in report.items():
        for version, (answered, mailed, cpu) in zip(("earlier", "today"), pair, strict=True):
            print(f"| {kind}, {version} | {answered:.0f} | {mailed:.0f} | {cpu:.1f} |")


if __name__ == "__main__":
    figures = measure(*sys.argv[1:2])
    show(figures)
    for label, value, _, _ in rows(figures):
        print(f"{label}: {value:.2f}")
