import asyncio
import os
from contextlib import AsyncExitStack, nullcontext

import pytest

from handrail_lab import evaluation
from handrail_lab.cases.files import parse_cases
from handrail_lab.chromium import open_chromium
from handrail_lab.sites import SiteUnderTest
from support.lab_library import running_library, serving
from support.lab_providers import KEY, Provider


@pytest.fixture
def library():
    with running_library() as server:
        yield server


@pytest.fixture(scope="session")
def runner_and_chromium():
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        stack = AsyncExitStack()
        yield runner, runner.run(stack.enter_async_context(open_chromium()))
        runner.run(stack.aclose())


@pytest.fixture
def evaluate(runner_and_chromium, monkeypatch):
    """Evaluate a plan and give each case's summary. To start Chromium costs more than a case."""
    runner, chromium = runner_and_chromium
    monkeypatch.setattr(evaluation, "open_chromium", lambda: nullcontext(chromium))
    return lambda plan: runner.run(evaluation.evaluate(plan))["cases"]


@pytest.fixture
def run(library, evaluate):
    """Evaluate cases against the library in real Chromium, and give each one's summary."""

    def run(*cases, **plan):
        numbered = [{**case, "id": f"CASE-{number}"} for number, case in enumerate(cases, 1)]
        plan.setdefault("site", SiteUnderTest(library.url))
        return evaluate(evaluation.EvaluationPlan(parse_cases(numbered, "test"), **plan))

    return run


@pytest.fixture
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_")):
            monkeypatch.delenv(name)


@pytest.fixture
def provider(no_real_provider, monkeypatch):
    with serving(Provider) as server:
        server.asked = []
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI"):
            monkeypatch.setenv(f"{name}_BASE_URL", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setenv(f"{name.removesuffix('_GEMINI')}_API_KEY", KEY)
        yield server
