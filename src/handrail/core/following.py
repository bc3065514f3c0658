"""The person follows an assistant's link. It has no authority: all is prepared afresh, as them."""

import json
from typing import Any

from pydantic_core import to_json

from handrail.core import confirmations, intents, links, pipeline, refusals
from handrail.core.actions import Action, as_offer
from handrail.core.buttons import summary_of_write
from handrail.core.call import Remarks
from handrail.core.errors import SetupError
from handrail.core.inputs import gather
from handrail.core.ports import Job
from handrail.core.remote import RemoteTool
from handrail.core.replies import Ask, Binding, Reply, refused
from handrail.core.results import Refusal, success
from handrail.core.turns import Turn

_Fields = dict[str, Any]


def arrive(turn: Turn, token: str) -> Job[Reply]:
    """Chat apps fetch a link to preview it, so this stores nothing and tells none of the input."""

    def work() -> Reply:
        links.pending(turn, token)
        return Reply(success({}))

    return pipeline.look(turn, work)


def follow(turn: Turn, token: str, choice: str) -> Job[Reply]:
    """Open the summary. `choice` is one that a refusal of this link offered, or ""."""

    def work() -> Reply:
        link = links.pending(turn, token)
        if link.person and link.person != turn.visitor.person:
            raise _foreign() if turn.visitor.signed_in else refusals.sign_in_required()
        assert turn.mount.remote is not None, "or else it would have no links"
        tool = turn.mount.remote.tools[link.action]
        turn.link, turn.via = link.id, "remote"
        try:
            return _prepare(turn, tool, json.loads(link.payload), _chosen(turn, choice))
        except Refusal as refusal:
            return refused(tool.action, refusal)

    return pipeline.job(turn, work, writes=True, slow=True)


def choices_in(turn: Turn, reply: Reply) -> list[tuple[str, str]]:
    """The label of each choice that a refusal offers, and what its button is to send."""
    if not (turn.link and reply.action and reply.refusal):
        return []
    buttons = []
    for label, fields in reply.refusal.choices:
        chosen = to_json({reply.action.name: reply.action.bind(**fields).values()}).decode()
        buttons.append((str(label), turn.signer.sign(_purpose(turn), chosen)))
    return buttons


def _prepare(turn: Turn, tool: RemoteTool, values: _Fields, chosen: dict[str, _Fields]) -> Reply:
    values = values | chosen.get(tool.action.name, {})
    if not tool.always_asks:
        return _offer_button(turn, tool.action, values)
    reply = _perform(turn, tool.action, values)
    if not (tool.then and reply.result["ok"]):
        return reply
    following = as_offer(turn.run(tool.then))
    action = following.action
    if action.risk != "consequential":
        raise SetupError(f"The then= of {tool.action.name} must give a consequential action.")
    turn.remarks = Remarks()
    return _perform(turn, action, following.values() | chosen.get(action.name, {}))


def _perform(turn: Turn, action: Action, values: _Fields) -> Reply:
    return pipeline.perform(turn, Ask(action, {}, Binding(values, {}, ""), live=False))


def _offer_button(turn: Turn, action: Action, values: _Fields) -> Reply:
    """A write is confirmed like a consequential action. Its handler runs only at the press."""
    turn.authorise(action)
    turn.source, given = gather(action.model, {}, values, strict=False)
    summary, asked = summary_of_write(turn, action, given), intents.input_digest(turn, action)
    return confirmations.present(turn, action, given, summary, None, asked)


def _chosen(turn: Turn, choice: str) -> dict[str, _Fields]:
    """The fields that the person chose, by the action that asked for them."""
    text = turn.signer.unsign(_purpose(turn), choice) if choice else "{}"
    if text is None:
        raise refusals.binding_invalid()
    chosen: dict[str, _Fields] = json.loads(text)
    return chosen


def _purpose(turn: Turn) -> str:
    return f"choice:{turn.link}"


def _foreign() -> Refusal:
    message = "This link was made for another account. Sign in with that one to use it."
    return Refusal("FORBIDDEN", "LINK_FOREIGN", message)
