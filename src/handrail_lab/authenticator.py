"""Chromium's virtual authenticator, as the person's device and as the lack of one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page


class Authenticator:
    """The person's. It keeps its passkeys for one attempt, and is absent between their steps."""

    def __init__(self) -> None:
        self._passkeys: list[dict[str, Any]] = []

    @asynccontextmanager
    async def at_hand(self, page: Page) -> AsyncIterator[None]:
        async with _attached(page, verifies=True) as (devtools, device):
            for passkey in self._passkeys:
                await devtools.send("WebAuthn.addCredential", {**device, "credential": passkey})
            yield
            self._passkeys = (await devtools.send("WebAuthn.getCredentials", device))["credentials"]


@asynccontextmanager
async def without_passkeys(page: Page) -> AsyncIterator[None]:
    """A prompt for a passkey is turned down at once, where a real one would wait for minutes."""
    async with _attached(page, verifies=False):
        yield


@asynccontextmanager
async def _attached(page: Page, verifies: bool) -> AsyncIterator[tuple[CDPSession, dict[str, Any]]]:
    options = {
        "protocol": "ctap2",
        "transport": "internal",
        "hasResidentKey": True,
        "hasUserVerification": True,
        "isUserVerified": verifies,
    }
    devtools = await page.context.new_cdp_session(page)
    try:
        await devtools.send("WebAuthn.enable")
        device = await devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})
        yield devtools, device
    finally:
        with suppress(Error):  # The page may be gone, and the device with it.
            await devtools.send("WebAuthn.disable")
            await devtools.detach()
