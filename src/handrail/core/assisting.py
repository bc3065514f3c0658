"""An assistant's calls over remote MCP, as jobs. None of them can commit a confirmation."""

from collections.abc import Mapping, Sequence
from typing import Any

from handrail.core import links, pipeline, refusals
from handrail.core.assembled import Assembled
from handrail.core.budget import fit
from handrail.core.inputs import gather
from handrail.core.invalid import InvalidField, not_accepted
from handrail.core.models import Input, Summary
from handrail.core.ports import Job
from handrail.core.rehearsals import rehearse
from handrail.core.remote import CONTINUATION, RemoteTool
from handrail.core.replies import Ask, Binding, Reply, audited, refused, succeeded
from handrail.core.results import Refusal, Result
from handrail.core.turns import Turn

_MOST_WORDS = 16


def holder_of(turn: Turn, token: str) -> object:
    """The user whom the site's own check takes the token for, or None."""
    remote = turn.mount.site.remote
    if remote is None or remote.user is None:
        return None
    try:
        return turn.run(remote.user, token) or None
    except Refusal as refusal:
        if refusal.code == "TEMPORARY_FAILURE":
            raise
        return None


def refuse_assistant(turn: Turn, words: Sequence[str]) -> None:
    """For the page's endpoints, at which an assistant could otherwise confirm for itself.

    `words` are the Authorization header's, of which a site's sign-in may take any for the token.
    """
    if len(words) > _MOST_WORDS or any(holder_of(turn, word) is not None for word in words):
        raise refusals.assistants_token()


_NOT_GIVEN: tuple[object, ...] = (None, "", [])


def call(
    turn: Turn, tool: RemoteTool, values: Mapping[str, Any], key: str, origin: str, place: str
) -> Job[Reply]:
    """A read, or a signed-in caller's write, is made at once. Anything else becomes a link."""
    action = tool.action
    ask = Ask(action, values, Binding(tool.offer.values(), {}, "remote"), key, live=False)
    if action.risk == "read" or (turn.visitor.person and not tool.always_asks):
        return pipeline.act(turn, ask)

    def work() -> Reply:
        try:
            reply = _hand_over(turn, tool, ask, origin, place)
        except Refusal as refusal:
            reply = refused(action, refusal)
        # Anyone can make links, so only a person's are in the audit trail.
        is_noise = not turn.visitor.person or reply.result["code"] == "INVALID_INPUT"
        return reply if is_noise else audited(turn, "prepare", reply)

    return pipeline.job(turn, work, writes=True, slow=action.slow)


def continuation_in(tool: RemoteTool, values: Mapping[str, Any]) -> str:
    """The continuation that the call asks after, or "" if it is a call of the action itself."""
    given = values.get(CONTINUATION)
    if tool.action.risk == "read" or given in (None, ""):
        return ""
    if not isinstance(given, str):
        raise InvalidField(CONTINUATION, "This must be text.")
    # Models fill in what they are told to leave out.
    others = [name for name in values if name != CONTINUATION and values[name] not in _NOT_GIVEN]
    if others:
        raise not_accepted(others[0])
    return given


def status(turn: Turn, tool: RemoteTool, continuation: str) -> Job[Result]:
    def work() -> Result:
        return links.status_of(turn, links.continued(turn, tool.action.name, continuation))

    return pipeline.look(turn, work)


def link_again(turn: Turn, tool: RemoteTool, continuation: str, origin: str) -> Job[Result]:
    def work() -> Result:
        link = links.continued(turn, tool.action.name, continuation)
        return links.handed_over(turn, origin, continuation, link)

    return pipeline.look(turn, work)


def _hand_over(turn: Turn, tool: RemoteTool, ask: Ask, origin: str, place: str) -> Reply:
    """Keeps: for a caller who is nobody, no handler runs, so it can learn nothing from one."""
    action, is_known = tool.action, bool(turn.visitor.person)
    if is_known:
        turn.authorise(action)
    turn.source, given = gather(action.model, ask.values, ask.binding.fields, strict=True)
    if isinstance(given, Assembled):
        given.refuse_wrong_types()
    answer = rehearse(turn, action, given, tool.check) if tool.check else None
    told = answer if isinstance(answer, Mapping) else {}
    if is_known and action.risk == "consequential" and not isinstance(answer, Refusal):
        answer = rehearse(turn, action, given)
        if not isinstance(answer, Summary | Refusal):
            return succeeded(turn, action, given, answer, live=False)
    if isinstance(answer, Refusal):
        raise answer
    return _with_link(turn, tool, given, origin, place, told)


def _with_link(
    turn: Turn, tool: RemoteTool, given: Input, origin: str, place: str, told: Mapping[str, Any]
) -> Reply:
    continuation, link = links.issue(turn, tool.action.name, place)
    result = links.handed_over(turn, origin, continuation, link)
    result["data"] = {**told, **result["data"]}
    return Reply(fit(result), tool.action, given)
