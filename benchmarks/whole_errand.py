"""A whole errand in Chromium, from the first page to the ticket, beside tools that do nothing.

    python benchmarks/whole_errand.py

A new visitor with a cold cache opens the list. A script then searches, shows an event, saves it and
prepares a registration through native WebMCP, and presses Confirm. No model is asked, so this is
the site's part of an errand. The same four calls to an empty tool follow in the same tab.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright
from rig import Row, handrail

from handrail_lab.chromium import LAUNCH_ARGS, find_chromium

ROUNDS = 20  # fewer than the event has seats
EVENT = {"event_id": "evt-agent-testing"}
OPEN, CONFIRM, EMPTY = "Opening the list", "Confirm, until the ticket shows", "Four empty calls"
_REGISTER_EMPTY = """document.modelContext.registerTool(
    {name: "empty", description: "Does nothing.", execute: async () => ({})})"""
_UNTIL = """async () => {
    for (let frames = 0; !(%s); frames++) {
        if (frames > 600) throw new Error("It never came.");
        await new Promise(requestAnimationFrame);
    }
}"""

Report = dict[str, float]  # each step's median milliseconds


def measure() -> Report:
    times = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        handrail(Path(folder, "demo.db")) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=LAUNCH_ARGS)
        for number in range(ROUNDS):
            with browser.new_context(locale="en") as context:
                steps = _errand(context.new_page(), server.url, number)
                began = time.perf_counter()
                for step in steps:
                    times[step].append((time.perf_counter() - began) * 1000)
                    began = time.perf_counter()
    return {step: median(each) for step, each in times.items() if step}


def _errand(page: Page, url: str, number: int) -> Iterator[str]:
    """Gives each step's name as it ends, or "" for one that does not count."""
    page.goto(f"{url}/events")
    page.evaluate(_UNTIL % "(await document.modelContext.getTools()).length")
    yield OPEN
    attendee = {"attendeeName": "Attendee", "email": f"attendee{number}@example.com"}
    for tool, given in (
        ("search_events", {"query": "agent"}),
        ("get_event_details", EVENT),
        ("save_event", EVENT),
        ("prepare_event_registration", EVENT | attendee),
    ):
        result = page.webmcp.call_tool(tool, given)
        assert result["uiUpdated"] and result["code"] in ("SUCCESS", "CONFIRMATION_REQUIRED")
        yield f"`{tool}`"
    page.wait_for_timeout(300)  # the person reads
    yield ""
    page.click("dialog [value=confirm]")
    page.evaluate(_UNTIL % "document.querySelector('.ticket svg')")
    yield CONFIRM
    page.evaluate(_REGISTER_EMPTY)
    page.wait_for_timeout(300)
    yield ""
    for _ in range(4):
        page.webmcp.call_tool("empty", {})
    yield EMPTY


def rows(report: Report) -> Iterator[Row]:
    whole = sum(report.values()) - report[EMPTY]
    yield "A whole errand in Chromium ÷ four empty calls", whole / report[EMPTY], "≤", None


def show(report: Report) -> None:
    print("| An errand in Chromium | ms |\n| --- | --: |")
    for step, milliseconds in report.items():
        print(f"| {step} | {milliseconds:.0f} |")


if __name__ == "__main__":
    show(measure())
