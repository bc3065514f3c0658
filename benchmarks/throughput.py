"""Requests a second and resident memory, beside the two baselines.

    python benchmarks/throughput.py [--postgresql URL] [--rounds 5] [--seconds 3]

wrk keeps 32 connections busy. Requests go round 100 sessions and the demo's events, and every save
has a new idempotency key. Handrail's details are those of the list page, whose reply also carries
the event's HTML, a line of the timeline and the new manifest. Pages are asked for by the same
sessions, and are compared with Express's details.
"""

import argparse
import json
import secrets
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rig import ROOT, Row, Server, handrail, started

from handrail.testing import Client

SESSIONS = 100
PAGE_VIEWS = 50_000
DETAILS, SAVE, SEARCH = "get_event_details", "save_event", "search_events"
EVENT_PAGE, LIST_PAGE = "An event's page", "The list page"
OURS, EXPRESS, USUAL, POSTGRESQL = "Handrail", "Express", "Usual Python", "Handrail, PostgreSQL"

Target = tuple[str, dict[str, str] | None]  # a tool's address and its input, or a page's

# The least of each rate, as a share of that of Express's details.
TARGETS = {
    (OURS, DETAILS): 1.2,
    (OURS, SAVE): 1.0,
    (OURS, SEARCH): 0.5,
    (OURS, EVENT_PAGE): 0.4,
    (OURS, LIST_PAGE): 0.3,
    (POSTGRESQL, DETAILS): 0.35,
    (POSTGRESQL, SAVE): 0.35,
}


class Load(NamedTuple):
    requests: int
    per_second: float
    p99: float  # milliseconds
    cpu: float  # the server's microseconds a request


@dataclass
class Report:
    medians: dict[tuple[str, str], Load]  # by server and tool
    megabytes: list[float]  # Handrail's, after each round
    page_views: int
    page_view_growth: tuple[float, int]  # megabytes of memory, and bytes of database


def measure(postgresql: str | None = None, rounds: int = 5, seconds: int = 3) -> Report:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database, listing = folder / "handrail.db", folder / "events.json"
        ours = stack.enter_context(handrail(database))
        with ours.http() as http:
            details, targets = _survey(Client(http))
        listing.write_text(json.dumps(details))
        baselines = ROOT / "benchmarks" / "baselines"
        express = started("node", baselines / "express.mjs", "PORT", listing)
        usual = started(
            sys.executable, baselines / "usual.py", "PORT", listing, folder / "usual.db"
        )
        plain = {
            tool: [(f"/tools/{tool}", {"event_id": each["id"]}) for each in details]
            for tool in (DETAILS, SAVE)
        }
        servers = {
            OURS: (ours, targets),
            EXPRESS: (stack.enter_context(express), plain),
            USUAL: (stack.enter_context(usual), plain),
        }
        if postgresql:
            on_postgresql = stack.enter_context(handrail(postgresql))
            with on_postgresql.http() as http:
                servers[POSTGRESQL] = on_postgresql, _survey(Client(http))[1]

        loads, megabytes = defaultdict(list), []
        # The first round only warms up.
        for _ in range(rounds + 1):
            for tool in (DETAILS, SAVE, SEARCH, EVENT_PAGE, LIST_PAGE):
                for name, (server, offered) in servers.items():
                    if tool in offered:
                        requests = _tool_requests(server, offered[tool], name.startswith(OURS))
                        loads[name, tool].append(_wrk(server, requests, seconds, folder))
            megabytes.append(ours.megabytes())
        medians = {
            key: Load(*map(median, zip(*all[1:], strict=True))) for key, all in loads.items()
        }
        return Report(medians, megabytes[1:], *_page_views(ours, folder))


def _survey(tab: Client) -> tuple[list[dict[str, Any]], dict[str, list[Target]]]:
    """The demo's events, and what to post to each of its tools."""
    search, show = (tab.open("/events").tools[name]["url"] for name in (SEARCH, DETAILS))
    ids, offset = [], 0
    while offset is not None:
        found = tab.call(SEARCH, {"offset": offset})["data"]
        ids += [event["id"] for event in found["events"]]
        offset = found.get("nextOffset")
    details, saves = [], []
    for id in ids:
        details.append(tab.call(DETAILS, {"event_id": id})["data"])
        saves.append((tab.tools[SAVE]["url"], {"event_id": id}))
    searches = [{"query": "工作坊"}, {"query": "web"}, {"location": "taipei", "price": "free"}]
    return details, {
        DETAILS: [(show, {"event_id": id}) for id in ids],
        SAVE: saves,
        SEARCH: [(search, wanted) for wanted in searches],
        EVENT_PAGE: [(f"/events/{id}", None) for id in ids],
        LIST_PAGE: [("/events", None)],
    }


