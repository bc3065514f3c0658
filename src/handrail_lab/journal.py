"""What happened in one attempt, in order, with its screenshots."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error, Page

from handrail_lab.grading import Check
from handrail_lab.network import Actor
from handrail_lab.redaction import Secrets
from handrail_lab.tools import ToolCall

_LOOK_TIMEOUT = 10


@dataclass
class Journal:
    takes_screenshots: bool
    # As the agent was given it.
    prompt: list[dict[str, Any]] = field(default_factory=list)
    secrets: Secrets = field(default_factory=Secrets)
    calls: list[ToolCall] = field(default_factory=list)
    answer: str | None = None
    checks: list[Check] = field(default_factory=list)
    timeline: list[dict[str, Any]] = field(default_factory=list)
    state: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    requests: list[dict[str, Any]] = field(default_factory=list)
    screenshots: dict[str, bytes] = field(default_factory=dict)
    # Why the rig could not finish the attempt.
    error: str | None = None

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
