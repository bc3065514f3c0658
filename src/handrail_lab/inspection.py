"""`handrail inspect`: read the catalog of a page or a remote endpoint, and lint it."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from playwright.async_api import BrowserContext, Error, Page, Response, StorageState

from handrail_lab.chromium import open_chromium
from handrail_lab.errors import LabError
from handrail_lab.lint import Finding, lint
from handrail_lab.origin_trials import check_tokens
from handrail_lab.redirects import describe_redirect, redirected_to
from handrail_lab.tab import Tab
from handrail_lab.tools import Tool

# Pages often register their tools once a framework has started, after `load`.
FIRST_TOOL_WAIT = 3.0
_MORE_TOOLS_WAIT = 0.4
_FROZEN_AFTER = 10.0


@dataclass(frozen=True)
class Inspection:
    catalog: list[Tool]
    findings: list[Finding]
    accepted: list[Finding] = field(default_factory=list)
    # The page that was inspected, if it is not the one asked for.
    redirected_to: str | None = None

    def to_json(self) -> dict[str, Any]:
        report: dict[str, Any] = {
            "tools": [tool.to_json() for tool in self.catalog],
            "findings": [asdict(each) for each in self.findings],
        }
        if self.accepted:
            report["accepted"] = [asdict(each) for each in self.accepted]
        if self.redirected_to:
            report["redirectedTo"] = self.redirected_to
        return report


async def open_page(profile: BrowserContext, url: str) -> Tab:
    tab = await Tab.open(profile)
    try:
        await tab.goto(url)
    except LabError as error:
        if tab.page.url.startswith("http") and redirected_to(url, tab.page.url):
            raise LabError(f"{error} {describe_redirect(url, tab.page.url)}") from error
        raise
    if await tab.wait_for_tools(FIRST_TOOL_WAIT):
        await tab.settle(_MORE_TOOLS_WAIT)
    return tab


async def inspect_endpoint(url: str) -> Inspection:
    # The SDK takes seconds to import, which a page should not pay for.
    from handrail_lab.endpoint import connect

    async with connect(url) as endpoint:
        return Inspection(endpoint.catalog, lint(endpoint.catalog))


async def inspect_page(url: str, storage_state: StorageState | None = None) -> Inspection:
    async with open_chromium() as chromium, chromium.profile(None, storage_state) as profile:
        responses: list[Response] = []
        profile.on("response", lambda response: responses.append(response))
        tab = await open_page(profile, url)
        catalog, reached = tab.catalog, tab.page.url
        known = await _meta_contents(tab.page, "name=handrail-accept")
        tags = await _meta_contents(tab.page, "http-equiv=origin-trial i")
        headers = await _trial_headers(tab.page, responses)
    found = check_tokens(headers, tags) + lint(catalog)
    # A page may own up to a warning that it cannot fix, such as a name that others rely on.
    accepted = [
        each
        for each in found
        if each.severity == "warning" and f"{each.rule} {each.tool}".strip() in known
    ]
    findings = [each for each in found if each not in accepted]
    return Inspection(catalog, findings, accepted, redirected_to(url, reached))


async def _meta_contents(page: Page, attribute: str) -> list[str]:
    reading = page.locator(f"meta[{attribute}]").evaluate_all("tags => tags.map(t => t.content)")
    with suppress(Error, TimeoutError):  # The page may be between documents, or frozen.
        return list(await asyncio.wait_for(reading, _FROZEN_AFTER))
    return []


async def _trial_headers(page: Page, responses: list[Response]) -> list[str]:
    """Those of the document that is shown, and not of one that led to it."""
    for response in reversed(responses):
        with suppress(Error):  # A pop-up's first request has no frame.
            if response.request.is_navigation_request() and response.frame is page.main_frame:
                return await response.header_values("origin-trial")
    return []
