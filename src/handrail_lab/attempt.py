"""One attempt at one case: set the stage, hold the conversation, and clear up."""

from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from playwright.async_api import Error

from handrail_lab.agents import Agent
from handrail_lab.cases.case import Case
from handrail_lab.chromium import Chromium
from handrail_lab.conversation import CaseConversation
from handrail_lab.errors import LabError, first_line
from handrail_lab.grading import unproven
from handrail_lab.inspection import FIRST_TOOL_WAIT
from handrail_lab.journal import Journal
from handrail_lab.loop import AgentLoop, Limits
from handrail_lab.network import Network
from handrail_lab.observation import Server
from handrail_lab.person import StandIn
from handrail_lab.redirects import describe_redirect
from handrail_lab.scene import Scene
from handrail_lab.sites import SiteUnderTest
from handrail_lab.stage import Stage, Unique
from handrail_lab.tab import Tab

if TYPE_CHECKING:
    from handrail_lab.endpoint import Endpoint

__all__ = ["Limits", "attempt"]


async def attempt(
    case: Case,
    agent: Agent,
    site: SiteUnderTest,
    chromium: Chromium,
    limits: Limits,
    screenshots: bool,
) -> Journal:
    """Never raises for a fault of the page, the agent or the rig: the journal tells of it."""
    unique = Unique()
    case = unique.fill_case(case)
    journal = Journal(screenshots, case.prompt)
    journal.secrets.learn_from_state(site.storage_state)
    try:
        site.reset()
        async with (
            chromium.profile(case.locale, site.storage_state) as profile,
            _connect(site) as endpoint,
        ):
            profile.on("request", lambda request: journal.secrets.learn_from_request(request))
            network = Network(profile, case.commit_path)
            network.sees_the_agent = endpoint is None
            server = Server(site, chromium.playwright, profile)
            stage = Stage(site.url, network, limits.call_seconds, unique, endpoint)
            scene = Scene(await Tab.open(profile), endpoint, network, server, stage, journal)
            person = StandIn(case, scene)
            loop = AgentLoop(case, agent, limits, scene, person, unique)
            try:
                await _set_up(case, scene)
                await CaseConversation(case, scene, loop, person, agent.speaks).run()
                journal.error = journal.error or unproven(case, journal.checks)
            finally:
                journal.checks += network.check_commits()
                await _tear_down(case, scene)
                journal.requests = [sent.to_json() for sent in network.sent]
    except (LabError, Error) as error:
        journal.error = first_line(error)
    finally:
        agent.end()
    return journal


def _connect(site: SiteUnderTest) -> AbstractAsyncContextManager["Endpoint | None"]:
    if not site.remote:
        return nullcontext()
    # The SDK takes seconds to import, which a page's cases should not pay for.
    from handrail_lab.endpoint import connect

    return connect(site.url)


async def _set_up(case: Case, scene: Scene) -> None:
    tab, endpoint = scene.tab, scene.endpoint
    await scene.stage.play(tab, case.setup)
    start = urljoin(scene.server.site.url, case.start_path)
    if case.start_path or not endpoint:
        await tab.goto(start)
    if not await scene.tools.wait_for_tools(FIRST_TOOL_WAIT) and case.needs_tools:
        if endpoint:
            raise LabError(f"{endpoint.url} offers no tools.")
        redirect = describe_redirect(start, tab.page.url)
        raise LabError(f"{tab.page.url} offers no WebMCP tools. {redirect}".strip())
    await scene.recognise_handrail()
    await scene.journal.secrets.learn_from_page(tab.page)
    await scene.stage.play(tab, case.after_load)
    steps = [step.as_written() for step in (*case.setup, *case.after_load)]
    await scene.note_with_catalog("setup", steps=steps)


async def _tear_down(case: Case, scene: Scene) -> None:
    """Whatever the verdict, unless the lab puts the site's data back itself."""
    if scene.server.site.pristine:
        return
    scene.network.actor = "setup"
    try:
        await scene.stage.play(scene.tab, case.teardown)
    except LabError as error:
        scene.journal.error = f"The teardown was not finished. {error}"
