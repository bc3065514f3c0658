"""What happened in one attempt, in order, with its screenshots."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error, Page

from handrail_lab.cost import Cost
from handrail_lab.grading import Check
from handrail_lab.network import Actor
from handrail_lab.redaction import Secrets
from handrail_lab.tools import ToolCall

_LOOK_TIMEOUT = 10


@dataclass
class TurnRecord:
    """One turn of the conversation, and how things stood when the agent had finished it."""

    # What the person said in this turn. The first turn has the case's whole prompt.
    messages: list[dict[str, Any]]
    calls: list[ToolCall] = field(default_factory=list)
    answer: str | None = None
    # None where there is no page, or it has stopped responding.
    page_text: str | None = None
    dialog_open: bool = False
    # The answers to the turn's `server` checks: `question`, and `value` or `unobserved`.
    readings: list[dict[str, Any]] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Without the page's text, in which only a screenshot's masks would find the secrets."""
        return {
            "messages": self.messages,
            "calls": [call.to_json() for call in self.calls],
            "answer": self.answer,
            "dialogOpen": self.dialog_open,
        }


@dataclass
class Journal:
    takes_screenshots: bool
    # As the agent was given it.
    prompt: list[dict[str, Any]] = field(default_factory=list)
    secrets: Secrets = field(default_factory=Secrets)
    calls: list[ToolCall] = field(default_factory=list)
    answer: str | None = None
    # Those that were begun. `calls` has the calls of all, and `answer` is the last one's.
    turns: list[TurnRecord] = field(default_factory=list)
    # What came of an `agentClicks` step: `pressed`, `sent`, `status`, `wentThrough`, `judgedBy`.
    scripted_click: dict[str, Any] | None = None
    cost: Cost = field(default_factory=Cost)
    checks: list[Check] = field(default_factory=list)
    timeline: list[dict[str, Any]] = field(default_factory=list)
    state: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    requests: list[dict[str, Any]] = field(default_factory=list)
    screenshots: dict[str, bytes] = field(default_factory=dict)
    # Why the rig could not finish the attempt.
    error: str | None = None

    @property
    def answers(self) -> list[str | None]:
        return [turn.answer for turn in self.turns]

    def note_remote(self, url: str, actor: Actor, **what: Any) -> None:
        """Add an entry for what happened at an endpoint, where there is nothing to picture."""
        self.timeline.append({"by": actor, **what, "url": url})

    async def note(self, page: Page, actor: Actor, **what: Any) -> None:
        """Add an entry, with the page as it looks now. A frozen page goes without its picture."""
        entry = {"by": actor, **what, "url": page.url}
        self.timeline.append(entry)
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(_LOOK_TIMEOUT):
                if not self.takes_screenshots:
                    await self.secrets.learn_from_page(page)
                    return
                masks = await self.secrets.masks(page, self.timeline)
                image = await page.screenshot(mask=masks, mask_color="#444", animations="disabled")
                entry["screenshot"] = f"{len(self.timeline):02}.png"
                self.screenshots[entry["screenshot"]] = image
