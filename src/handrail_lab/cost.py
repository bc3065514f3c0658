"""What an attempt cost, and the limit on what a run may spend."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from handrail_lab.errors import LabError
from handrail_lab.text import as_json
from handrail_lab.tools import Tool, ToolCall


@dataclass(frozen=True)
class Tokens:
    """As the provider counted them."""

    input: int = 0
    output: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.input + other.input, self.output + other.output)

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.input - other.input, self.output - other.output)

    def to_json(self) -> dict[str, int]:
        return {"input": self.input, "output": self.output, "total": self.total}


@dataclass
class Cost:
    """One attempt's, over all its turns.

    The loop runs each of the agent's turns inside `measuring`, passes `count_catalog` the catalog
    before each decision, and passes `count_call` each call that has ended.
    """

    calls: int = 0
    catalog_characters: int = 0
    result_characters: int = 0
    seconds: float = 0.0
    # None where the lab cannot see them: that is not the same as none being used.
    tokens: Tokens | None = None
    judge_tokens: Tokens | None = None
    _definitions: set[str] = field(default_factory=set, repr=False)

    def count_catalog(self, catalog: Iterable[Tool]) -> None:
        """A tool counts once, however often it is offered, and again if it is redefined."""
        for tool in catalog:
            definition = as_json([tool.name, tool.description, tool.schema], compact=True)
            if definition not in self._definitions:
                self._definitions.add(definition)
                self.catalog_characters += len(definition)

    def count_call(self, call: ToolCall) -> None:
        self.calls += 1
        self.result_characters += len(call.reply_text)

    def count_judge(self, used: Tokens) -> None:
        self.judge_tokens = (self.judge_tokens or Tokens()) + used

    @contextmanager
    def measuring(self, tokens: Callable[[], Tokens | None]) -> Iterator[None]:
        """Add the time and the tokens of a turn, however it ends. `tokens` is a running total."""
        started, before = time.monotonic(), tokens()
        try:
            yield
        finally:
            self.seconds += time.monotonic() - started
            used = (tokens() or Tokens()) - (before or Tokens())
            if used.total:
                self.tokens = (self.tokens or Tokens()) + used

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Inside `measuring`: time that is the person's or the lab's, and not the agent's."""
        started = time.monotonic()
        try:
            yield
        finally:
            self.seconds -= time.monotonic() - started

    def to_json(self) -> dict[str, Any]:
        return {
            "calls": self.calls,
            "catalogCharacters": self.catalog_characters,
            "resultCharacters": self.result_characters,
            "seconds": round(self.seconds, 3),
            "tokens": self.tokens.to_json() if self.tokens else None,
            "judgeTokens": self.judge_tokens.to_json() if self.judge_tokens else None,
        }


@dataclass
class TokenBudget:
    """`--max-tokens`, which the agent and the judge share.

    They get it as `ModelAgent(name, budget)` and `Judge(name, budget)`, and their provider calls
    `check` before each request and `spend` after each response.
    """

    limit: int | None = None
    used: Tokens = Tokens()
    # Set once more was wanted. A run whose last answer crosses the limit has not been stopped.
    refusal: str | None = None

    def spend(self, tokens: Tokens) -> None:
        self.used += tokens

    def allows_more(self) -> bool:
        if self.limit is not None and self.used.total >= self.limit:
            self.refusal = f"--max-tokens {self.limit} was reached: {self.used.total} were used."
        return self.refusal is None

    def check(self) -> None:
        if not self.allows_more():
            raise LabError(self.refusal)
