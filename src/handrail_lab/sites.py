"""The site under test: one that is already running, or a demo that the lab starts."""

import asyncio
import os
import socket
import sqlite3
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.async_api import StorageState

from handrail_lab.errors import LabError

_START_TIMEOUT = 60
# These choose how the demo behaves. Other settings could point it at real data or real mail.
_INHERITED_SETTINGS = ("HANDRAIL_CATALOG", "HANDRAIL_SEARCH_TOOL", "HANDRAIL_WAIT")


@dataclass(frozen=True)
class SiteUnderTest:
    url: str
    database: Path | None = None
    # The data as it was at the first start, if the lab may put it back.
    pristine: Path | None = None
    # Whether `url` is a remote MCP endpoint, and not a page.
    remote: bool = False
    # The sign-in that each attempt's profile starts with.
    storage_state: StorageState | None = field(default=None, repr=False)

    def reset(self) -> None:
        if self.pristine and self.database:
            _copy(self.pristine, self.database)

    def query(self, sql: str) -> Any:
        """The rows of a read-only query, or the value itself if it is the only one."""
        if self.database is None:
            raise LabError("the database is not known; name its file with --db")
        try:
            address = f"{self.database.resolve().as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, uri=True)) as connection:
                rows = [
                    [cell.hex() if isinstance(cell, bytes) else cell for cell in row]
                    for row in connection.execute(sql)
                ]
        except sqlite3.Error as error:
            raise LabError(f"the query failed: {error}") from error
        return rows[0][0] if len(rows) == 1 and len(rows[0]) == 1 else rows


@asynccontextmanager
async def own_demo(endpoint: str = "") -> AsyncIterator[SiteUnderTest]:
    """`handrail demo` on a database of its own, started once and reset between attempts."""
    with TemporaryDirectory(prefix="handrail-lab-") as name:
        folder = Path(name)
        database, pristine, log = folder / "demo.db", folder / "pristine.db", folder / "demo.log"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("HANDRAIL_") or name in _INHERITED_SETTINGS
        }
        with log.open("wb") as output:
            server = subprocess.Popen(
                [sys.executable, "-m", "handrail", "demo", f"--db={database}", f"--port={port}"],
                # Cases follow each other faster than any one visitor would.
                env={**environment, "HANDRAIL_RATE_LIMIT": "off"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            await _ready(server, port, log)
            _copy(database, pristine)
            url = f"http://localhost:{port}{endpoint or '/'}"
            yield SiteUnderTest(url, database, pristine, remote=bool(endpoint))
        finally:
            server.terminate()
            try:
                server.wait(10)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


async def _ready(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_START_TIMEOUT):
            while server.poll() is None:
                if _is_healthy(port):
                    return
                await asyncio.sleep(0.05)
    last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise LabError(f"The demo did not start. {last_words}")


def _is_healthy(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _copy(source: Path, target: Path) -> None:
    # SQLite's backup takes the proper locks, so the server can stay up while its data is replaced.
    with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(target)) as copy:
        origin.backup(copy)
