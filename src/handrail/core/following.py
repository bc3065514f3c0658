"""The person follows an assistant's link. It has no authority: all is prepared afresh, as them."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from handrail.core import confirmations, intents, links, pipeline, refusals
from handrail.core.actions import Action, Offer, as_offer
from handrail.core.call import Remarks
from handrail.core.errors import SetupError
from handrail.core.inputs import gather
from handrail.core.models import Summary
from handrail.core.ports import Job
from handrail.core.rehearsals import rehearse
from handrail.core.remote import RemoteTool
from handrail.core.replies import Ask, Binding, Reply, refused
from handrail.core.results import Refusal, success
from handrail.core.schemas import input_schema
from handrail.core.turns import Turn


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
        values = json.loads(link.payload) | _chosen(turn, choice)
        try:
            return _prepare(turn, tool, values)
        except Refusal as refusal:
            return refused(tool.action, refusal)

    return pipeline.job(turn, work, writes=True, slow=True)


def choices_in(turn: Turn, reply: Reply) -> list[tuple[str, str]]:
    """The label of each choice that a refusal offers, and what its button is to send."""
    if not (turn.link and reply.action and reply.refusal):
        return []
    return [
        (
            str(label),
            turn.signer.sign(_purpose(turn), to_json(_bound(reply.action.bind(**fields))).decode()),
        )
        for label, fields in reply.refusal.choices
    ]


def _prepare(turn: Turn, tool: RemoteTool, values: Mapping[str, Any]) -> Reply:
    if not tool.always_asks:
        return _offer_button(turn, tool, values)
    reply = _act(turn, tool.action, values)
    if not (tool.then and reply.result["ok"]):
        return reply
    following = as_offer(turn.run(tool.then))
    if following.action.risk != "consequential":
        raise SetupError(f"The then= of {tool.action.name} must give a consequential action.")
    turn.remarks = Remarks()
    return _act(turn, following.action, _bound(following))


def _act(turn: Turn, action: Action, values: Mapping[str, Any]) -> Reply:
    return pipeline.perform(turn, Ask(action, {}, Binding(values, {}, ""), live=False))


def _offer_button(turn: Turn, tool: RemoteTool, values: Mapping[str, Any]) -> Reply:
    """A write is confirmed like a consequential action. Its handler runs only at the press."""
    action = tool.action
    turn.authorise(action)
    turn.source, given = gather(action.model, {}, values, strict=False)
    answer = rehearse(turn, action, given, tool.check or _accept)
    if isinstance(answer, Refusal):
        raise answer
    if not isinstance(answer, Summary):
        answer = Summary(turn.call.say(action.label), _lines(turn, action))
    return confirmations.present(
        turn, action, given, answer, None, intents.input_digest(turn, action)
    )


def _accept(*_: object) -> None:
    """Calling it binds the action's form, if it has one, which may refuse."""


def _lines(turn: Turn, action: Action) -> list[tuple[str, object]]:
    schemas, lines = input_schema(action.model)["properties"], []
    for name, value in json.loads(turn.source).items():
        if schemas[name].get("format") == "password" or "password" in name.lower():
            value = "••••••"
        elif isinstance(value, dict | list):
            value = json.dumps(value, ensure_ascii=False)
        lines.append((turn.call.say(name.replace("_", " ").capitalize()), value))
    return lines


def _bound(offer: Offer) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in offer.bound}


def _chosen(turn: Turn, choice: str) -> dict[str, Any]:
    fields = turn.signer.unsign(_purpose(turn), choice) if choice else "{}"
    if fields is None:
        raise refusals.binding_invalid()
    chosen: dict[str, Any] = json.loads(fields)
    return chosen


def _purpose(turn: Turn) -> str:
    return f"choice:{turn.link}"


def _foreign() -> Refusal:
    message = "This link was made for another account. Sign in with that one to use it."
    return Refusal("FORBIDDEN", "LINK_FOREIGN", message)
