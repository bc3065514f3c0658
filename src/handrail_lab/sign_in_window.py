"""`handrail sign-in`: the person signs in once, and the lab saves what the browser then holds."""

import asyncio
import json
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from playwright.async_api import BrowserContext, Error, Page, StorageState

from handrail_lab.chromium import open_chromium
from handrail_lab.errors import LabError, first_line
from handrail_lab.signing_in import hosts_in, read_storage_state
from handrail_lab.tab import checked_url, opening

_STDIN = 0
_LONGEST_SIGN_IN_MS = 10_000


async def sign_in(url: str, path: Path, headless: bool, say: Callable[[str], None]) -> None:
    checked_url(url)
    _check_target(path)
    async with open_chromium(headless) as chromium, chromium.profile() as profile:
        finished = asyncio.Event()
        _when_windows_close(profile, finished.set)
        if not headless:
            # With no listener Playwright dismisses dialogs, which are the person's.
            profile.on("dialog", lambda _: None)
        page = await profile.new_page()
        await _open(page, url)
        if headless:
            # A link may sign in by script after its page has loaded, and nobody can see when.
            with suppress(Error):  # A page that polls is never idle.
                await page.wait_for_load_state("networkidle", timeout=_LONGEST_SIGN_IN_MS)
            say("Press Enter to save the sign-in.")
        else:
            say("Sign in, in the browser's window. Then press Enter here, or close the window.")
        _when_enter_is_pressed(finished.set, or_input_ends=headless)
        await finished.wait()
        try:
            state = await profile.storage_state(indexed_db=True)
        except Error as error:
            raise LabError(
                f"Nothing was saved: the browser's storage could not be read ({first_line(error)})."
                " Sign in again, and press Enter while the window is open."
            ) from error
    hosts = hosts_in(state)
    if not hosts:
        raise LabError("Nothing was saved: the site set no cookie and stored nothing.")
    _save(state, path.resolve())
    say(f"Saved the cookies and storage of {', '.join(hosts)} in {path}.")
    say("Whoever has that file can act as you. Keep it out of version control.")


def _check_target(path: Path) -> None:
    """Before the person goes to the trouble of signing in."""
    folder = path.resolve().parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise LabError(f"Cannot write {path}: {folder} is not a folder that you can write in.")
    if not path.exists():
        return
    if not path.is_file():
        raise LabError(f"{path} is not a file. Name one, such as sign-in.json.")
    if path.stat().st_size:
        try:
            read_storage_state(path)
        except LabError:
            raise LabError(f"{path} holds something other than a sign-in. Name another.") from None


async def _open(page: Page, url: str) -> None:
    with opening(url):
        # Any status will do: a sign-in form may come with a 401 or a 403.
        await page.goto(url)
        # A new window's keys go to its address bar, which would search the web for a password.
        await page.bring_to_front()


def _when_windows_close(profile: BrowserContext, then: Callable[[], None]) -> None:
    def closed(_: Page) -> None:
        # A provider's pop-up closes while the person is still at work in the first window.
        if not profile.pages:
            then()

    profile.on("page", lambda page: page.on("close", closed))
    profile.on("close", lambda _: then())


def _when_enter_is_pressed(then: Callable[[], None], or_input_ends: bool) -> None:
    loop = asyncio.get_running_loop()

    def wait() -> None:
        # Not `input()`: its lock would stop Python from exiting once the window has been closed.
        with suppress(OSError, RuntimeError):
            if os.read(_STDIN, 1024) or or_input_ends:
                loop.call_soon_threadsafe(then)

    threading.Thread(target=wait, daemon=True).start()


def _save(state: StorageState, path: Path) -> None:
    # A temporary file is its owner's alone from the start, and replaces an older one whole.
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            json.dump(state, file, indent=2)
        os.replace(name, path)
    finally:
        Path(name).unlink(missing_ok=True)
