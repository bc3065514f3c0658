"""`handrail eval`: choose the cases, start what they need, and attempt each in turn."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from handrail_lab.agents import Agent
from handrail_lab.agents.scripted import ReplayAgent, ScriptAgent
from handrail_lab.attempt import Limits, attempt
from handrail_lab.cases.case import Case
from handrail_lab.cases.files import Script
from handrail_lab.chromium import open_chromium
from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import appending_to
from handrail_lab.evidence.record import Conditions, make_record
from handrail_lab.evidence.revision import own_revision, revision_of
from handrail_lab.evidence.scores import summarise
from handrail_lab.sites import SiteUnderTest, own_demo


@dataclass(frozen=True)
class EvaluationPlan:
    cases: Sequence[Case]
    # None starts a demo.
    site: SiteUnderTest | None = None
    script: Script | None = None
    model: str | None = None
    mcp_port: int | None = None
    runs: int = 1
    out: Path | None = None
    limits: Limits = field(default_factory=Limits)
    # The path of that demo's remote endpoint, to test it in place of the pages.
    demo_endpoint: str = ""


def choose(cases: Sequence[Case], wanted: Sequence[str], script: Script | None) -> list[Case]:
    """The cases asked for by id; else those that the script covers; else all."""
    known = [case.id for case in cases]
    wanted = wanted or list(script or known)
    for case_id in wanted:
        if case_id not in known:
            raise LabError(f"There is no case '{case_id}'. The cases are: {', '.join(known)}.")
        if script is not None and case_id not in script:
            raise LabError(f"The script has no calls for the case '{case_id}'.")
    return [case for case in cases if case.id in wanted]


async def evaluate(
    plan: EvaluationPlan,
    on_case: Callable[[dict[str, Any]], None] = lambda summary: None,
    say: Callable[[str], None] = lambda message: None,
) -> dict[str, Any]:
    revision = revision_of(Path.cwd(), plan.out) if plan.site else own_revision(plan.out)
    summaries = []
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(appending_to(plan.out)) if plan.out else None
        agent = await _start_agent(plan, stack, say)
        chromium = await stack.enter_async_context(open_chromium())
        site = plan.site or await stack.enter_async_context(own_demo(plan.demo_endpoint))
        conditions = Conditions(
            agent,
            revision,
            chromium.version,
            site=plan.site.url if plan.site else f"demo{plan.demo_endpoint}",
            fresh_data=site.pristine is not None,
            earlier_runs=tuple(folder.records) if folder else (),
        )
        for case in plan.cases:
            records = []
            for _ in range(plan.runs):
                journal = await attempt(case, agent, site, chromium, plan.limits, bool(folder))
                records.append(make_record(case, journal, conditions))
                if folder:
                    folder.add(records[-1], journal.screenshots)
            summaries.append(summarise(records))
            on_case(summaries[-1])
    return {
        "revision": revision.commit,
        "clean": revision.clean,
        "browser": chromium.version,
        "agent": agent.name,
        "cases": summaries,
    }


async def _start_agent(
    plan: EvaluationPlan, stack: AsyncExitStack, say: Callable[[str], None]
) -> Agent:
    # The SDKs behind these two take seconds to import, which a replay should not pay for.
    if plan.model is not None:
        from handrail_lab.agents.model import ModelAgent

        return ModelAgent(plan.model)
    if plan.mcp_port is not None:
        from handrail_lab.agents.outside import OutsideAgent

        outside = OutsideAgent(len(plan.cases) * plan.runs)
        address = await stack.enter_async_context(outside.listening(plan.mcp_port))
        say(f"Waiting for an agent at {address}")
        return outside
    return ReplayAgent() if plan.script is None else ScriptAgent(plan.script)