def _tool_requests(server: Server, targets: list[Target], is_ours: bool) -> list[str]:
    sessions = []
    with server.http() as http:
        for _ in range(SESSIONS):
            http.cookies.clear()
            page = http.get("/saved" if is_ours else "/session").text
            csrf = page.split('"csrf":"')[1].split('"')[0] if is_ours else json.loads(page)
            sessions.append(("; ".join(map("=".join, http.cookies.items())), csrf))
    requests = []
    for url, given in targets:
        if given is None:
            view = f"GET {url} HTTP/1.1\r\nHost: localhost\r\nX-View: @KEY@\r\n"
            requests += [f"{view}Cookie: {cookie}\r\n\r\n" for cookie, _ in sessions]
            continue
        body = json.dumps({"input": given})
        requests += [
            f"POST {url} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Cookie: {cookie}\r\nX-CSRF-Token: {csrf}\r\nIdempotency-Key: @KEY@\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
            for cookie, csrf in sessions
        ]
    return requests


def _wrk(server: Server, requests: list[str], seconds: int, folder: Path) -> Load:
    file = folder / "requests"
    written = "".join(f"{request}@END@" for request in requests)
    file.write_bytes(written.replace("Host: localhost", f"Host: localhost:{server.port}").encode())
    options = ["-t1", "-c32", f"-d{seconds}s", "--timeout=30s", "-s", ROOT / "benchmarks/load.lua"]
    command = ["wrk", *options, f"http://127.0.0.1:{server.port}", "--", file, secrets.token_hex(8)]
    before = server.cpu_seconds()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    done, microseconds, p99, failed = map(float, output.splitlines()[-1].split())
    if failed or not done:
        raise SystemExit(f"{failed:.0f} of {done:.0f} requests failed:\n{requests[0]}")
    cpu = (server.cpu_seconds() - before) / done * 1e6
    return Load(int(done), done / microseconds * 1e6, p99 / 1000, cpu)


def _page_views(server: Server, folder: Path) -> tuple[int, tuple[float, int]]:
    def stored() -> int:
        return sum(file.stat().st_size for file in folder.glob("handrail.db*"))

    view = ["GET /events/evt-webmcp-intro HTTP/1.1\r\nHost: localhost\r\nX-View: @KEY@\r\n\r\n"]
    # Long enough to fill the caches, which hold a few thousand entries each.
    _wrk(server, view, 10, folder)
    memory, size, views = server.megabytes(), stored(), 0
    while views < PAGE_VIEWS:
        views += _wrk(server, view, 5, folder).requests
    return views, (server.megabytes() - memory, stored() - size)


def rows(report: Report) -> Iterator[Row]:
    express = report.medians[EXPRESS, DETAILS].per_second
    for (name, tool), load in report.medians.items():
        if name.startswith(OURS):
            where = " on PostgreSQL" if name == POSTGRESQL else ""
            target = TARGETS.get((name, tool))
            yield f"{_named(tool)}{where} ÷ Express", load.per_second / express, "≥", target
    for tool in DETAILS, SAVE:
        ours, usual = (report.medians[name, tool] for name in (OURS, USUAL))
        yield f"`{tool}` ÷ usual Python", ours.per_second / usual.per_second, "≥", 4
        yield f"`{tool}`, p99 ÷ usual Python's", ours.p99 / usual.p99, "≤", 1
    yield "A worker under load, MB", max(report.megabytes), "≤", 140


def _named(tool: str) -> str:
    return tool if " " in tool else f"`{tool}`"


def show(report: Report) -> None:
    print("| Server | Request | Requests a second | p99, ms | CPU a request, µs |")
    print("| --- | --- | --: | --: | --: |")
    for (name, tool), load in report.medians.items():
        figures = f"{load.per_second:,.0f} | {load.p99:.1f} | {load.cpu:.0f}"
        print(f"| {name} | {_named(tool)} | {figures} |")
    memory, size = report.page_view_growth
    print("\nResident MB after each round:", ", ".join(f"{each:.1f}" for each in report.megabytes))
    print(f"{report.page_views:,} views without a cookie: {memory:+.1f} MB, {size:+} bytes stored")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", metavar="URL", help="an empty database")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3)
    show(measure(**vars(parser.parse_args())))
