"""Playing a case's steps in the browser: the set-up, the faults and the person's own part."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import Error, Route

from handrail_lab.authenticator import Authenticator
from handrail_lab.cases import steps
from handrail_lab.cases.case import Case
from handrail_lab.cases.examples import example
from handrail_lab.cases.matchers import compile_pattern, matches
from handrail_lab.errors import LabError, first_line
from handrail_lab.grading import Check, checked
from handrail_lab.network import Network, path_matches
from handrail_lab.observation import parse_body
from handrail_lab.tab import Tab
from handrail_lab.text import as_json
from handrail_lab.tools import ToolCall, ToolSource

_LONGEST_STEP = 60
_RESEND = """async ([url, method, headers, bytes]) => {
  const response = await fetch(url, {method, headers, body: new Uint8Array(bytes)});
  return [response.status, await response.text()];
}"""


def decision_button(decision: str) -> str:
    return f"button[name=decision][value={decision}]"


class Unique:
    """What `{unique}` stands for in one attempt. It keeps apart those whose data is not reset."""

    def __init__(self) -> None:
        self._text = secrets.token_hex(4)

    def fill(self, value: Any) -> Any:
        """A copy of a JSON value with `{unique}` replaced."""
        if isinstance(value, dict):
            return {self.fill(key): self.fill(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.fill(item) for item in value]
        return value.replace("{unique}", self._text) if isinstance(value, str) else value

    def fill_case(self, case: Case) -> Case:
        """Only a case graded by outcome: to any other, the word is its own outside `fill` steps."""
        if case.grade != "outcome":
            return case
        return Case.model_validate(self.fill(case.as_written()))


class Stage:
    def __init__(
        self,
        base_url: str,
        network: Network,
        call_timeout: float,
        unique: Unique,
        endpoint: ToolSource | None,
    ) -> None:
        self.calls: list[ToolCall] = []
        self.checks: list[Check] = []
        self._base_url = base_url
        self._network = network
        self._call_timeout = call_timeout
        self._unique = unique
        self._endpoint = endpoint
        self._authenticator = Authenticator()

    async def play(self, tab: Tab, script: Sequence[steps.Step]) -> None:
        for step in script:
            try:
                # Most steps have a shorter limit of their own; this one is for a frozen page.
                await asyncio.wait_for(self._play(tab, step), self._call_timeout + _LONGEST_STEP)
            except (Error, LabError, TimeoutError) as error:
                failed = as_json(step.as_written())
                raise LabError(f"The step {failed} failed: {first_line(error)}") from error

    async def _play(self, tab: Tab, step: steps.Step) -> None:
        page = tab.page
        match step:
            case steps.Goto():
                await tab.goto(urljoin(self._base_url, step.goto))
            case steps.Click():
                await page.locator(step.click).filter(visible=True).first.click()
                await tab.settle()
            case steps.Fill():
                for selector, value in step.fill.items():
                    await page.locator(selector).fill(self._unique.fill(value))
            case steps.Press():
                await page.keyboard.press(step.press)
                await tab.settle()
            case steps.Decide():
                button = page.locator(decision_button(step.decide))
                async with page.expect_response(lambda r: self._network.is_decision(r.request)):
                    await button.filter(visible=True).click()
                await tab.settle()
            case steps.Replay():
                await self._replay(tab, step)
            case steps.CallTool():
                await self._call(self._endpoint or tab, step)
            case steps.OtherTab():
                other = await Tab.open(page.context)
                await self.play(other, step.other_tab)
                await other.page.close()
            case steps.WithPasskey():
                async with self._authenticator.at_hand(page):
                    await self.play(tab, step.with_passkey)
            case steps.OpenLinks() | steps.AgentClicks():
                raise LabError(
                    "it belongs directly in person.during or person.afterwards, or a turn's steps"
                )
            case steps.FailNext():
                await _fail_next(tab, step)
            case steps.SpoilCookies():
                await _spoil_cookies(tab, step)

    async def _call(self, tools: ToolSource, step: steps.CallTool) -> None:
        await tools.wait_for_tools(self._call_timeout, step.call)
        arguments = example(step.input, None, self.calls)
        call = await tools.call(step.call, arguments, self._call_timeout)
        self.calls.append(call)
        if call.failed:
            raise LabError(as_json(call.reply))

    async def _replay(self, tab: Tab, step: steps.Replay) -> None:
        commits = self._network.commits()
        if not commits:
            raise LabError("no commit has been sent")
        request = commits[-1].request
        body = list(request.post_data_buffer or b"")
        status, text = await tab.page.evaluate(
            _RESEND, [request.url, request.method, request.headers, body]
        )
        holds = matches(step.replay, {"status": status, "body": parse_body(text)})
        message = f"The replayed commit was answered {status}, expected {as_json(step.replay)}."
        self.checks.append(checked("network", holds, message, "human_confirmation"))


async def _fail_next(tab: Tab, step: steps.FailNext) -> None:
    async def answer(route: Route) -> None:
        await route.fulfill(
            status=step.status, body=as_json(step.body), content_type="application/json"
        )

    await tab.page.route(lambda url: path_matches(step.fail_next, url), answer, times=step.times)


async def _spoil_cookies(tab: Tab, step: steps.SpoilCookies) -> None:
    profile, name = tab.page.context, compile_pattern(step.spoil_cookies)
    spoiled: Any = [
        {**cookie, "value": cookie["value"][::-1]}
        for cookie in await profile.cookies()
        if name.search(cookie["name"])
    ]
    if not spoiled:
        raise LabError("there is no such cookie")
    await profile.add_cookies(spoiled)
