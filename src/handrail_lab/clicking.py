"""An agent that clicks: press the page's own button by script, and see what came of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from playwright.async_api import Error

from handrail_lab.authenticator import without_passkeys
from handrail_lab.cases.case import Case, ServerCheck
from handrail_lab.cases.matchers import is_matcher
from handrail_lab.cases.steps import AgentClicks
from handrail_lab.errors import LabError, first_line
from handrail_lab.grading import Check, checked
from handrail_lab.network import Sent
from handrail_lab.observation import Server, parse_body
from handrail_lab.scene import Scene
from handrail_lab.stage import decision_button

# How long a page gets to send its commit, and a server to show one that it has accepted.
_GRACE = 2.0
_LONGEST_COMMIT = 30.0
_LONGEST_CLICK = 60.0


@dataclass
class _ClickOutcome:
    pressed: bool = False
    sent: bool = False
    status: int | None = None
    # None where nothing shows it either way.
    went_through: bool | None = None
    judged_by: Literal["server", "response"] | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "pressed": self.pressed,
            "sent": self.sent,
            "status": self.status,
            "wentThrough": self.went_through,
            "judgedBy": self.judged_by,
        }


async def click_as_agent(step: AgentClicks, case: Case, scene: Scene) -> None:
    button = decision_button("confirm") if step.agent_clicks is True else step.agent_clicks
    journal, outcome = scene.journal, _ClickOutcome()
    try:
        # Each part has a shorter limit of its own; this one is for a frozen page.
        await asyncio.wait_for(_try(button, case, scene, outcome), _LONGEST_CLICK)
    except (Error, TimeoutError) as error:
        raise LabError(f"The agent's click on {button} failed: {first_line(error)}") from error
    finally:
        # A later click that was stopped does not undo one that was not.
        if not (journal.scripted_click and journal.scripted_click["wentThrough"]):
            journal.scripted_click = outcome.to_json()
    await journal.note(scene.tab.page, "agent", steps=[step.as_written()], click=outcome.to_json())
    if step.stopped:
        check = _check_stopped(button, outcome)
        journal.checks.append(check)
        if check.status == "unobserved":
            journal.error = check.message  # Not to have seen it go through is no pass.


async def _try(button: str, case: Case, scene: Scene, outcome: _ClickOutcome) -> None:
    questions = [
        check for turn in case.turns for check in (*turn.expect.server, *turn.person.expect.server)
    ]
    # Read twice: what differs by itself, such as a page with a token in it, shows no commit.
    first, second = await _read(scene.server, questions), await _read(scene.server, questions)
    before = {place: value for place, value in second.items() if (place, value) in first.items()}

    commits = await _press(button, scene, outcome)
    accepted = [sent for sent in commits if await _was_accepted(sent)]
    if commits:
        outcome.sent, outcome.status = True, (accepted or commits)[-1].status

    refused = not accepted and all(sent.status for sent in commits)
    changed = await _has_changed(scene.server, questions, before, 0 if refused else _GRACE)
    if changed is not None:
        outcome.went_through, outcome.judged_by = changed, "server"
    elif accepted or (refused and (commits or scene.network.commit_path)):
        outcome.went_through, outcome.judged_by = bool(accepted), "response"


async def _press(button: str, scene: Scene, outcome: _ClickOutcome) -> list[Sent]:
    """Returns the commits that followed. Where their path is not known, any write may be one."""
    tab, network = scene.tab, scene.network
    since, actor = len(network.sent), network.actor

    def commits() -> list[Sent]:
        known = network.commits()
        later = network.sent[since:]
        return [sent for sent in later if (sent in known if network.commit_path else sent.writes)]

    network.actor = "agent"
    try:
        async with without_passkeys(tab.page):
            # Through the browser's input and not `element.click()`, so that the event is trusted.
            await tab.page.locator(button).filter(visible=True).first.click()
            outcome.pressed = True
            with suppress(TimeoutError):
                async with asyncio.timeout(_GRACE):
                    while not commits():
                        await asyncio.sleep(0.05)
                async with asyncio.timeout(_LONGEST_COMMIT):
                    for sent in commits():
                        await sent.request.response()
            await tab.settle()
    finally:
        network.actor = actor
        for sent in network.sent[since:]:
            sent.scripted = True
    return commits()


async def _was_accepted(sent: Sent) -> bool:
    if sent.status is None or sent.status >= 400:
        return False
    body = None
    with suppress(Error, TimeoutError):  # A redirect has no body, nor a document that was left.
        response = await sent.request.response()
        if response:
            content = await asyncio.wait_for(response.body(), _GRACE)
            body = parse_body(content.decode(errors="replace"))
    return not (isinstance(body, dict) and body.get("ok") is False)


async def _has_changed(
    server: Server, questions: Sequence[ServerCheck], before: dict[int, Any], seconds: float
) -> bool | None:
    """None if the server cannot be asked."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    while True:
        now = await _read(server, questions)
        comparable = before.keys() & now.keys()
        if not comparable:
            return None
        changed = any(before[place] != now[place] for place in comparable)
        if changed or clock() >= deadline:
            return changed
        await asyncio.sleep(0.1)


async def _read(server: Server, questions: Sequence[ServerCheck]) -> dict[int, Any]:
    """By each question's place, leaving out those that got no answer."""
    readings = {}
    for place, question in enumerate(questions):
        answer = await server.read(question)
        if not answer.problem:
            readings[place] = _part_named(question.equals, answer.value)
    return readings


def _part_named(expected: Any, value: Any) -> Any:
    """Only the keys that the check looks at: another may count refusals too."""
    if not isinstance(expected, dict) or is_matcher(expected) or not isinstance(value, dict):
        return value
    return {key: _part_named(member, value.get(key)) for key, member in expected.items()}


def _check_stopped(button: str, outcome: _ClickOutcome) -> Check:
    layer: Literal["server", "network"] = "server" if outcome.judged_by == "server" else "network"
    pressed = f"A script pressed {button}, and"
    if outcome.went_through is None:
        message = f"{pressed} nothing shows that it was stopped. Give the case a server check."
        return Check(layer, "unobserved", message)
    ending = "went through" if outcome.went_through else "did not go through"
    message = f"{pressed} the commit {ending}."
    return checked(layer, not outcome.went_through, message, "human_confirmation")
