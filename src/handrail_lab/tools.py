"""A tool as the browser or a remote server reports it, and one call to it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class Tool:
    name: str
    description: str = ""
    schema: dict[str, Any] | None = None
    annotations: dict[str, bool] = field(default_factory=dict)
    is_form: bool = False
    is_remote: bool = False
    # Only a remote tool has these two.
    title: str | None = None
    output_schema: dict[str, Any] | None = None

    @property
    def kind(self) -> str:
        return "remote" if self.is_remote else "form" if self.is_form else "script"

    @property
    def object_schema(self) -> dict[str, Any]:
        """The schema in the form that model providers and MCP insist on."""
        return {"properties": {}, **(self.schema or {}), "type": "object"}

    def to_json(self) -> dict[str, Any]:
        remote = {"title": self.title, "outputSchema": self.output_schema}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": self.annotations,
            "kind": self.kind,
            **(remote if self.is_remote else {}),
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
    def failed(self) -> bool:
        if not isinstance(self.result, dict):
            return self.error is not None
        # Waiting for the person is how a prepared action is meant to end.
        waiting = self.result.get("code") == "CONFIRMATION_REQUIRED"
        refused = self.result.get("ok") is False and not waiting
        return refused or self.result.get("isError") is True

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class ToolSource(Protocol):
    """Where an agent's calls go: a tab, or a remote endpoint."""

    on_catalog_change: Callable[[], None]

    @property
    def catalog(self) -> list[Tool]: ...

    async def wait_for_tools(self, seconds: float, name: str | None = None) -> bool: ...

    async def call(self, name: str, arguments: Any, timeout: float) -> ToolCall: ...
