"""One Chromium process that hands out new, empty profiles."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from handrail_lab.chromium import LAUNCH_ARGS, find_chromium
from handrail_lab.errors import LabError, first_line

STEP_TIMEOUT_MS = 10_000
LOAD_TIMEOUT_MS = 30_000


class Chromium:
    def __init__(self, playwright: Playwright, browser: Browser, headless: bool) -> None:
        self.playwright = playwright
        self.version = f"Chromium {browser.version}"
        self._browser = browser
        self._headless = headless

    @asynccontextmanager
    async def profile(self, locale: str | None = None) -> AsyncIterator[BrowserContext]:
        """A profile that shares no cookie, storage or cache with any other."""
        if not self._browser.is_connected():
            self._browser = await _launch(self.playwright, self._headless)
        context = await self._browser.new_context(
            locale=locale,
            viewport={"width": 1200, "height": 900} if self._headless else None,
            no_viewport=not self._headless,
            # Screenshots should show where things end up, not a frame of a transition.
            reduced_motion="reduce" if self._headless else None,
        )
        context.set_default_timeout(STEP_TIMEOUT_MS)
        context.set_default_navigation_timeout(LOAD_TIMEOUT_MS)
        try:
            yield context
        finally:
            with suppress(Error):
                await context.close()


@asynccontextmanager
async def open_chromium(headless: bool = True) -> AsyncIterator[Chromium]:
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not headless and sys.platform == "linux" and not has_display:
        raise LabError("There is no display to show the browser on. Set DISPLAY or add --headless.")
    # Leaving this block ends every browser that it started.
    async with async_playwright() as playwright:
        yield Chromium(playwright, await _launch(playwright, headless), headless)


async def _launch(playwright: Playwright, headless: bool) -> Browser:
    executable = find_chromium()
    try:
        return await playwright.chromium.launch(
            executable_path=executable, args=LAUNCH_ARGS, headless=headless
        )
    except Error as error:
        raise LabError(
            f"The browser {executable} did not start ({first_line(error)}). "
            "Set HANDRAIL_BROWSER to a Chromium or Chrome that does."
        ) from error
