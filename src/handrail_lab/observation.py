"""Looking at the visible page and at the server's state."""

import asyncio
import hashlib
import json
import math
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.async_api import BrowserContext, Error, Page, Playwright

from handrail_lab.cases.case import Expectations, ServerCheck, UiCheck
from handrail_lab.cases.matchers import compile_pattern, matches
from handrail_lab.errors import LabError, first_line
from handrail_lab.grading import Check, checked
from handrail_lab.sites import SiteUnderTest
from handrail_lab.text import as_json

# A page may draw a moment after its tool has answered.
_DRAW_TIME = 2.0
_SHOWN = """elements => elements
  .filter((element) => element.checkVisibility({opacityProperty: true}))
  .map((element) => [element.innerText ?? element.textContent, element.value ?? null])"""


async def check_page(page: Page, wanted: Expectations) -> list[Check]:
    clock = asyncio.get_running_loop().time
    deadline = clock() + _DRAW_TIME
    while True:
        checks = [await _check_elements(page, each) for each in wanted.ui]
        if wanted.url:
            checks.append(_check_address(page, wanted.url))
        if all(check.status == "pass" for check in checks) or clock() > deadline:
            return checks
        await asyncio.sleep(0.1)


def _check_address(page: Page, wanted: Any) -> Check:
    address = urlsplit(page.url)._replace(scheme="", netloc="").geturl()
    message = f"The address is {address} and should be {as_json(wanted)}."
    return checked("ui", matches(wanted, address), message)


async def _check_elements(page: Page, wanted: UiCheck) -> Check:
    shown = await page.locator(wanted.selector).filter(visible=True).evaluate_all(_SHOWN)
    count = sum(
        (wanted.text or "") in text and (not wanted.states("value") or matches(wanted.value, value))
        for text, value in shown
    )
    subject = wanted.selector
    if wanted.text:
        subject += f" with the text {as_json(wanted.text)}"
    if wanted.states("value"):
        subject += f" with the value {as_json(wanted.value)}"
    message = f"{subject}: {count} visible, expected {as_json(wanted.count)}."
    return checked("ui", matches(wanted.count, count), message)


def parse_body(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class ServerAnswer:
    """What the server said to one question, or why it could not be asked."""

    question: str
    value: Any = None
    problem: str | None = None
    is_page: bool = False

    @property
    def kept(self) -> Any:
        # A whole page is full of tokens, so evidence holds its digest.
        if self.is_page:
            return f"text with SHA-256 {hashlib.sha256(self.value.encode()).hexdigest()}"
        return self.value

    def to_json(self) -> dict[str, Any]:
        answer = {"unobserved": self.problem} if self.problem else {"value": self.kept}
        return {"question": self.question, **answer}


@dataclass(frozen=True)
class Server:
    site: SiteUnderTest
    playwright: Playwright
    profile: BrowserContext

    async def read(self, wanted: ServerCheck) -> ServerAnswer:
        question = wanted.sql or f"GET {wanted.get} {wanted.find or ''}".strip()
        try:
            if wanted.sql:
                return ServerAnswer(question, self.site.query(wanted.sql))
            text = await self._get(urljoin(self.site.url, wanted.get))
        except (LabError, Error) as error:
            return ServerAnswer(question, problem=first_line(error))
        if wanted.find:
            found = compile_pattern(wanted.find).finditer(text)
            return ServerAnswer(question, [match[1 if match.re.groups else 0] for match in found])
        value = parse_body(text)
        return ServerAnswer(question, value, is_page=value is text)

    async def _get(self, url: str) -> str:
        # A copy of the cookies: looking must not renew or replace the page's own session.
        cookies: Any = await self.profile.cookies()
        client = await self.playwright.request.new_context(
            storage_state={"cookies": cookies, "origins": []}
        )
        try:
            response = await client.get(url)
            if not response.ok:
                raise LabError(f"the server answered {response.status}")
            return (await response.body()).decode(errors="replace")
        finally:
            await client.dispose()


def check_server(wanted: ServerCheck, before: ServerAnswer, now: ServerAnswer) -> Check:
    problem = now.problem or (before.problem if wanted.looks_back else None)
    if problem:
        return Check("server", "unobserved", f"{now.question}: {problem}.")
    found = f"{now.question}: {as_json(now.kept)}"
    if wanted.unchanged and now.value != before.value:
        return Check("server", "fail", f"{found}, but before it was {as_json(before.kept)}.")
    if wanted.changed_by is not None:
        found += f" (before: {as_json(before.kept)})"
        if not _changed_by(wanted.changed_by, before.value, now.value):
            return Check("server", "fail", f"{found}, expected a change of {wanted.changed_by:g}.")
    if not wanted.states("equals"):
        return Check("server", "pass", f"{found}, as before." if wanted.unchanged else f"{found}.")
    message = f"{found}, expected {as_json(wanted.equals)}."
    return checked("server", matches(wanted.equals, now.value), message)


def _changed_by(amount: float, before: Any, now: Any) -> bool:
    are_numbers = all(isinstance(value, int | float) for value in (before, now))
    return are_numbers and math.isclose(now - before, amount)
