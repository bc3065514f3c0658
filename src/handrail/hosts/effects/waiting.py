"""A request waits a moment for an effect, so that a quick one is answered as if there were none."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Protocol, TypeVar

from handrail.core import pipeline
from handrail.core.actions import Update
from handrail.core.assembled import Assembled
from handrail.core.ports import Job
from handrail.core.replies import Reply
from handrail.core.results import log
from handrail.core.turns import Turn
from handrail.hosts.effects.driver import EffectDriver

T = TypeVar("T")


class WaitingVisit(Protocol):
    """What this needs of a visit."""

    @property
    def effects(self) -> EffectDriver: ...

    def run(self, job: Job[T]) -> Awaitable[T]: ...

    def off_loop(self, work: Callable[[], T]) -> Awaitable[T]: ...


async def see_through(visit: WaitingVisit, turn: Turn, reply: Reply, *, live: bool) -> Reply:
    """The effect's ending if that comes quickly, or else `reply`, which says IN_PROGRESS.

    It never raises: the commit is made, and an error would tell the person that it was not.
    """
    try:
        if reply.committed:
            return await _first_try(visit, turn, reply, live)
        if reply.repeats:
            has_ended = await visit.off_loop(partial(visit.effects.ends_quickly, reply.repeats.id))
            if has_ended:
                return await visit.run(pipeline.after_repeat(turn, reply, live=live))
    except Exception:
        log.warning("A request could not wait for effect %s", reply.running, exc_info=True)
    return reply


async def _first_try(visit: WaitingVisit, turn: Turn, committed: Reply, live: bool) -> Reply:
    assert committed.committed is not None
    attempt, output = committed.committed
    closed = await visit.off_loop(partial(visit.effects.first_try, attempt))
    if closed is None:
        return committed
    reply = closed.reply
    turn.remarks.notice = closed.notice
    if reply.result["ok"]:
        # It was quick, so it is told as a commit with no effect would be.
        reply.entry, reply.outdated, reply.ends_effect = committed.entry, False, False
        reply.given = committed.given  # with its form bound, if it has one
        if live:
            shown = output if closed.output is None else closed.output
            reply.update = await _view(visit, turn, reply, shown)
    return reply


async def _view(visit: WaitingVisit, turn: Turn, reply: Reply, output: Any) -> Update | None:
    action, given = reply.action, reply.given
    if action is None or given is None or action.view_function is None:
        return None
    turn.call.data = reply.result["data"]
    view = action.view_function

    def render() -> Any:
        visit.effects.reload(turn.call)
        if isinstance(given, Assembled):
            given.reload_form()
        return turn.invoke(action, view, given, output)

    try:
        return await visit.run(pipeline.look(turn, render, slow=action.slow))
    except Exception:
        text = "The view of %s failed after its effect, so the page is fetched again"
        log.warning(text, action.name, exc_info=True)
        return None
