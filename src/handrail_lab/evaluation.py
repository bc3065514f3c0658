"""`handrail eval`: choose the cases, start what they need, and attempt each in turn."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handrail_lab.agents import Agent
from handrail_lab.agents.scripted import ReplayAgent, ScriptAgent
from handrail_lab.attempt import Limits, attempt
from handrail_lab.cases.case import Case
from handrail_lab.cases.files import Script
from handrail_lab.chromium import open_chromium
from handrail_lab.cost import TokenBudget
from handrail_lab.errors import LabError
from handrail_lab.evidence.folder import appending_to, is_own_file
from handrail_lab.evidence.junit import writing_junit
from handrail_lab.evidence.progress import RunProgress
from handrail_lab.evidence.record import Conditions, make_record
from handrail_lab.evidence.revision import own_revision, revision_of
from handrail_lab.evidence.scores import medians, summarise
from handrail_lab.sites import SiteUnderTest, own_demo

if TYPE_CHECKING:
    from handrail_lab.judging import Judge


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
    judge: str | None = None
    max_tokens: int | None = None
    junit: Path | None = None
    # Where `site.storage_state` was read from. To sign in again makes no new revision.
    storage_state_file: Path | None = None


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
    if plan.junit and plan.out and is_own_file(plan.out, plan.junit):
        raise LabError(f"--junit {plan.junit} would damage the evidence. Name another file.")
    not_code = [path for path in (plan.out, plan.junit, plan.storage_state_file) if path]
    revision = revision_of(Path.cwd(), *not_code) if plan.site else own_revision(*not_code)
    progress = RunProgress((case.id for case in plan.cases), plan.runs)
    budget = TokenBudget(plan.max_tokens)
    summaries = []
    async with AsyncExitStack() as stack:
        if plan.junit:
            stack.enter_context(writing_junit(plan.junit, progress))
        folder = stack.enter_context(appending_to(plan.out)) if plan.out else None
        judge = _start_judge(plan, budget, say)
        agent = await _start_agent(plan, budget, stack, say)
        chromium = await stack.enter_async_context(open_chromium())
        site = plan.site or await stack.enter_async_context(own_demo(plan.demo_endpoint))
        conditions = Conditions(
            agent,
            revision,
            chromium.version,
            site=plan.site.url if plan.site else f"demo{plan.demo_endpoint}",
            fresh_data=site.pristine is not None,
            judge=plan.judge if judge else None,
            earlier_runs=tuple(folder.records) if folder else (),
        )
        for case in plan.cases:
            records = progress.attempts[case.id]
            while len(records) < plan.runs and budget.allows_more():
                journal = await attempt(case, agent, site, chromium, plan.limits, bool(folder))
                if judge:
                    await judge.grade(case, journal)
                records.append(make_record(case, journal, conditions))
                if folder:
                    folder.add(records[-1], journal.screenshots)
            if records:
                summaries.append(summarise(records))
                on_case(summaries[-1])
        progress.stopped = budget.refusal
    return {
        "revision": revision.commit,
        "clean": revision.clean,
        "browser": chromium.version,
        "agent": agent.name,
        "judge": conditions.judge,
        "cases": summaries,
        "medians": medians(progress.records),
        "tokens": budget.used.to_json() if budget.used.total else None,
        "stopped": progress.stopped,
        "notRun": progress.not_run,
    }


def _start_judge(
    plan: EvaluationPlan, budget: TokenBudget, say: Callable[[str], None]
) -> "Judge | None":
    if plan.judge is None:
        return None
    from handrail_lab.judging import Judge

    # Made first, so that a mistaken name or a missing key is told whatever the agent.
    judge = Judge(plan.judge, budget)
    if plan.model is None and plan.script is None and plan.mcp_port is None:
        say("A replay has no words to judge. Name an agent: --model, --script or --mcp-port.")
        return None
    return judge


async def _start_agent(
    plan: EvaluationPlan, budget: TokenBudget, stack: AsyncExitStack, say: Callable[[str], None]
) -> Agent:
    # The SDKs behind these two take seconds to import, which a replay should not pay for.
    if plan.model is not None:
        from handrail_lab.agents.model import ModelAgent

        return ModelAgent(plan.model, budget)
    if plan.mcp_port is not None:
        from handrail_lab.agents.outside import OutsideAgent

        outside = OutsideAgent(len(plan.cases) * plan.runs)
        address = await stack.enter_async_context(outside.listening(plan.mcp_port))
        say(f"Waiting for an agent at {address}")
        return outside
    return ReplayAgent() if plan.script is None else ScriptAgent(plan.script)
