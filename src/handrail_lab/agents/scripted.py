"""Agents whose calls were written down beforehand: a script, or the case's own expectations."""

from collections import deque
from collections.abc import Sequence

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.answering import spell_answer
from handrail_lab.cases.case import Case, ExpectedCall, Said, flatten
from handrail_lab.cases.examples import example
from handrail_lab.cases.files import Script, ScriptedAnswer, ScriptItem
from handrail_lab.errors import LabError


class ReplayAgent(Agent):
    name = "replay"
    speaks = False

    def __init__(self) -> None:
        self._remaining: deque[ExpectedCall] = deque()
        self._later_turns: deque[Case] = deque()

    async def begin(self, case: Case, view: View) -> None:
        self._remaining = deque(flatten(case.expected))
        self._later_turns = deque(case.turns[1:])

    async def hear(self, messages: Sequence[Said], view: View) -> None:
        self._remaining = deque(flatten(self._later_turns.popleft().expected))

    async def decide(self, view: View) -> Move | Answer:
        schemas = {tool.name: tool.schema for tool in view.catalog}
        while self._remaining:
            node = self._remaining.popleft()
            if node.optional and node.function_name not in schemas:
                continue
            arguments = (node.arguments or {}) if node.example is None else node.example
            schema = schemas.get(node.function_name)
            return Move(node.function_name, example(arguments, schema, view.calls))
        return Answer()


class ScriptAgent(Agent):
    name = "script"

    def __init__(self, script: Script) -> None:
        self._script = script
        self._remaining: deque[ScriptItem] = deque()

    async def begin(self, case: Case, view: View) -> None:
        items = self._script[case.id]
        # What comes after the last turn's answer would never be played, and nobody would know.
        turns = 1 + sum(isinstance(item, ScriptedAnswer) for item in items[:-1])
        if turns > len(case.turns):
            raise LabError(
                f"The script has {turns} turns and the case has {len(case.turns)}. "
                "An answer ends a turn, so it comes after that turn's calls."
            )
        self._remaining = deque(items)

    async def decide(self, view: View) -> Move | Answer:
        if not self._remaining:
            return Answer()
        item = self._remaining.popleft()
        if isinstance(item, ScriptedAnswer):
            return Answer(spell_answer(item.answer, view.calls))
        return Move(item.name, example(item.input, None, view.calls))
