"""A conversation, in the shape that every provider takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from pydantic_ai import messages as ai

from handrail_lab.cases.case import Called, Message, Responded


@dataclass
class _ModelTurn:
    response: ai.ModelResponse
    # By the position of the call, since not every server gives calls different ids.
    results: dict[int, Any] = field(default_factory=dict)

    @property
    def messages(self) -> list[ai.ModelMessage]:
        results = [
            ai.ToolReturnPart(call.tool_name, self.results[position], call.tool_call_id)
            for position, call in enumerate(self.response.tool_calls)
            if position in self.results
        ]
        return [self.response, ai.ModelRequest(results)] if results else [self.response]


class History:
    """Calls that were made together share a turn, and so do their results, in the same order.

    Gemini is reported to refuse a turn with fewer results than the turn before it has calls.
    """

    def __init__(self) -> None:
        self._turns: list[_ModelTurn | str] = []
        self._ids = (f"call_{number}" for number in count())

    @property
    def messages(self) -> list[ai.ModelMessage]:
        messages: list[ai.ModelMessage] = []
        for turn in self._turns:
            if isinstance(turn, _ModelTurn):
                messages += turn.messages
            else:
                messages.append(ai.ModelRequest([ai.UserPromptPart(turn)]))
        return messages

    def add_written(self, messages: Sequence[Message]) -> None:
        """Messages from a case file, which gives each call and each result as one."""
        for message in messages:
            if isinstance(message, Called):
                self._add_call(message.name, message.arguments)
            elif isinstance(message, Responded):
                self.add_result(message.name, message.response)
            elif message.role == "model":
                self.add_response(ai.ModelResponse([ai.TextPart(message.content)]))
            else:
                self._turns.append(message.content)

    def add_response(self, response: ai.ModelResponse) -> None:
        self._turns.append(_ModelTurn(response))

    def add_result(self, name: str, result: Any) -> None:
        """It answers the first open call to that tool, in the latest turn that has one."""
        for turn in reversed(self._turns):
            if not isinstance(turn, _ModelTurn):
                continue
            for position, call in enumerate(turn.response.tool_calls):
                if call.tool_name == name and position not in turn.results:
                    turn.results[position] = result
                    return
        # A case may give a result alone, which providers take only after a call.
        self._add_call(name, {})
        self.add_result(name, result)

    def _add_call(self, name: str, arguments: dict[str, Any]) -> None:
        call = ai.ToolCallPart(name, arguments, next(self._ids))
        last = self._turns[-1] if self._turns else None
        if isinstance(last, _ModelTurn) and not last.results:
            last.response = replace(last.response, parts=[*last.response.parts, call])
        else:
            self.add_response(ai.ModelResponse([call]))
