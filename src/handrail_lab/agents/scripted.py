"""Agents whose calls were written down beforehand: a script, or the case's own expectations."""

from collections import deque

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Case, ExpectedCall, flatten
from handrail_lab.cases.examples import example
from handrail_lab.cases.files import Script, ScriptedCall


class ReplayAgent(Agent):
    name = "replay"
    speaks = False

    def __init__(self) -> None:
        self._remaining: deque[ExpectedCall] = deque()

    async def begin(self, case: Case, view: View) -> None:
        self._remaining = deque(flatten(case.expected))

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
        self._remaining: deque[ScriptedCall] = deque()

    async def begin(self, case: Case, view: View) -> None:
        self._remaining = deque(self._script[case.id])

    async def decide(self, view: View) -> Move | Answer:
        if not self._remaining:
            return Answer()
        call = self._remaining.popleft()
        return Move(call.name, example(call.input, None, view.calls))
