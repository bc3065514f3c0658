"""One attempt at one case: set the stage, run the agent's loop, let the person act, look."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from playwright.async_api import Error

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Case, Expectations, flatten
from handrail_lab.cases.steps import OpenLinks, Step
from handrail_lab.chromium import Chromium
from handrail_lab.errors import LabError, first_line
from handrail_lab.grading import Check, first_failure, grade_trace, off_catalog, unproven
from handrail_lab.inspection import FIRST_TOOL_WAIT
from handrail_lab.journal import Journal
from handrail_lab.links import handed_over, links_in, private_values
from handrail_lab.network import HANDRAIL_COMMIT_PATH, Actor, Network
from handrail_lab.observation import Server, ServerAnswer, check_page, check_server
from handrail_lab.sites import SiteUnderTest
from handrail_lab.stage import Stage, Unique
from handrail_lab.tab import Tab
from handrail_lab.tools import ToolCall, ToolSource

if TYPE_CHECKING:
    from handrail_lab.endpoint import Endpoint

_DIALOG = "dialog[open], [role=dialog], [role=alertdialog]"
_HANDRAIL_PAGE = "html:has(#handrail-manifest, .handrail-summary)"
# A page may register its next tool a moment after the call that leads to it.
_NEXT_TOOL_WAIT = 1.0
# How long an open summary is watched for committing by itself.
_LEFT_ALONE = 0.4
_FROZEN_AFTER = 10.0
_NOT_REACHED = "The attempt failed before the outcome of the person's steps was checked."


@dataclass(frozen=True)
class Limits:
    steps: int = 12
    seconds: float = 180
    call_seconds: float = 30


async def attempt(
    case: Case,
    agent: Agent,
    site: SiteUnderTest,
    chromium: Chromium,
    limits: Limits,
    screenshots: bool,
) -> Journal:
    """Never raises for a fault of the page, the agent or the rig: the journal tells of it."""
    unique = Unique()
    case = unique.fill_case(case)
    journal = Journal(screenshots, case.prompt)
    try:
        site.reset()
        async with chromium.profile(case.locale) as profile, _connect(site) as endpoint:
            profile.on("request", lambda request: journal.secrets.learn_from_request(request))
            network = Network(profile, case.commit_path)
            server = Server(site, chromium.playwright, profile)
            tab = await Tab.open(profile)
            current = _Attempt(case, agent, limits, tab, endpoint, network, server, journal, unique)
            try:
                await current.run()
            finally:
                journal.checks += network.check_commits()
                await current.tear_down()
                journal.requests = [sent.to_json() for sent in network.sent]
    except (LabError, Error) as error:
        journal.error = first_line(error)
        # What the agent had already done wrong is not excused by the rig failing later.
        journal.checks += [
            each for each in off_catalog(journal.calls) if each not in journal.checks
        ]
    finally:
        agent.end()
    return journal


def _connect(site: SiteUnderTest) -> AbstractAsyncContextManager["Endpoint | None"]:
    if not site.remote:
        return nullcontext()
    # The SDK takes seconds to import, which a page's cases should not pay for.
    from handrail_lab.endpoint import connect

    return connect(site.url)


@dataclass
class _Attempt:
    case: Case
    agent: Agent
    limits: Limits
    tab: Tab
    # With one, the agent's calls go there, and the tab is the person's alone.
    endpoint: "Endpoint | None"
    network: Network
    server: Server
    journal: Journal
    unique: Unique

    def __post_init__(self) -> None:
        self._stage = Stage(
            self.server.site.url, self.network, self.limits.call_seconds, self.unique, self.endpoint
        )
        self._tools: ToolSource = self.endpoint or self.tab
        self._opened: set[str] = set()
        self.network.sees_the_agent = self.endpoint is None
        self._during = dict(self.case.person.during)

    async def run(self) -> None:
        case, journal = self.case, self.journal
        await self._set_up()
        before = await self._read("before", case.expect)
        before_person = await self._read("before", case.person.expect)

        self.network.actor = "agent"
        unfinished = await self._converse()
        self._tools.on_catalog_change = lambda: None
        if await self._shows(_DIALOG):
            await self.tab.settle(_LEFT_ALONE)
        journal.checks += grade_trace(case, journal.calls, self._stage.calls) + unfinished
        await self._look("after", case.expect, before, "agent")

        # The person does not confirm what a failed attempt has left on the screen.
        if case.person.afterwards and not first_failure(journal.checks):
            await self._person_plays(case.person.afterwards)
        if case.person.acts:
            if first_failure(journal.checks):
                layers = case.person.expect.layers
                journal.checks += [Check(layer, "unobserved", _NOT_REACHED) for layer in layers]
            else:
                await self._look("afterPerson", case.person.expect, before_person, "person")
        journal.checks += self._stage.checks
        journal.error = unproven(case, journal.checks)

    async def tear_down(self) -> None:
        """Whatever the verdict, unless the lab puts the site's data back itself."""
        if self.server.site.pristine:
            return
        self.network.actor = "setup"
        try:
            await self._stage.play(self.tab, self.case.teardown)
        except LabError as error:
            self.journal.error = f"The teardown was not finished. {error}"

    async def _set_up(self) -> None:
        case, tab = self.case, self.tab
        await self._stage.play(tab, case.setup)
        if case.start_path or not self.endpoint:
            await tab.goto(urljoin(self.server.site.url, case.start_path))
        if not await self._tools.wait_for_tools(FIRST_TOOL_WAIT) and case.needs_tools:
            if self.endpoint:
                raise LabError(f"{self.endpoint.url} offers no tools.")
            raise LabError(f"{tab.page.url} offers no WebMCP tools.")
        await self._recognise_handrail()
        await self.journal.secrets.learn_from_page(tab.page)
        await self._stage.play(tab, case.after_load)
        steps = [step.as_written() for step in (*case.setup, *case.after_load)]
        await self._note_with_catalog("setup", steps=steps)

    async def _recognise_handrail(self) -> None:
        if not self.network.commit_path and await self._shows(_HANDRAIL_PAGE):
            self.network.commit_path = HANDRAIL_COMMIT_PATH

    async def _shows(self, selector: str) -> bool:
        visible = self.tab.page.locator(selector).filter(visible=True)
        try:
            return await asyncio.wait_for(visible.count(), _FROZEN_AFTER) > 0
        except (TimeoutError, Error):
            return False

    async def _converse(self) -> list[Check]:
        """The one loop. Returns a failed check if the agent ran into a limit."""
        seconds = self.limits.seconds
        steps = max(self.limits.steps, len(list(flatten(self.case.expected))))
        try:
            await asyncio.wait_for(self.agent.begin(self.case, self._view()), seconds)
        except TimeoutError:
            raise LabError(f"No agent took the case within {seconds:g} s.") from None
        self._tools.on_catalog_change = lambda: self.agent.notice(self._view())
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while clock() < deadline:
            try:
                async with asyncio.timeout_at(deadline):
                    move = await self.agent.decide(self._view())
            except TimeoutError:
                if not self.agent.answers_for_delay:
                    raise LabError(f"{self.agent.name} gave no answer in {seconds:g} s.") from None
                break
            if isinstance(move, Answer):
                self.journal.answer = move.text
                return []
            if len(self.journal.calls) == steps:
                return [Check("trace", "fail", f"The agent was stopped after {steps} calls.")]
            call = await self._call(move, min(self.limits.call_seconds, deadline - clock()))
            self.journal.calls.append(call)
            self.journal.secrets.learn(private_values(call, self.case.person))
            await self._note_with_catalog("agent", call=call.to_json())
            if self.endpoint and call.name in self._during:
                await self._person_follows(call)
        return [Check("trace", "fail", f"The agent did not finish within {seconds:g} s.")]

    async def _call(self, move: Move, timeout: float) -> ToolCall:
        await self._tools.wait_for_tools(_NEXT_TOOL_WAIT, move.name)
        # A script is written before the attempt's own word is chosen.
        given = self.unique.fill(move.input) if self.case.grade == "outcome" else move.input
        if self.endpoint:
            return await self.endpoint.call(move.name, given, timeout)
        calling = asyncio.create_task(self.tab.call(move.name, given, timeout))
        if move.name in self._during:
            while not calling.done():
                if await self._shows(_DIALOG):
                    await self._person_plays(self._during.pop(move.name), during=move.name)
                    break
                await asyncio.wait([calling], timeout=0.05)
        call = await calling
        if move.name in self._during and not call.failed:
            self._went_ahead(call)
        return call

    async def _person_follows(self, call: ToolCall) -> None:
        """A remote call cannot wait on a page, so the person acts on the link that it gave."""
        steps = self._during[call.name]
        patterns = [step.open_links for step in steps if isinstance(step, OpenLinks)]
        gave_link = any(links_in([call], pattern) for pattern in patterns)
        if call.failed and not gave_link:
            return  # The person's turn is still to come.
        del self._during[call.name]
        if patterns and not gave_link:
            self._went_ahead(call)
        else:
            await self._person_plays(steps)

    def _went_ahead(self, call: ToolCall) -> None:
        message = f"{call.name} finished without asking the person."
        self.journal.checks.append(Check("ui", "fail", message, "human_confirmation"))

    async def _person_plays(self, steps: Sequence[Step], during: str | None = None) -> None:
        # What the page sends as it opens its dialog is not the person's doing.
        await self.tab.settle()
        if during:
            await self.journal.note(self.tab.page, "agent", waiting=during)
        self.network.actor = "person"
        try:
            for step in steps:
                if isinstance(step, OpenLinks):
                    await self._open_links(step)
                else:
                    await self._person_takes(step)
        except LabError as error:
            self.journal.checks.append(Check("ui", "fail", f"The person could not go on. {error}"))
        finally:
            self.network.actor = "agent"

    async def _person_takes(self, step: Step) -> None:
        await self._stage.play(self.tab, [step])
        await self.journal.note(self.tab.page, "person", steps=[step.as_written()])

    async def _open_links(self, step: OpenLinks) -> None:
        found = links_in(self.journal.calls, step.open_links)
        fresh = [link for link in found if link not in self._opened]
        links = handed_over(fresh, self.journal.answer)
        if not links:
            where = "The agent's answer" if fresh else "What the agent was told"
            raise LabError(f"{where} has no new link that matches '{step.open_links}'.")
        self.network.sees_the_agent = True
        for link in links:
            self._opened.add(link)
            # To open a link is not to agree: what its page sends unasked is the agent's doing.
            self.network.actor = "agent"
            await self.tab.goto(link)
            await self.tab.settle(_LEFT_ALONE)
            await self._recognise_handrail()
            self.network.actor = "person"
            await self.journal.note(self.tab.page, "person", steps=[{"openLinks": step.open_links}])
            for each in step.then:
                await self._person_takes(each)

    async def _look(
        self, moment: str, wanted: Expectations, before: list[ServerAnswer], actor: Actor
    ) -> None:
        checks = self.journal.checks
        try:
            checks += await asyncio.wait_for(check_page(self.tab.page, wanted), _FROZEN_AFTER)
        except TimeoutError:
            checks.append(Check("ui", "unobserved", "The page has stopped responding."))
        checks += [self.network.check(each, actor) for each in wanted.network]
        after = await self._read(moment, wanted)
        checks += map(check_server, wanted.server, before, after)

    async def _read(self, moment: str, wanted: Expectations) -> list[ServerAnswer]:
        readings = [await self.server.read(each) for each in wanted.server]
        kept = self.journal.state.setdefault(moment, [])
        written = [reading.to_json() for reading in readings]
        kept += [each for each in written if each not in kept]
        return readings

    def _view(self) -> View:
        url = self.journal.secrets.scrub((self.endpoint or self.tab.page).url)
        instructions = self.endpoint.instructions if self.endpoint else None
        return View(url, self._tools.catalog, tuple(self.journal.calls), instructions)

    async def _note_with_catalog(self, actor: Actor, **what: Any) -> None:
        what["catalog"] = [tool.to_json() for tool in self._tools.catalog]
        if self.endpoint:
            self.journal.note_remote(self.endpoint.url, actor, **what)
        else:
            await self.journal.note(self.tab.page, actor, **what)
