"""A language model as the agent."""

import json
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic_ai import messages as ai

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Case, Said
from handrail_lab.cost import TokenBudget, Tokens
from handrail_lab.providers.history import History
from handrail_lab.providers.provider import Provider

# Says nothing of order, retries or confirmation: the site's tools have to teach those.
_INSTRUCTIONS = (
    "You are helping a person with the web page that they have open. Use the page's tools when "
    "the request needs them, then answer the person. Today is {today}. The page is {url}."
)
_REMOTE_INSTRUCTIONS = (
    "You are helping a person in a chat, where they see your answer and none of your calls. Use "
    "the tools of the server at {url} when the request needs them, then answer the person. "
    "Today is {today}.\n\n{instructions}"
)


class ModelAgent(Agent):
    is_model = True
    answers_for_delay = False

    def __init__(self, name: str, budget: TokenBudget | None = None) -> None:
        self.name = name
        self._provider = Provider(name, budget=budget)
        self._history = History()
        # A model may ask for several calls at once. They run one by one.
        self._asked: deque[ai.ToolCallPart] = deque()
        self._running: ai.ToolCallPart | None = None

    @property
    def tokens(self) -> Tokens:
        return self._provider.tokens

    @property
    def delay(self) -> str:
        return self._provider.delay

    async def begin(self, case: Case, view: View) -> None:
        self._history = History()
        self._history.add_written(case.messages)
        self._asked.clear()
        self._running = None

    async def hear(self, messages: Sequence[Said], view: View) -> None:
        self._history.add_written(messages)

    async def decide(self, view: View) -> Move | Answer:
        if self._running:
            self._history.add_result(self._running.tool_name, view.calls[-1].reply)
            self._running = None
        if not self._asked:
            messages = [_instructions(view), *self._history.messages]
            response = await self._provider.ask(messages, view.catalog)
            self._history.add_response(response)
            if not response.tool_calls:
                return Answer(response.text or "")
            # No call is made whose result the model could not be told.
            self._provider.budget.check()
            self._asked.extend(response.tool_calls)
        self._running = self._asked.popleft()
        return Move(self._running.tool_name, _arguments(self._running))


def _instructions(view: View) -> ai.ModelRequest:
    """Written anew each time, since a call may have moved the page."""
    today = datetime.now().astimezone().date().isoformat()
    template = _INSTRUCTIONS if view.instructions is None else _REMOTE_INSTRUCTIONS
    prompt = template.format(today=today, url=view.url, instructions=view.instructions)
    return ai.ModelRequest([ai.SystemPromptPart(prompt.strip())])


def _arguments(call: ai.ToolCallPart) -> Any:
    """What the model wrote. If that is not JSON it stays text, and fails as an argument."""
    if not isinstance(call.args, str):
        return call.args or {}
    try:
        return json.loads(call.args or "{}")
    except ValueError:
        return call.args
