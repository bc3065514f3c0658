"""`handrail inspect`: read the catalog of a page or a remote endpoint, and lint it."""

from dataclasses import dataclass

from playwright.async_api import BrowserContext

from handrail_lab.chromium import open_chromium
from handrail_lab.lint import Finding, lint
from handrail_lab.tab import Tab
from handrail_lab.tools import Tool

# Pages often register their tools once a framework has started, after `load`.
FIRST_TOOL_WAIT = 3.0
_MORE_TOOLS_WAIT = 0.4


@dataclass(frozen=True)
class Inspection:
    catalog: list[Tool]
    findings: list[Finding]
    accepted: list[Finding]


async def open_page(profile: BrowserContext, url: str) -> Tab:
    tab = await Tab.open(profile)
    await tab.goto(url)
    if await tab.wait_for_tools(FIRST_TOOL_WAIT):
        await tab.settle(_MORE_TOOLS_WAIT)
    return tab


async def inspect_endpoint(url: str) -> Inspection:
    # The SDK takes seconds to import, which a page should not pay for.
    from handrail_lab.endpoint import connect

    async with connect(url) as endpoint:
        return Inspection(endpoint.catalog, lint(endpoint.catalog), [])


async def inspect_page(url: str) -> Inspection:
    async with open_chromium() as chromium, chromium.profile() as profile:
        tab = await open_page(profile, url)
        tags = await tab.page.locator("meta[name=handrail-accept]").all()
        known = {await tag.get_attribute("content") for tag in tags}
        catalog = tab.catalog
    found = lint(catalog)
    # A page may own up to a warning that it cannot fix, such as a name that others rely on.
    accepted = [f for f in found if f.severity == "warning" and f"{f.rule} {f.tool}" in known]
    return Inspection(catalog, [f for f in found if f not in accepted], accepted)
