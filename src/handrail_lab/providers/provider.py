"""One model at its provider, through pydantic-ai."""

import os
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.tools import ToolDefinition

from handrail_lab.cost import TokenBudget, Tokens
from handrail_lab.errors import LabError, first_line
from handrail_lab.providers.endings import bad_ending
from handrail_lab.providers.names import Aliases
from handrail_lab.providers.retries import with_retries
from handrail_lab.tools import Tool

# Any one of a provider's variables is enough.
_KEYS = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
}
_Message = TypeVar("_Message", bound=ai.ModelMessage)


class Provider:
    """Its caller deals in the page's tool names, and gets a whole reply or a `LabError`."""

    def __init__(self, name: str, flag: str = "--model", budget: TokenBudget | None = None) -> None:
        self.name = name
        self.budget = budget or TokenBudget()
        # Of every response so far, also those that ended badly.
        self.tokens = Tokens()
        # Why the latest request had to be sent again, for a caller whose time runs out.
        self.delay = ""
        self._model = _connect(name, flag)
        self._aliases = Aliases()

    async def ask(
        self, messages: Sequence[ai.ModelMessage], tools: Sequence[Tool] = ()
    ) -> ai.ModelResponse:
        self.budget.check()
        self.delay = ""
        response = await self._request(messages, tools)
        used = Tokens(response.usage.input_tokens, response.usage.output_tokens)
        self.tokens += used
        self.budget.spend(used)
        has_called = any(isinstance(part, ai.ToolReturnPart) for part in messages[-1].parts)
        fault = bad_ending(response, has_called=has_called)
        if fault:
            raise LabError(f"{self.name} {fault}.")
        if self.budget.limit is not None and not used.total:
            raise LabError(f"{self.name} reports no token counts, which --max-tokens needs.")
        return _renamed(response, self._aliases.for_page)

    async def _request(
        self, messages: Sequence[ai.ModelMessage], tools: Sequence[Tool]
    ) -> ai.ModelResponse:
        aliases = self._aliases
        aliases.learn([tool.name for tool in tools] + _tool_names(messages))
        history = [_renamed(message, aliases.for_provider) for message in messages]
        definitions = [
            ToolDefinition(
                name=aliases.for_provider(tool.name),
                description=tool.description,
                parameters_json_schema=tool.object_schema,
                # Strict decoding would hide the mistakes in arguments that we are looking for.
                strict=False,
            )
            for tool in tools
        ]

        async def send() -> ai.ModelResponse:
            return await model_request(
                self._model,
                history,
                # Some SDKs retry and some do not, and theirs would multiply ours.
                model_settings={"max_retries": 0},
                model_request_parameters=ModelRequestParameters(function_tools=definitions),
            )

        return await with_retries(self.name, send, self._note_delay)

    def _note_delay(self, cause: str) -> None:
        self.delay = cause


def _connect(name: str, flag: str) -> Model:
    provider, _, model = name.partition(":")
    if not model:
        raise LabError(f"{flag} takes PROVIDER:NAME, with a provider of {', '.join(_KEYS)}.")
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


def _tool_names(messages: Sequence[ai.ModelMessage]) -> list[str]:
    return [
        part.tool_name
        for message in messages
        for part in message.parts
        if isinstance(part, ai.ToolCallPart | ai.ToolReturnPart)
    ]


def _renamed(message: _Message, rename: Callable[[str], str]) -> _Message:
    """A copy that keeps all else, such as the thought signatures that Gemini wants back."""
    parts: list[Any] = list(message.parts)
    for position, part in enumerate(parts):
        if isinstance(part, ai.ToolCallPart | ai.ToolReturnPart):
            parts[position] = replace(part, tool_name=rename(part.tool_name))
    renamed = copy(message)
    renamed.parts = parts
    return renamed
