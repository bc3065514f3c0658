"""A tool as the browser or a remote server reports it, and one call to it."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from handrail_lab.text import as_json

# The result of a form that waits for the person, in the words that `webmcp-evals` files expect.
PENDING_SUBMISSION = "pending form submission"


@dataclass(frozen=True)
class Tool:
    name: str
    description: str = ""
    schema: dict[str, Any] | None = None
    annotations: dict[str, bool] = field(default_factory=dict)
    is_form: bool = False
    is_remote: bool = False
    title: str | None = None
    output_schema: dict[str, Any] | None = None
    # Only a tool in an iframe has one.
    frame_origin: str | None = None

    @property
    def kind(self) -> str:
        return "remote" if self.is_remote else "form" if self.is_form else "script"

    @property
    def object_schema(self) -> dict[str, Any]:
        """The schema in the form that model providers and MCP insist on."""
        return {"properties": {}, **(self.schema or {}), "type": "object"}

    def to_json(self) -> dict[str, Any]:
        remote = {"title": self.title, "outputSchema": self.output_schema}
        extras = {**remote, "frameOrigin": self.frame_origin}
        stated = {key: value for key, value in extras.items() if value is not None}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": self.annotations,
            "kind": self.kind,
            **(remote if self.is_remote else stated),
        }


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: Any
    result: Any = None
    # Why the page gave no result: the tool threw, hung or was not there.
    error: str | None = None
    offered: bool = True
    navigated: bool = False

    @property
    def reply(self) -> Any:
        """What the agent is told."""
        return self.result if self.error is None else {"error": self.error}

    @property
    def reply_text(self) -> str:
        reply = self.reply
        return reply if isinstance(reply, str) else as_json(reply, compact=True)

    @property
    def unwrapped(self) -> Any:
        """The reply as `webmcp-evals` matches it: of a result in MCP's shape, the first text."""
        reply = _parsed(self.reply)
        if not isinstance(reply, dict):
            return reply
        match reply.get("content"):
            case [{"text": text}, *_] if text:
                return {"error": text} if reply.get("isError") else text
        if reply.get("isError"):
            said = reply.get("error")
            return {"error": said if isinstance(said, str) else as_json(reply, compact=True)}
        return reply

    @property
    def readings(self) -> tuple[Any, ...]:
        """Where `$result` looks: in the result as it came, then in the JSON that it wraps."""
        return (self.result, _parsed(self.unwrapped)) if self.error is None else (self.result,)

    @property
    def failed(self) -> bool:
        if not isinstance(self.result, dict):
            return self.error is not None
        # Waiting for the person is how a prepared action is meant to end.
        waiting = self.result.get("code") == "CONFIRMATION_REQUIRED"
        refused = self.result.get("ok") is False and not waiting
        return refused or self.result.get("isError") is True

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


class ToolSource(Protocol):
    """Where an agent's calls go: a tab, or a remote endpoint."""

    on_catalog_change: Callable[[], None]

    @property
    def catalog(self) -> list[Tool]: ...

    async def wait_for_tools(self, seconds: float, name: str | None = None) -> bool: ...

    async def call(self, name: str, arguments: Any, timeout: float) -> ToolCall: ...
