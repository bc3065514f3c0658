"""Chromium with its native WebMCP on: where it is, and one process that hands out profiles."""

import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import (
    Browser,
    BrowserContext,
    Error,
    Playwright,
    StorageState,
    async_playwright,
)

from handrail_lab.errors import LabError, first_line

_STEP_TIMEOUT_MS = 10_000
_LOAD_TIMEOUT_MS = 30_000

_FEATURES_OFF = (
    # Every new window renders the address bar's pop-ups: a third of the cost of a new profile.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    # Chromium heeds only the last --disable-features, so Playwright's own must be named again.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
)

LAUNCH_ARGS: list[str] = [
    "--enable-features=WebMCP",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

_CANDIDATES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def find_chromium() -> str:
    """The executable that HANDRAIL_BROWSER names, or else the system's Chromium or Chrome."""
    named = os.environ.get("HANDRAIL_BROWSER")
    for candidate in [named] if named else _CANDIDATES:
        found = shutil.which(candidate)
        if found:
            return found
    if named:
        raise LabError(f"HANDRAIL_BROWSER is '{named}', which is not an executable.")
    raise LabError("No Chromium or Chrome found. Install one, or set HANDRAIL_BROWSER to its path.")


class Chromium:
    def __init__(self, playwright: Playwright, browser: Browser, headless: bool) -> None:
        self.playwright = playwright
        self.version = f"Chromium {browser.version}"
        self._browser = browser
        self._headless = headless

    @asynccontextmanager
    async def profile(
        self, locale: str | None = None, storage_state: StorageState | None = None
    ) -> AsyncIterator[BrowserContext]:
        """A profile that shares no cookie, storage or cache with any other."""
        if not self._browser.is_connected():
            self._browser = await _launch(self.playwright, self._headless)
        try:
            context = await self._browser.new_context(
                locale=locale,
                storage_state=storage_state,
                viewport={"width": 1200, "height": 900} if self._headless else None,
                no_viewport=not self._headless,
                # Screenshots should show where things end up, not a frame of a transition.
                reduced_motion="reduce" if self._headless else None,
            )
        except Error as error:
            if storage_state is None:
                raise
            # Playwright may put the cause on the line after a heading.
            lines = str(error).removeprefix("Browser.new_context: ").splitlines()
            cause = " ".join(lines[:2]).strip()
            raise LabError(f"The browser refused the storage state: {cause}") from error
        context.set_default_timeout(_STEP_TIMEOUT_MS)
        context.set_default_navigation_timeout(_LOAD_TIMEOUT_MS)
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
