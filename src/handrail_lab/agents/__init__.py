"""Who chooses the calls. Every kind of agent is driven by the same loop, through `Agent`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from handrail_lab.cases.case import Case, Said
from handrail_lab.cost import Tokens
from handrail_lab.tools import Tool, ToolCall


@dataclass(frozen=True)
class Move:
    name: str
    input: Any


@dataclass(frozen=True)
class Answer:
    text: str | None = None


@dataclass(frozen=True)
class View:
    """All that an agent knows of the page, or of the remote endpoint."""

    url: str
    catalog: Sequence[Tool]
    # Its own calls so far.
    calls: Sequence[ToolCall]
    # What a remote server tells every client, which may be nothing. None on a page.
    instructions: str | None = None


class Agent(ABC):
    name: str
    # True only where the lab itself has seen a model choose the calls.
    is_model = False
    # Whether running out of time is the agent's own doing, or its provider's.
    answers_for_delay = True
    # False for a replay, which has no words to grade.
    speaks = True

    @property
    def tokens(self) -> Tokens | None:
        """A running total over all attempts, where the lab can see it."""
        return None

    @property
    def delay(self) -> str:
        """What has held up its present decision, if that is known."""
        return ""

    @abstractmethod
    async def begin(self, case: Case, view: View) -> None:
        """Forget the last attempt and take on this one."""

    @abstractmethod
    async def decide(self, view: View) -> Move | Answer: ...

    async def hear(self, messages: Sequence[Said], view: View) -> None:  # noqa: B027 (optional)
        """The person has replied to the last answer. `view.calls` still has every turn's calls."""

    def notice(self, view: View) -> None:  # noqa: B027 (optional)
        """The page's catalog has changed, perhaps while the agent was deciding."""

    def end(self) -> None:  # noqa: B027 (optional)
        """The attempt is over, whether or not the agent has answered."""
