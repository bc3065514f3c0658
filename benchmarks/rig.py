"""Servers for the benchmarks: started on loopback, and always stopped."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx

ROOT = Path(__file__).parent.parent
# The tests' throwaway PostgreSQL and free ports serve here too.
sys.path.append(str(ROOT / "tests"))

from support.ports import free_port  # noqa: E402
from support.postgres import Cluster  # noqa: E402

__all__ = ["ROOT", "Cluster", "Row", "Server", "handrail", "started"]

Row = tuple[str, float, str, float | None]  # a measure, its value, "≥" or "≤", and its target


class Server(NamedTuple):
    port: int
    pid: int  # of the process that serves

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"

    def http(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, verify=False, trust_env=False, timeout=60)

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """Resident memory, on Linux."""
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def started(*command: object) -> Iterator[Server]:
    """Run a command, with a free port in place of "PORT", until it answers `/healthz`."""
    port = free_port()
    arguments = [str(port if part == "PORT" else part) for part in command]
    environment = os.environ | {"HANDRAIL_RATE_LIMIT": "off", "NODE_ENV": "production"}
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for(Server(port, process.pid), process)
            yield Server(port, _worker_of(process.pid))
        finally:
            process.terminate()


def handrail(database: object) -> AbstractContextManager[Server]:
    return started(sys.executable, "-m", "handrail", "demo", "--db", database, "--port", "PORT")


def _worker_of(pid: int) -> int:
    """Handrail's command becomes the supervisor of its worker. Other servers work themselves."""
    if b"supervisor.py" not in Path(f"/proc/{pid}/cmdline").read_bytes():
        return pid
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])


def _wait_for(server: Server, process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError), server.http() as http:
            if http.get("/healthz").is_success:
                return
        time.sleep(0.1)
    raise SystemExit(f"{process.args!r} did not start")
