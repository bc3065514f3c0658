"""What a read costs over remote MCP, against the same read as the page's tool.

    python benchmarks/remote.py

One caller makes one request at a time on a kept connection, in alternating rounds. Requests are
built beforehand, so the time is the server's and the socket's, and not that of a client's SDK.
"""

import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rig import Cluster, Row, Server, handrail

from handrail.testing import Client

ROUNDS, CALLS = 9, 200
CURRENT, PREVIOUS = "2026-07-28", "2025-11-25"
READS = {
    "get_event_details": {"event_id": "evt-webmcp-intro"},
    "search_events": {"query": "web"},
}


class Request(NamedTuple):
    path: str
    body: bytes
    headers: dict[str, str]


class Cost(NamedTuple):
    page: float  # milliseconds
    remote: float
    ratio: float  # the median of the rounds' ratios


Report = dict[tuple[str, str], Cost]  # by tool and protocol


def as_page(tab: Client, tool: str) -> Request:
    headers = {
        "Content-Type": "application/json",
        "Cookie": "; ".join(map("=".join, tab.http.cookies.items())),
        "X-CSRF-Token": tab.csrf_token,
    }
    return Request(tab.tools[tool]["url"], json.dumps({"input": READS[tool]}).encode(), headers)


def as_remote(protocol: str, tool: str) -> Request:
    params: dict[str, Any] = {"name": tool, "arguments": READS[tool]}
    headers = {
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": protocol,
    }
    if protocol == CURRENT:
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": protocol,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return Request("/mcp", json.dumps(message).encode(), headers)


def milliseconds(server: Server, request: Request) -> float:
    """The median of one round."""
    times = []
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        for _ in range(CALLS):
            began = time.perf_counter()
            connection.request("POST", *request)
            body = connection.getresponse().read()
            times.append(time.perf_counter() - began)
            result = json.loads(body)["result"]
            assert result.get("structuredContent", result)["ok"], result
    return median(times) * 1000


def measure(postgresql: str) -> dict[str, Report]:
    return {"SQLite": _compare(None), "PostgreSQL": _compare(postgresql)}


def _compare(postgresql: str | None) -> Report:
    rounds = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        handrail(postgresql or Path(folder, "site.db")) as server,
        server.http() as http,
    ):
        tab = Client(http).open("/events")
        for _ in range(ROUNDS + 1):
            for tool in READS:
                page = milliseconds(server, as_page(tab, tool))
                for protocol in CURRENT, PREVIOUS:
                    remote = milliseconds(server, as_remote(protocol, tool))
                    rounds[tool, protocol].append(Cost(page, remote, remote / page))
    # The first round only warms up.
    return {key: Cost(*map(median, zip(*all[1:], strict=True))) for key, all in rounds.items()}


def rows(reports: dict[str, Report]) -> Iterator[Row]:
    for database, report in reports.items():
        worst = max(cost.ratio for cost in report.values())
        yield f"A remote read on {database} ÷ the page's tool, at worst", worst, "≤", 2


def show(reports: dict[str, Report]) -> None:
    print("| Read | Protocol | The page's, ms | Remote, ms | Remote ÷ the page's |")
    print("| --- | --- | --: | --: | --: |")
    for database, report in reports.items():
        for (tool, protocol), cost in report.items():
            figures = " | ".join(f"{figure:.2f}" for figure in cost)
            print(f"| `{tool}` on {database} | {protocol} | {figures} |")


if __name__ == "__main__":
    with Cluster() as cluster:
        show(measure(cluster.new_database()))
