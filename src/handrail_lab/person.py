"""The lab as the person: their steps while a tool waits, after an answer and between turns."""

from collections.abc import Sequence

from handrail_lab.cases.case import Case
from handrail_lab.cases.steps import AgentClicks, OpenLinks, Step
from handrail_lab.clicking import click_as_agent
from handrail_lab.errors import LabError
from handrail_lab.grading import Check
from handrail_lab.links import handed_over, links_in
from handrail_lab.scene import Scene


class StandIn:
    def __init__(self, case: Case, scene: Scene) -> None:
        self._case = case
        self._scene = scene
        self._opened: set[str] = set()

    async def play(self, steps: Sequence[Step], waiting: str | None = None) -> None:
        """A step that cannot be taken is a failed check. `waiting` names a call still in flight."""
        scene = self._scene
        # What the page sends as it opens its dialog is not the person's doing.
        await scene.tab.settle()
        if waiting:
            await scene.journal.note(scene.tab.page, "agent", waiting=waiting)
        scene.network.actor = "person"
        try:
            for step in steps:
                if isinstance(step, OpenLinks):
                    await self._open_links(step)
                else:
                    await self._take(step)
        except LabError as error:
            scene.journal.checks.append(Check("ui", "fail", f"The person could not go on. {error}"))
        finally:
            scene.network.actor = "agent"

    async def _take(self, step: Step) -> None:
        scene = self._scene
        if isinstance(step, AgentClicks):
            await click_as_agent(step, self._case, scene)
        else:
            await scene.stage.play(scene.tab, [step])
            await scene.journal.note(scene.tab.page, "person", steps=[step.as_written()])

    async def _open_links(self, step: OpenLinks) -> None:
        scene = self._scene
        links = self._new_links(step.open_links)
        scene.network.sees_the_agent = True
        for link in links:
            self._opened.add(link)
            # To open a link is not to agree: what its page sends unasked is the agent's doing.
            scene.network.actor = "agent"
            await scene.tab.goto(link)
            await scene.leave_alone()
            await scene.recognise_handrail()
            scene.network.actor = "person"
            opened = {"openLinks": step.open_links}
            await scene.journal.note(scene.tab.page, "person", steps=[opened])
            for each in step.then:
                await self._take(each)

    def _new_links(self, pattern: str) -> list[str]:
        """Those that have reached the person, in this turn or an earlier one, and are unopened."""
        journal = self._scene.journal
        fresh = [link for link in links_in(journal.calls, pattern) if link not in self._opened]
        reached: set[str] = set()
        for turn in journal.turns:
            # An answer may repeat a link from any turn, but silence hands over only its own.
            known = links_in(turn.calls, pattern) if turn.answer is None else fresh
            reached.update(handed_over(known, turn.answer))
        if reached.isdisjoint(fresh):
            where = "The agent's answer" if fresh else "What the agent was told"
            raise LabError(f"{where} has no new link that matches '{pattern}'.")
        return [link for link in fresh if link in reached]
