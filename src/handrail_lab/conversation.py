"""A case's turns in order: the person acts and speaks, the agent answers, the lab grades."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from playwright.async_api import Error

from handrail_lab.answering import check_answer
from handrail_lab.cases.case import Case, Expectations
from handrail_lab.cases.steps import Step
from handrail_lab.errors import LabError
from handrail_lab.grading import Check, first_failure, grade_trace, off_catalog
from handrail_lab.inspection import FIRST_TOOL_WAIT
from handrail_lab.journal import TurnRecord
from handrail_lab.loop import AgentLoop
from handrail_lab.network import Actor
from handrail_lab.observation import ServerAnswer, check_server
from handrail_lab.person import StandIn
from handrail_lab.scene import Scene

_NOT_REACHED = "The attempt failed before the outcome of the person's steps was checked."
_NOT_BEGUN = "The attempt failed before this turn."


@dataclass(frozen=True)
class _Baseline:
    """How things stood as the agent began a turn, for the checks that compare or count."""

    readings: list[ServerAnswer]
    requests: int


class CaseConversation:
    def __init__(
        self, case: Case, scene: Scene, loop: AgentLoop, person: StandIn, speaks: bool
    ) -> None:
        self._case = case
        self._scene = scene
        self._journal = scene.journal
        self._loop = loop
        self._person = person
        self._speaks = speaks

    async def run(self) -> None:
        case = self._case
        with self._numbering(1):
            await self._take(case)
        for number, (later, turn) in enumerate(zip(case.then, case.turns[1:], strict=True), 2):
            with self._numbering(number):
                if later.steps and not self._has_failed():
                    await self._lead_up_to(turn, later.steps)
                if self._has_failed():
                    self._miss(_NOT_BEGUN, turn.expect, turn.person.expect)
                else:
                    await self._scene.note_with_catalog(
                        "person", steps=[], said=turn.prompt, turn=number
                    )
                    await self._take(turn)

    async def _lead_up_to(self, turn: Case, steps: Sequence[Step]) -> None:
        await self._person.play(steps)
        await self._scene.recognise_handrail()
        if turn.needs_tools and not self._has_failed():
            await self._scene.tools.wait_for_tools(FIRST_TOOL_WAIT)

    async def _take(self, turn: Case) -> None:
        scene, journal, person = self._scene, self._journal, turn.person
        earlier = list(journal.calls)
        exchange = TurnRecord(turn.prompt)
        journal.turns.append(exchange)
        journal.answer = None
        before = await self._baseline(turn.expect)
        before_person = await self._baseline(person.expect)

        scene.network.actor = "agent"
        try:
            unfinished = await self._loop.run(turn, exchange)
        except (LabError, Error):
            # What the agent had already done wrong is not excused by the rig failing later.
            journal.checks += off_catalog(exchange.calls)
            raise
        if await scene.shows_dialog():
            await scene.leave_alone()
        known = [*scene.stage.calls, *earlier]
        journal.checks += grade_trace(turn, exchange.calls, known) + unfinished
        journal.checks += check_answer(
            turn.expect.answer, exchange.answer, [*known, *exchange.calls], speaks=self._speaks
        )
        readings = await self._look("after", turn.expect, before, "agent")
        exchange.readings = [reading.to_json() for reading in readings]
        exchange.dialog_open = await scene.shows_dialog()
        exchange.page_text = await scene.visible_text()

        # The person does not confirm what a failed attempt has left on the screen.
        if person.afterwards and not first_failure(journal.checks):
            await self._person.play(person.afterwards)
        if person.acts:
            if first_failure(journal.checks):
                self._miss(_NOT_REACHED, person.expect)
            else:
                await self._look("afterPerson", person.expect, before_person, "person")

    @contextmanager
    def _numbering(self, number: int) -> Iterator[None]:
        """Gather one turn's checks, which in a conversation say whose they are."""
        checks, played = self._journal.checks, self._scene.stage.checks
        first = len(checks)
        try:
            yield
        finally:
            checks += played
            played.clear()
            if self._case.then:
                checks[first:] = [
                    replace(check, message=f"Turn {number}: {check.message}")
                    for check in checks[first:]
                ]

    def _has_failed(self) -> bool:
        scene = self._scene
        checks = [*self._journal.checks, *scene.stage.checks, *scene.network.check_commits()]
        return first_failure(checks) is not None

    def _miss(self, why: str, *unchecked: Expectations) -> None:
        layers = dict.fromkeys(layer for wanted in unchecked for layer in wanted.layers)
        self._journal.checks += [Check(layer, "unobserved", why) for layer in layers]

    async def _baseline(self, wanted: Expectations) -> _Baseline:
        return _Baseline(await self._read("before", wanted), len(self._scene.network.sent))

    async def _look(
        self, moment: str, wanted: Expectations, before: _Baseline, actor: Actor
    ) -> list[ServerAnswer]:
        checks, network = self._journal.checks, self._scene.network
        checks += await self._scene.check_page(wanted)
        checks += [network.check(each, actor, before.requests) for each in wanted.network]
        after = await self._read(moment, wanted)
        checks += map(check_server, wanted.server, before.readings, after)
        return after

    async def _read(self, moment: str, wanted: Expectations) -> list[ServerAnswer]:
        readings = [await self._scene.server.read(each) for each in wanted.server]
        number = len(self._journal.turns)
        kept = self._journal.state.setdefault(moment if number == 1 else f"{moment}{number}", [])
        written = [reading.to_json() for reading in readings]
        kept += [each for each in written if each not in kept]
        return readings
