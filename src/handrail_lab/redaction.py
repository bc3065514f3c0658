"""Keeping cookies, tokens and intents out of evidence, screenshots included."""

import asyncio
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from playwright.async_api import Error, Locator, Page, Request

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
        shown = "|".join([_SECRET_IN_URL.pattern, *map(re.escape, self._values)])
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
        for secret in sorted(self._values, key=len, reverse=True):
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

    def _add_named(self, name: str, value: Any) -> None:
        if _is_secret(name, value):
            self._add(value)

    def _add(self, value: str) -> None:
        if len(value) >= _SHORTEST:
            self._values |= {value, quote(value, safe=""), unquote(value)}


def _is_secret(name: str, value: Any) -> bool:
    return isinstance(value, str) and _SECRET_NAME.search(name) is not None
