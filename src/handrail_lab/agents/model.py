"""A language model as the agent, through pydantic-ai."""

import json
import os
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.tools import ToolDefinition

from handrail_lab.agents import Agent, Answer, Move, View
from handrail_lab.cases.case import Called, Case, Message, Responded
from handrail_lab.errors import LabError, first_line

# Any one of a provider's variables is enough.
_KEYS = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
}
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

    def __init__(self, name: str) -> None:
        self.name = name
        self._model = _connect(name)
        self._history: list[ai.ModelMessage] = []
        # A model may ask for several calls at once. They run one by one.
        self._asked: deque[ai.ToolCallPart] = deque()
        self._running: ai.ToolCallPart | None = None

    async def begin(self, case: Case, view: View) -> None:
        self._history = _conversation(case.messages)
        self._asked.clear()
        self._running = None

    async def decide(self, view: View) -> Move | Answer:
        asked = self._running
        if asked:
            reply = ai.ToolReturnPart(asked.tool_name, view.calls[-1].reply, asked.tool_call_id)
            self._history.append(ai.ModelRequest([reply]))
        if not self._asked:
            response = await self._ask(view)
            self._history.append(response)
            if not response.tool_calls:
                return Answer(response.text or "")
            self._asked.extend(response.tool_calls)
        self._running = self._asked.popleft()
        return Move(self._running.tool_name, _arguments(self._running))

    async def _ask(self, view: View) -> ai.ModelResponse:
        tools = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.object_schema,
                # Strict decoding would hide the mistakes in arguments that we are looking for.
                strict=False,
            )
            for tool in view.catalog
        ]
        parameters = ModelRequestParameters(function_tools=tools)
        # Written anew each time, since a call may have moved the page.
        today = datetime.now().astimezone().date().isoformat()
        template = _INSTRUCTIONS if view.instructions is None else _REMOTE_INSTRUCTIONS
        prompt = template.format(today=today, url=view.url, instructions=view.instructions)
        messages = [ai.ModelRequest([ai.SystemPromptPart(prompt.strip())]), *self._history]
        try:
            return await model_request(self._model, messages, model_request_parameters=parameters)
        except Exception as error:  # Each provider's SDK raises its own kinds.
            raise LabError(f"The provider of {self.name} failed: {first_line(error)}") from error


def _connect(name: str) -> Model:
    provider, _, model = name.partition(":")
    if not model:
        raise LabError(f"--model takes PROVIDER:NAME, with a provider of {', '.join(_KEYS)}.")
    variables = _KEYS.get(provider.removesuffix("-chat").removesuffix("-responses"), ())
    if variables and not any(map(os.environ.get, variables)):
        raise LabError(f"{name} needs a key: set {variables[0]}.")
    if provider == "openai" and os.environ.get("OPENAI_BASE_URL"):
        # Compatible servers speak Chat Completions; few speak OpenAI's newer Responses.
        name = f"openai-chat:{model}"
    try:
        return infer_model(name)
    except (UserError, ImportError, ValueError) as error:
        raise LabError(f"Cannot use the model {name}: {first_line(error)}") from error


def _conversation(messages: Sequence[Message]) -> list[ai.ModelMessage]:
    history: list[ai.ModelMessage] = []
    unanswered: deque[str] = deque()
    for number, message in enumerate(messages):
        if isinstance(message, Called):
            unanswered.append(f"call_{number}")
            call = ai.ToolCallPart(message.name, message.arguments, unanswered[-1])
            history.append(ai.ModelResponse([call]))
        elif isinstance(message, Responded):
            call_id = unanswered.popleft() if unanswered else f"call_{number}"
            reply = ai.ToolReturnPart(message.name, message.response, call_id)
            history.append(ai.ModelRequest([reply]))
        elif message.role == "model":
            history.append(ai.ModelResponse([ai.TextPart(message.content)]))
        else:
            history.append(ai.ModelRequest([ai.UserPromptPart(message.content)]))
    return history


def _arguments(call: ai.ToolCallPart) -> Any:
    """What the model wrote. If that is not JSON it stays text, and fails as an argument."""
    if not isinstance(call.args, str):
        return call.args or {}
    try:
        return json.loads(call.args or "{}")
    except ValueError:
        return call.args
