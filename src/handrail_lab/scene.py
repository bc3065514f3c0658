"""Where an attempt takes place: what the agent and the person share, and how the lab looks on."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from handrail_lab.cases.case import Expectations
from handrail_lab.grading import Check
from handrail_lab.journal import Journal
from handrail_lab.network import HANDRAIL_COMMIT_PATH, Actor, Network
from handrail_lab.observation import Server, check_page
from handrail_lab.redaction import HIDDEN
from handrail_lab.stage import Stage
from handrail_lab.tab import Tab
from handrail_lab.tools import ToolSource

if TYPE_CHECKING:
    from handrail_lab.endpoint import Endpoint

_DIALOG = "dialog[open], [role=dialog], [role=alertdialog]"
_HANDRAIL_PAGE = "html:has(#handrail-manifest, .handrail-summary)"
# How long an open summary is watched for committing by itself.
_LEFT_ALONE = 0.4
_FROZEN_AFTER = 10.0
# What is painted over in a screenshot is left out here too.
_VISIBLE_TEXT = """(hidden) => [...document.querySelectorAll("[data-private]")]
  .map((element) => element.innerText?.trim())
  .filter(Boolean)
  .reduce((text, secret) => text.replaceAll(secret, hidden), document.body?.innerText ?? "")"""


@dataclass(frozen=True)
class Scene:
    tab: Tab
    # With one, the agent's calls go there, and the tab is the person's alone.
    endpoint: "Endpoint | None"
    network: Network
    server: Server
    stage: Stage
    journal: Journal

    @property
    def tools(self) -> ToolSource:
        return self.endpoint or self.tab

    async def recognise_handrail(self) -> None:
        if not self.network.commit_path and await self._shows(_HANDRAIL_PAGE):
            self.network.commit_path = HANDRAIL_COMMIT_PATH

    async def shows_dialog(self) -> bool:
        return await self._shows(_DIALOG)

    async def leave_alone(self) -> None:
        """Give the page the time to send what it would send unasked."""
        await self.tab.settle(_LEFT_ALONE)

    async def visible_text(self) -> str | None:
        reading = self.tab.page.evaluate(_VISIBLE_TEXT, HIDDEN)
        try:
            return await asyncio.wait_for(reading, _FROZEN_AFTER) or None
        except (TimeoutError, Error):
            return None

    async def check_page(self, wanted: Expectations) -> list[Check]:
        try:
            return await asyncio.wait_for(check_page(self.tab.page, wanted), _FROZEN_AFTER)
        except TimeoutError:
            return [Check("ui", "unobserved", "The page has stopped responding.")]

    async def note_with_catalog(self, actor: Actor, **what: Any) -> None:
        what["catalog"] = [tool.to_json() for tool in self.tools.catalog]
        if self.endpoint:
            self.journal.note_remote(self.endpoint.url, actor, **what)
        else:
            await self.journal.note(self.tab.page, actor, **what)

    async def _shows(self, selector: str) -> bool:
        visible = self.tab.page.locator(selector).filter(visible=True)
        try:
            return await asyncio.wait_for(visible.count(), _FROZEN_AFTER) > 0
        except (TimeoutError, Error):
            return False
