"""Keeping cookies, tokens and intents out of evidence, screenshots included."""

import asyncio
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from playwright.async_api import Error, Locator, Page, Request, StorageState

from handrail_lab.addresses import TOKEN_VARIABLE

HIDDEN = "[redacted]"

_SECRET_WORD = (
    r"(?:token|csrf|xsrf|secret|password|cookie|authorization|api[-_]?key|session[-_]?(?:id)?)"
)
_SECRET_NAME = re.compile(rf"(?:^intent|{_SECRET_WORD})$", re.IGNORECASE)
# The group is what stays. `b` is Handrail's signed binding, and the paths its private links.
_SECRET_IN_URL = re.compile(
    r"(/(?:manage|waiting|sign-in)/(?=[\w.~%-]{16})"
    rf"|[?&#](?:b|intent|key|sig|signature|[\w-]*{_SECRET_WORD})=)"
    r"[^\s&#\"'<>\\]+",
    re.IGNORECASE,
)
_CREDENTIALS_IN_URL = re.compile(r"(?<=://)[^\s/@]+(?=@)")
# Anything shorter is a preference such as a language, and hiding it would garble other text.
_SHORTEST = 8
# Storage also holds settings, such as "timeline" or "/settings/profile", which are no one's secret.
_PREFERENCE = re.compile(r"[A-Za-z]{1,12}|(?:https?://[\w.:-]+)?(?:/[a-z_-]*)*")
# Inside a stored object only what could be a credential is hidden: the rest is the page's content.
_CREDENTIAL = re.compile(r"[!-~]{16,}")
# A stored value may be longer than a browser lets a pattern be, and its start will find it.
_LONGEST_SOUGHT = 100

_NAMED_VALUES = """() => {
  const pairs = [...document.querySelectorAll("input, meta[name]")].map((element) => [
    element.type === "password" ? "password" : element.name, element.value ?? element.content]);
  try {
    pairs.push(...Object.entries(localStorage), ...Object.entries(sessionStorage));
    pairs.push(["csrf", JSON.parse(document.getElementById("handrail-manifest").text).csrf]);
  } catch {}
  return pairs;
}"""


class Secrets:
    """The secrets that one attempt has come across."""

    def __init__(self) -> None:
        self._values: set[str] = set()
        for name, value in os.environ.items():
            if name.endswith("_API_KEY") or name == TOKEN_VARIABLE:
                self._add(value.strip())

    def learn(self, values: Iterable[str]) -> None:
        for value in values:
            self._add(value)

    async def learn_from_page(self, page: Page) -> None:
        for cookie in await page.context.cookies():
            self._add(cookie["value"])
        with suppress(Error, TimeoutError):  # The page may be between documents, or frozen.
            for name, value in await asyncio.wait_for(page.evaluate(_NAMED_VALUES), 10):
                self._add_named(name, value)

    def learn_from_state(self, state: StorageState | None) -> None:
        """Everything that a saved sign-in holds, whatever it is named."""
        if state is None:
            return
        for cookie in state["cookies"]:
            self._add(cookie["value"])
            self._learn_stored(cookie["name"], unquote(cookie["value"]))
        origins: list[Any] = state["origins"]
        for origin in origins:
            for entry in origin["localStorage"]:
                self._learn_stored(entry["name"], entry["value"])
            for database in origin.get("indexedDB", []):
                for store in database["stores"]:
                    for record in store["records"]:
                        value = record.get("value", record.get("valueEncoded"))
                        self._learn_stored(str(record.get("key", "")), value)

    def learn_from_request(self, request: Request) -> None:
        for name, value in request.headers.items():
            self._add_named(name, value.removeprefix("Bearer "))

    def scrub(self, value: Any) -> Any:
        """A copy of a JSON value without the secrets."""
        self._learn_from_json(value)
        return self._scrub(value)

    async def masks(self, page: Page, results: Any) -> list[Locator]:
        """What a screenshot must paint over, given the results that the page may be showing."""
        await self.learn_from_page(page)
        self._learn_from_json(results)
        starts = {re.escape(value[:_LONGEST_SOUGHT]) for value in self._values}
        shown = "|".join([_SECRET_IN_URL.pattern, *starts])
        masks = []
        for frame in page.frames:
            masks.append(frame.get_by_text(re.compile(shown, re.IGNORECASE)))
            masks.append(frame.locator("[data-private]"))
            fields = frame.locator("input, textarea")
            values = await fields.evaluate_all("fields => fields.map((field) => field.value)")
            masks += [
                fields.nth(i) for i, value in enumerate(values) if self._scrub(value) != value
            ]
        return masks

    def _scrub(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                self._scrub(key): HIDDEN if _is_secret(key, item) else self._scrub(item)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self._scrub(item) for item in value]
        if not isinstance(value, str):
            return value
        present = [secret for secret in self._values if secret in value]
        for secret in sorted(present, key=len, reverse=True):
            value = value.replace(secret, HIDDEN)
        return _SECRET_IN_URL.sub(rf"\1{HIDDEN}", _CREDENTIALS_IN_URL.sub(HIDDEN, value))

    def _learn_from_json(self, value: Any) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                self._add_named(key, item)
                self._learn_from_json(item)
        elif isinstance(value, list | tuple):
            for item in value:
                self._learn_from_json(item)

    def _learn_stored(self, name: str, value: Any, *, nested: bool = False) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                self._learn_stored(key, item, nested=True)
        elif isinstance(value, list):
            for item in value:
                self._learn_stored(name, item, nested=True)
        elif isinstance(value, str):
            bare = value.removeprefix("Bearer ")
            could_be_secret = not nested or _CREDENTIAL.fullmatch(bare)
            if _is_secret(name, bare) or (could_be_secret and not _PREFERENCE.fullmatch(bare)):
                self._add(bare)
            # Storage holds only text, so pages keep their objects in it as JSON.
            if value.startswith(("{", "[", '"')):
                with suppress(ValueError, RecursionError):
                    self._learn_stored(name, json.loads(value), nested=nested)

    def _add_named(self, name: str, value: Any) -> None:
        if _is_secret(name, value):
            self._add(value)

    def _add(self, value: str) -> None:
        if len(value) >= _SHORTEST:
            self._values |= {value, quote(value, safe="", errors="replace"), unquote(value)}


def _is_secret(name: str, value: Any) -> bool:
    return isinstance(value, str) and _SECRET_NAME.search(name) is not None
