"""The one loop that drives every kind of agent through a turn, from the request to its answer."""

import asyncio
from dataclasses import dataclass
from typing import Any

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Case, Said, flatten
from handrail_lab.cases.steps import OpenLinks, Step
from handrail_lab.errors import LabError
from handrail_lab.grading import Check
from handrail_lab.journal import TurnRecord
from handrail_lab.links import links_in, private_values
from handrail_lab.person import StandIn
from handrail_lab.scene import Scene
from handrail_lab.stage import Unique
from handrail_lab.tools import ToolCall

# A page may register its next tool a moment after the call that leads to it.
_NEXT_TOOL_WAIT = 1.0


@dataclass(frozen=True)
class Limits:
    """For each turn."""

    steps: int = 12
    seconds: float = 180
    call_seconds: float = 30


class AgentLoop:
    def __init__(
        self, case: Case, agent: Agent, limits: Limits, scene: Scene, person: StandIn, word: Unique
    ) -> None:
        self._case = case
        self._agent = agent
        self._limits = limits
        self._scene = scene
        self._journal = scene.journal
        self._person = person
        self._word = word
        # By tool: the person's steps that this turn has yet to play.
        self._during: dict[str, list[Step]] = {}

    async def run(self, turn: Case, exchange: TurnRecord) -> list[Check]:
        """Fills in `exchange`. Returns a failed check if the agent ran into a limit."""
        agent, tools = self._agent, self._scene.tools
        self._during = dict(turn.person.during)
        if turn is self._case:
            await self._begin()
        else:
            said = [message for message in turn.messages if isinstance(message, Said)]
            await agent.hear(said, self._view())
        tools.on_catalog_change = lambda: agent.notice(self._view())
        try:
            with self._journal.cost.measuring(lambda: agent.tokens):
                return await self._until_answered(turn, exchange)
        finally:
            tools.on_catalog_change = lambda: None

    async def _begin(self) -> None:
        seconds = self._limits.seconds
        try:
            await asyncio.wait_for(self._agent.begin(self._case, self._view()), seconds)
        except TimeoutError:
            raise LabError(f"No agent took the case within {seconds:g} s.") from None

    async def _until_answered(self, turn: Case, exchange: TurnRecord) -> list[Check]:
        agent, limits, seconds = self._agent, self._limits, self._limits.seconds
        steps = max(limits.steps, len(list(flatten(turn.expected))))
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while clock() < deadline:
            view = self._view()
            self._journal.cost.count_catalog(view.catalog)
            try:
                async with asyncio.timeout_at(deadline):
                    move = await agent.decide(view)
            except TimeoutError:
                if not agent.answers_for_delay:
                    late = f"{agent.name} gave no answer in {seconds:g} s. {agent.delay}"
                    raise LabError(late.strip()) from None
                break
            if isinstance(move, Answer):
                exchange.answer = self._journal.answer = self._filled(move.text)
                return []
            if len(exchange.calls) == steps:
                return [Check("trace", "fail", f"The agent was stopped after {steps} calls.")]
            call = await self._call(move, min(limits.call_seconds, deadline - clock()))
            exchange.calls.append(call)
            with self._journal.cost.paused():
                await self._after(call)
        return [Check("trace", "fail", f"The agent did not finish within {seconds:g} s.")]

    async def _call(self, move: Move, timeout: float) -> ToolCall:
        scene = self._scene
        await scene.tools.wait_for_tools(_NEXT_TOOL_WAIT, move.name)
        given = self._filled(move.input)
        if scene.endpoint:
            return await scene.endpoint.call(move.name, given, timeout)
        awaits_person = move.name in self._during
        calling = asyncio.create_task(scene.tab.call(move.name, given, timeout, awaits_person))
        if awaits_person:
            while not calling.done():
                if await scene.shows_dialog():
                    with self._journal.cost.paused():
                        await self._person.play(self._during.pop(move.name), waiting=move.name)
                    break
                await asyncio.wait([calling], timeout=0.05)
        call = await calling
        if move.name in self._during and not call.failed:
            self._went_ahead(call)
        return call

    async def _after(self, call: ToolCall) -> None:
        journal = self._journal
        journal.calls.append(call)
        journal.cost.count_call(call)
        journal.secrets.learn(private_values(call, self._case))
        await self._scene.note_with_catalog("agent", call=call.to_json())
        if self._scene.endpoint and call.name in self._during:
            await self._person_follows(call)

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
            await self._person.play(steps)

    def _went_ahead(self, call: ToolCall) -> None:
        message = f"{call.name} finished without asking the person."
        self._journal.checks.append(Check("ui", "fail", message, "human_confirmation"))

    def _filled(self, value: Any) -> Any:
        """A script is written before the attempt's own word is chosen."""
        return self._word.fill(value) if self._case.grade == "outcome" else value

    def _view(self) -> View:
        scene = self._scene
        url = self._journal.secrets.scrub((scene.endpoint or scene.tab.page).url)
        instructions = scene.endpoint.instructions if scene.endpoint else None
        return View(url, scene.tools.catalog, tuple(self._journal.calls), instructions)
