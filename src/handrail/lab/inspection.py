"""`handrail inspect`: open a page and read its catalog."""

from playwright.async_api import BrowserContext

from handrail.lab.browser import open_chromium
from handrail.lab.tab import Tab
from handrail.lab.tools import Tool

# Pages often register their tools once a framework has started, after `load`.
FIRST_TOOL_WAIT = 3.0
_MORE_TOOLS_WAIT = 0.4


async def open_page(profile: BrowserContext, url: str) -> Tab:
    tab = await Tab.open(profile)
    await tab.goto(url)
    if await tab.wait_for_tools(FIRST_TOOL_WAIT):
        await tab.settle(_MORE_TOOLS_WAIT)
    return tab


async def read_catalog(url: str) -> list[Tool]:
    async with open_chromium() as chromium, chromium.profile() as profile:
        return (await open_page(profile, url)).catalog
