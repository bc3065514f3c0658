"""What a read tool costs in Chromium, page update included, beside a tool that does nothing.

    python benchmarks/in_browser.py

Calls go through native WebMCP and take turns. Each shows something other than what is on the page,
so each really replaces its regions.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from rig import Row, handrail

from handrail_lab.chromium import LAUNCH_ARGS, find_chromium

ROUNDS = 100
EMPTY = "empty"
CALLS = {
    "get_event_details": [{"event_id": "evt-webmcp-intro"}, {"event_id": "evt-agent-testing"}],
    "search_events": [{"location": "taipei"}, {"location": "online"}],
}
_REGISTER_EMPTY = """document.modelContext.registerTool(
    {name: "empty", description: "Does nothing.", execute: async () => ({uiUpdated: true})})"""


def measure() -> dict[str, tuple[float, float]]:
    """Each tool's median milliseconds, and the empty tool's on the same page."""
    medians = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        handrail(Path(folder, "demo.db")) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=LAUNCH_ARGS)
        for tool, inputs in CALLS.items():
            page, times = browser.new_page(), defaultdict(list)
            page.goto(f"{server.url}/events")
            page.evaluate(_REGISTER_EMPTY)
            for turn in range(ROUNDS):
                for name, given in (EMPTY, {}), (tool, inputs[turn % 2]):
                    # Or the empty tool would be charged for painting the other's update.
                    page.wait_for_timeout(100)
                    began = time.perf_counter()
                    result = page.webmcp.call_tool(name, given)
                    times[name].append((time.perf_counter() - began) * 1000)
                    assert result["uiUpdated"], result
            medians[tool] = median(times[tool]), median(times[EMPTY])
            page.close()
    return medians


def rows(medians: dict[str, tuple[float, float]]) -> Iterator[Row]:
    for tool, (real, empty) in medians.items():
        yield f"`{tool}` in Chromium ÷ an empty tool", real / empty, "≤", 3


def show(medians: dict[str, tuple[float, float]]) -> None:
    print("| Tool in Chromium | ms | An empty tool, ms |\n| --- | --: | --: |")
    for tool, (real, empty) in medians.items():
        print(f"| `{tool}` | {real:.1f} | {empty:.1f} |")


if __name__ == "__main__":
    show(measure())
